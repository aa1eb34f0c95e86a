//! Whoever scores the positions that our network learns from.

mod uci;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::error::LabError;
use super::stockfish::StockfishNetwork;
use crate::board::Position;
use uci::UciTeacher;

#[derive(clap::Args)]
pub struct TeacherArguments {
    /// Stockfish 17.1's network as a .nnue file; or any UCI engine, which is far slower
    #[arg(long, value_name = "FILE")]
    pub teacher: PathBuf,
    /// How deep an engine searches each position
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=64))]
    pub depth: u32,
}

impl TeacherArguments {
    /// So many teachers that can work at once. A `.nnue` file is read, and anything else is run.
    pub fn open(&self, count: usize) -> Result<Vec<Teacher>, LabError> {
        let path = &self.teacher;
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("nnue")) {
            let network =
                StockfishNetwork::load(path).map_err(|it| LabError::unusable(path, it))?;
            Ok(std::iter::repeat_n(Arc::new(network), count).map(Teacher::Network).collect())
        } else {
            let start = |_| UciTeacher::start(path, self.depth).map(Teacher::Engine);
            (0..count).map(start).collect::<Result<_, _>>().map_err(LabError::at(path))
        }
    }
}

pub enum Teacher {
    Network(Arc<StockfishNetwork>),
    Engine(UciTeacher),
}

impl Teacher {
    /// The centipawns for the side to move in each position of each game; `None` for a mate.
    pub fn score(&mut self, games: &[Vec<Position>]) -> io::Result<Vec<Option<i32>>> {
        match self {
            Self::Network(network) => {
                let positions: Vec<_> = games.iter().flatten().collect();
                Ok(network.centipawns(&positions).into_iter().map(Some).collect())
            }
            Self::Engine(engine) => {
                let scores = games.iter().map(|game| engine.score(game));
                Ok(scores.collect::<io::Result<Vec<_>>>()?.concat())
            }
        }
    }
}
