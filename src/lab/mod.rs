//! Where our numbers are fitted: the network, the levels and the search's parameters.

mod dataset;
mod error;
mod label;
mod opening;
mod people;
mod progress;
mod sample;
mod score;
mod stockfish;
mod teacher;
mod threads;
mod train;
#[cfg(feature = "tune")]
pub mod tune;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(name = "lab", version, about = "Fits Rocada's network and levels")]
enum LabCommand {
    /// Have a teacher score positions from quick games
    Label(label::LabelArguments),
    /// Print a teacher's scores, in centipawns for the side to move
    Score(score::ScoreArguments),
    /// Make positions and fit a network to them, on every core
    Network(train::NetworkArguments),
    /// Fit a network to files of labelled games
    Train(train::TrainArguments),
    /// Fit the levels and the repertoire to rated games
    People(people::PeopleArguments),
}

pub fn main() -> ExitCode {
    let result = match LabCommand::parse() {
        LabCommand::Label(arguments) => label::run(&arguments),
        LabCommand::Score(arguments) => score::run(arguments),
        LabCommand::Train(arguments) => train::on_files(&arguments),
        LabCommand::Network(arguments) => train::on_fresh_games(&arguments),
        LabCommand::People(arguments) => people::run(&arguments),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("lab: {error}");
            ExitCode::FAILURE
        }
    }
}
