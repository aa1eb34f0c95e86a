//! `lab score`: what a teacher makes of some positions.

use std::io::{self, Write};
use std::path::PathBuf;

use super::error::LabError;
use super::teacher::Teacher;
use crate::board::Position;

#[derive(clap::Args)]
pub struct ScoreArguments {
    /// Stockfish 17.1's network as a .nnue file, or an engine with Stockfish's command `eval`
    #[arg(long, value_name = "FILE")]
    teacher: PathBuf,
    #[arg(value_name = "FEN", required = true, value_parser = Position::from_fen)]
    positions: Vec<Position>,
}

pub fn run(ScoreArguments { teacher, positions }: &ScoreArguments) -> Result<(), LabError> {
    let scores = Teacher::open(teacher)?.evaluate(positions).map_err(LabError::at(teacher))?;
    scores.iter().try_for_each(|score| writeln!(io::stdout(), "{score}")).map_err(LabError::Output)
}
