//! What a run of training is told, and its schedule.

use std::path::PathBuf;

use super::batch::BATCH;
use crate::game::eval::nnue::quantisation::{MAX_WIDTH, WIDTH_STEP};
use crate::lab::error::RangeError;
use crate::lab::threads::ThreadArguments;

const WARM_UP_STEPS: u64 = 300;

#[derive(clap::Args)]
pub struct TrainingSettings {
    /// The network file. A stopped run goes on from FILE.checkpoint
    #[arg(short, long, value_name = "FILE")]
    pub output: PathBuf,
    /// How many positions to train on, repeats included
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..1 << 42))]
    pub samples: u64,
    /// Start from this network, and not from random weights. If repeated, from the networks' mean
    #[arg(long, value_name = "FILE")]
    pub from: Vec<PathBuf>,
    /// Hidden neurons for each side, no fewer than --from has [default: as many, or 512]
    #[arg(long, value_parser = parse_width)]
    pub width: Option<usize>,
    /// The peak learning rate, which falls linearly to zero [default: 0.002, or 0.0006 with --from]
    #[arg(long, value_parser = parse_rate)]
    rate: Option<f32>,
    /// A factor on the decay of the weights; the fewer the games, the more it should be
    #[arg(long, value_name = "FACTOR", default_value_t = 0.4, value_parser = parse_decay)]
    pub decay: f32,
    /// The teacher's centipawns for a network output of 1.0; the search is tuned to that size
    #[arg(long, value_name = "CENTIPAWNS", default_value_t = 185, value_parser = clap::value_parser!(u16).range(10..=2000))]
    pub scale: u16,
    /// Together with --from, decides all that is random
    #[arg(long, default_value_t = 1)]
    pub seed: u32,
    #[command(flatten)]
    pub threads: ThreadArguments,
}

fn parse_width(text: &str) -> Result<usize, RangeError> {
    let is_valid =
        |width: &usize| (1..=MAX_WIDTH).contains(width) && width.is_multiple_of(WIDTH_STEP);
    text.parse()
        .ok()
        .filter(is_valid)
        .ok_or(RangeError::NoMultiple { step: WIDTH_STEP, max: MAX_WIDTH })
}

fn parse_rate(text: &str) -> Result<f32, RangeError> {
    text.parse().ok().filter(|&rate| 0.0 < rate && rate < 1.0).ok_or(RangeError::Outside(1))
}

fn parse_decay(text: &str) -> Result<f32, RangeError> {
    let is_valid = |factor: &f32| (0.0..=100.0).contains(factor);
    text.parse().ok().filter(is_valid).ok_or(RangeError::Outside(100))
}

impl TrainingSettings {
    pub fn steps(&self) -> u64 {
        self.samples.div_ceil(BATCH as u64)
    }

    pub fn peak_rate(&self) -> f32 {
        self.rate.unwrap_or(if self.from.is_empty() { 0.002 } else { 0.0006 })
    }

    pub fn rate_at(&self, step: u64) -> f32 {
        let warmth = (step + 1) as f32 / WARM_UP_STEPS.min(self.steps().div_ceil(10)) as f32;
        self.peak_rate() * warmth.min(1.0) * (self.steps() - step) as f32 / self.steps() as f32
    }
}
