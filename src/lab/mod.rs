//! The `lab` binary: labelling positions and training networks.

mod dataset;
mod label;
mod opening;
mod sample;
mod train;

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use indicatif::{ProgressBar, ProgressStyle};
use thiserror::Error;

#[derive(Parser)]
#[command(name = "lab", version, about = "Labels positions and trains Rocada's network")]
enum Command {
    /// Have a UCI engine score positions from quick games
    Label(label::Arguments),
    /// Fit a network to labelled positions
    Train(train::Arguments),
}

#[derive(Debug, Error)]
enum LabError {
    #[error("{path}: {source}")]
    Io { path: PathBuf, source: io::Error },
    #[error("cannot use {path}: {reason}")]
    Unusable { path: PathBuf, reason: String },
    #[error(transparent)]
    Engine(#[from] crate::game::StartError),
    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

impl LabError {
    fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Io { path: path.to_owned(), source }
    }

    fn unusable(path: &Path, reason: &str) -> Self {
        Self::Unusable { path: path.to_owned(), reason: reason.to_owned() }
    }
}

fn progress_bar(done: u64, total: u64) -> ProgressBar {
    let template = "{bar:30} {human_pos}/{human_len} positions, {eta} left {msg}";
    let style = ProgressStyle::with_template(template).expect("the template is well formed");
    let bar = ProgressBar::new(total).with_style(style).with_position(done);
    bar.reset_eta();
    bar
}

pub fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Label(arguments) => label::run(&arguments),
        Command::Train(arguments) => train::run(&arguments),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("lab: {error}");
            ExitCode::FAILURE
        }
    }
}
