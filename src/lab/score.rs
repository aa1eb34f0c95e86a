//! `lab score`: what a teacher makes of some positions.

use std::io::{self, Write};

use super::error::LabError;
use super::teacher::TeacherArguments;
use crate::board::Position;

#[derive(clap::Args)]
pub struct ScoreArguments {
    #[command(flatten)]
    teacher: TeacherArguments,
    #[arg(value_name = "FEN", required = true, value_parser = Position::from_fen)]
    positions: Vec<Position>,
}

pub fn run(ScoreArguments { teacher, positions }: ScoreArguments) -> Result<(), LabError> {
    let scores = teacher.open(1)?[0].score(&[positions]).map_err(LabError::at(&teacher.teacher))?;
    let print = |score: Option<i32>| match score {
        Some(centipawns) => writeln!(io::stdout(), "{centipawns}"),
        None => writeln!(io::stdout(), "none"),
    };
    scores.into_iter().try_for_each(print).map_err(LabError::Output)
}
