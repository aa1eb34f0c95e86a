//! `lab train`: fits a network to labelled positions.

mod chunk;
mod corpus;
mod gradient;
mod lanes;
mod model;
mod optimiser;
mod passes;
mod repeats;
mod top;

use std::io::Write;
use std::path::PathBuf;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;

use crate::formats::files::Replacement;
use crate::game::eval::nnue::{MAX_WIDTH, WIDTH_STEP, Weights};
use crate::lab::error::{FileFlaw, LabError, RangeError};
use crate::lab::progress::progress_bar;
use corpus::Corpus;
use gradient::Backprop;
use model::Model;
use optimiser::Optimiser;

const BATCH: usize = 16_384;
const WARM_UP_STEPS: f32 = 200.0;
/// Below this rate the coarse output weights stay rounded, so that the others can make up for it.
const SETTLING_RATE: f32 = 0.0002;
/// How often a run reports its losses and saves a checkpoint.
const REPORTS: u64 = 20;

#[derive(clap::Args)]
pub struct TrainArguments {
    /// Files of labelled games
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The network file. A stopped run goes on from FILE.checkpoint
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// How many positions to train on, repeats included
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..1 << 50))]
    samples: u64,
    /// Hidden neurons for each side
    #[arg(long, default_value_t = 512, value_parser = parse_width)]
    width: usize,
    /// The peak learning rate, which falls linearly to zero
    #[arg(long, default_value_t = 0.002, value_parser = parse_rate)]
    rate: f32,
    /// The same for the heads, which can bear far more in a trained network [default: --rate]
    #[arg(long, value_name = "RATE", value_parser = parse_rate)]
    head_rate: Option<f32>,
    /// Decides the first weights and the order of the positions
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// Use at most this many positions of a game, so that long games do not dominate
    #[arg(long, value_name = "N", default_value_t = u16::MAX, value_parser = clap::value_parser!(u16).range(1..))]
    per_game: u16,
    /// Start from this network, which may be narrower. If repeated, from the networks' mean
    #[arg(long, value_name = "FILE")]
    from: Vec<PathBuf>,
    /// Let the weights decay towards those of --from, and not to zero, so that less is forgotten
    #[arg(long, requires = "from")]
    anchor: bool,
    /// With --anchor: take so many percent of each label from the networks of --from
    #[arg(long, value_name = "PERCENT", default_value_t = 0, requires = "anchor", value_parser = clap::value_parser!(u8).range(..=100))]
    keep: u8,
    /// A factor on the decay of the weights; the fewer the games, the more it should be
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = parse_decay)]
    decay: f32,
    /// The teacher's centipawns for a network output of 1.0; the search is tuned to that size
    #[arg(long, value_name = "CENTIPAWNS", default_value_t = 170, value_parser = clap::value_parser!(u16).range(10..=2000))]
    scale: u16,
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=64))]
    threads: u16,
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

impl TrainArguments {
    fn steps(&self) -> u64 {
        self.samples.div_ceil(BATCH as u64)
    }

    fn rate_at(&self, step: u64) -> f32 {
        let warmth = ((step + 1) as f32 / WARM_UP_STEPS).min(1.0);
        warmth * self.falling_rate_at(step)
    }

    fn falling_rate_at(&self, step: u64) -> f32 {
        self.rate * (1.0 - step as f32 / self.steps() as f32)
    }

    fn head_rate(&self) -> f32 {
        self.head_rate.unwrap_or(self.rate)
    }

    fn checkpoint(&self) -> PathBuf {
        self.output.with_added_extension("checkpoint")
    }

    /// What a resumed run must share with its checkpoint.
    fn run_name(&self, anchor: &Model) -> String {
        let Self { samples, rate, seed, decay, scale, .. } = self;
        let name = format!(
            "--samples {samples} --rate {rate} --seed {seed} --decay {decay} --scale {scale} --head-rate {}",
            self.head_rate()
        );
        if !self.anchor {
            return name;
        }
        let (keep, checksum) = (self.keep, anchor.checksum());
        format!("{name} --keep {keep} --anchor, at weights with the checksum {checksum:08x}")
    }

