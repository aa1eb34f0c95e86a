//! Whoever scores the positions that our network learns from.

mod uci;

use std::io;
use std::path::Path;

use super::error::{FileFlaw, LabError};
use super::stockfish::StockfishNetwork;
use crate::board::Position;
pub use uci::TeacherLine;
use uci::UciTeacher;

pub enum Teacher {
    Network(StockfishNetwork),
    Engine(UciTeacher),
}

impl Teacher {
    /// A `.nnue` file is read, and anything else is run.
    pub fn open(path: &Path) -> Result<Self, LabError> {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("nnue")) {
            StockfishNetwork::load(path)
                .map(Self::Network)
                .map_err(|it| LabError::unusable(path, it))
        } else {
            UciTeacher::start(path).map(Self::Engine).map_err(LabError::at(path))
        }
    }

    /// The static score of each position, in centipawns for the side to move.
    pub fn evaluate(&mut self, positions: &[Position]) -> io::Result<Vec<i32>> {
        match self {
            Self::Network(network) => {
                Ok(positions.iter().map(|it| network.centipawns(it)).collect())
            }
            Self::Engine(engine) => engine.evaluate(positions),
        }
    }

    pub fn searcher(&mut self) -> io::Result<&mut UciTeacher> {
        match self {
            Self::Network(_) => Err(io::Error::other(FileFlaw::CannotSearch)),
            Self::Engine(engine) => Ok(engine),
        }
    }
}
