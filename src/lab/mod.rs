//! Where our numbers are fitted: the network, the levels and the search's parameters.
//!
//! The network's trainer is the Python and CUDA in `trainer/`, which `play` feeds.

mod error;
mod people;
mod play;
mod progress;
#[cfg(feature = "tune")]
pub mod tune;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(name = "lab", version, about = "Helps to fit Rocada's network and levels")]
enum LabCommand {
    /// Write the positions of quick games to a pipe, for the trainer of the network
    Play(play::QuickGameArguments),
    /// Fit the levels and the repertoire to rated games
    People(people::PeopleArguments),
}

pub fn main() -> ExitCode {
    let result = match LabCommand::parse() {
        LabCommand::Play(arguments) => play::run(&arguments),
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
