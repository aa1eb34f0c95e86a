//! Where our numbers are fitted: labelling positions, training networks and tuning the search.

mod dataset;
mod error;
mod label;
mod opening;
mod progress;
mod sample;
mod score;
mod stockfish;
mod teacher;
mod train;
#[cfg(feature = "tune")]
pub mod tune;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(name = "lab", version, about = "Labels positions and trains Rocada's network")]
enum LabCommand {
    /// Have a teacher score positions from quick games
    Label(label::LabelArguments),
    /// Print a teacher's static scores, in centipawns for the side to move
    Score(score::ScoreArguments),
    /// Fit a network to labelled positions
    Train(train::TrainArguments),
}

pub fn main() -> ExitCode {
    let result = match LabCommand::parse() {
        LabCommand::Label(arguments) => label::run(&arguments),
        LabCommand::Score(arguments) => score::run(&arguments),
        LabCommand::Train(arguments) => train::run(&arguments),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("lab: {error}");
            ExitCode::FAILURE
        }
    }
}