    fn starting_state(&self) -> Result<Optimiser, LabError> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(self.seed.into());
        let mut optimiser = Optimiser::new(Model::random(self.width, &mut rng), self.decay);
        let is_resumed = self.checkpoint().exists();
        // A checkpoint replaces the starting weights, but does not hold the anchor.
        let sources = if is_resumed && !self.anchor { &[] } else { &self.from[..] };
        for (count, path) in (1u16..).zip(sources) {
            let network = Weights::load(path).map_err(|error| LabError::unusable(path, error))?;
            if network.blocks * WIDTH_STEP > self.width {
                return Err(LabError::unusable(path, FileFlaw::TooWide));
            }
            let mut model = optimiser.model.clone();
            model.import(&network);
            optimiser.model.blend(&model, f32::from(count).recip());
        }
        if self.anchor {
            optimiser.anchor = optimiser.model.clone();
        }
        if is_resumed {
            let run = optimiser.restore(&self.checkpoint())?;
            if run != self.run_name(&optimiser.anchor) {
                return Err(LabError::unusable(
                    &self.checkpoint(),
                    FileFlaw::OtherRun(run.to_string()),
                ));
            }
        }
        Ok(optimiser)
    }
}

pub fn run(arguments: &TrainArguments) -> Result<(), LabError> {
    let mut optimiser = arguments.starting_state()?;
    let mut corpus = Corpus::load(&arguments.data, arguments.per_game)?;
    let (training, held_out) = (corpus.training.len(), corpus.held_out.len());
    println!("{} games: {training} positions to train on, {held_out} held out", corpus.games);
    if corpus.repeats > 0 {
        eprintln!("{} more games repeat earlier ones, and are left out", corpus.repeats);
    }

    let pool = rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.into()).build()?;
    let backprop = |_| Backprop::new(arguments.width, arguments.scale.into());
    let mut threads: Vec<_> = (0..arguments.threads).map(backprop).collect();
    pool.install(|| {
        if arguments.keep > 0 {
            let parts = corpus.training.par_chunks_mut(training.div_ceil(threads.len()));
            parts.zip(&mut threads).for_each(|(samples, thread)| {
                thread.relabel(&optimiser.anchor, samples, f32::from(arguments.keep) / 100.0);
            });
        }
        fit(arguments, &corpus, &mut optimiser, &mut threads)
    })?;
    let written = Replacement::begin(&arguments.output).and_then(|mut file| {
        file.write_all(&optimiser.model.export().into_bytes())?;
        file.finish()
    });
    written.map_err(LabError::at(&arguments.output))
}

fn fit(
    arguments: &TrainArguments,
    corpus: &Corpus,
    optimiser: &mut Optimiser,
    threads: &mut [Backprop],
) -> Result<(), LabError> {
    let (steps, checkpoint) = (arguments.steps(), arguments.checkpoint());
    let run_name = arguments.run_name(&optimiser.anchor);
    let seen = |optimiser: &Optimiser| optimiser.step * BATCH as u64;
    let progress = progress_bar(seen(optimiser), steps * BATCH as u64);
    while optimiser.step < steps {
        let stage_steps = steps.div_ceil(REPORTS).min(steps - optimiser.step);
        let mut loss = 0.0;
        for _ in 0..stage_steps {
            loss += train_on_batch(arguments, corpus, optimiser, threads);
            progress.set_position(seen(optimiser));
        }
        optimiser.save(&checkpoint, &run_name).map_err(LabError::at(&checkpoint))?;
        let mut report =
            format!("{} samples: training loss {:.6}", seen(optimiser), loss / stage_steps as f64);
        if !corpus.held_out.is_empty() {
            let loss = threads[0].loss(&optimiser.model, &corpus.held_out);
            report += &format!(", held-out loss {:.6}", loss / corpus.held_out.len() as f64);
        }
        progress.suspend(|| println!("{report}"));
    }
    progress.finish_and_clear();
    Ok(())
}

/// Takes one step and returns the batch's mean loss.
fn train_on_batch(
    arguments: &TrainArguments,
    corpus: &Corpus,
    optimiser: &mut Optimiser,
    threads: &mut [Backprop],
) -> f64 {
    let share = BATCH / threads.len();
    let losses = threads.par_iter_mut().enumerate().map(|(index, thread)| {
        let first = optimiser.step * BATCH as u64 + (index * share) as u64;
        thread.accumulate(&optimiser.model, &corpus.draw(arguments.seed.into(), first, share))
    });
    let loss = losses.sum::<f64>() / (share * threads.len()) as f64;
    let head_pace = arguments.head_rate() / arguments.rate;
    optimiser.descend(threads, arguments.rate_at(optimiser.step), head_pace);
    if arguments.falling_rate_at(optimiser.step) < SETTLING_RATE {
        optimiser.model.round_output();
    }
    loss
}
