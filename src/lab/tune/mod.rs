//! `engine tune`: moves every parameter of the search towards the side of it that wins (SPSA).

mod duel;
mod estimate;
mod trials;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use indicatif::ProgressIterator;
use rand::seq::IndexedRandom;

use crate::formats::starts;
use crate::lab::error::LabError;
use duel::Duel;
use estimate::Estimates;
use trials::TrialLog;

#[derive(clap::Args)]
pub struct TuneArguments {
    /// A FEN or EPD on each line; uneven positions tell more
    openings: PathBuf,
    /// The results so far, which any number of runs may add to at once
    #[arg(long, value_name = "FILE")]
    trials: PathBuf,
    /// Pairs of games to play
    #[arg(long, default_value_t = 1000)]
    pairs: u32,
    /// About how much processor time a move takes
    #[arg(long, default_value_t = 25, value_parser = clap::value_parser!(u64).range(1..=60_000))]
    millis: u64,
}

pub fn run(arguments: &TuneArguments) -> Result<(), LabError> {
    let rng = &mut rand::rng();
    let openings = starts::read(&arguments.openings, rng)?;
    let mut log = TrialLog::open(&arguments.trials)?;
    let mut estimates = Estimates::from_defaults();
    let mut duel = Duel::new(Duration::from_millis(arguments.millis))?;
    log.sync(None, |trial| estimates.learn(trial))?;
    for _ in (0..arguments.pairs).progress() {
        let opening = openings.choose(rng).expect("there is an opening");
        let trial = duel.play_pair(opening, estimates.next_trial_values(rng));
        log.sync(Some(&trial), |trial| estimates.learn(trial))?;
    }
    write!(io::stdout(), "{estimates}").map_err(LabError::Output)
}
