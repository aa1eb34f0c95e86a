//! The labelled positions in memory, and the order in which they are trained on.

use std::path::PathBuf;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::lab::LabError;
use crate::lab::dataset::GameReader;
use crate::lab::sample::Sample;

/// Positions of one game are alike, so whole games are held out: one in this many.
const HOLD_OUT_EVERY: u64 = 100;

#[derive(Default)]
pub struct Corpus {
    pub training: Vec<Sample>,
    pub held_out: Vec<Sample>,
    pub games: u64,
}

impl Corpus {
    /// Keeps `per_game` positions of a game that has more, evenly spread.
    pub fn load(paths: &[PathBuf], per_game: u16) -> Result<Self, LabError> {
        let (mut corpus, mut game) = (Self::default(), Vec::new());
        for path in paths {
            let mut reader = GameReader::open(path)?;
            for index in 1.. {
                if !reader.next_game(&mut game).map_err(LabError::at(path))? {
                    break;
                }
                let count = game.len().min(per_game.into());
                let kept = (0..count).map(|nth| game[nth * game.len() / count]);
                let is_held_out = index % HOLD_OUT_EVERY == 0;
                if is_held_out { &mut corpus.held_out } else { &mut corpus.training }.extend(kept);
                corpus.games += 1;
            }
        }
        if corpus.training.is_empty() {
            return Err(LabError::unusable(&paths[0], "it holds no positions"));
        }
        Ok(corpus)
    }

    /// Samples `first..first + count` of an endless series of passes over the training set.
    ///
    /// Each pass strides through the set with its own large step, which mixes the games and,
    /// unlike a shuffle, needs no state to resume. It takes `run` samples in a row at each stop.
    pub fn draw(&self, seed: u64, first: u64, count: usize, run: usize) -> Vec<Sample> {
        let (size, first) = (self.training.len().div_ceil(run) as u64, first / run as u64);
        let (start, stride) = pass_order(seed ^ (first / size) << 32, size);
        let mut stop = ((u128::from(first) * u128::from(stride)) % u128::from(size)) as u64 + start;
        // A shift keeps the passes from cutting the same families apart.
        let shift = start as usize % run;
        let next_run = |_| {
            stop = (stop + stride) % size;
            let from = stop as usize * run + shift;
            (from..from + run).map(|index| self.training[index % self.training.len()])
        };
        (0..).flat_map(next_run).take(count).collect()
    }
}

/// A start, and a stride that visits every index.
fn pass_order(seed: u64, size: u64) -> (u64, u64) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let (start, near) = (rng.random_range(0..size), rng.random_range(size / 4..=size / 2));
    let is_coprime = |&stride: &u64| {
        let (mut a, mut b) = (stride, size);
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a == 1
    };
    (start, (near..).find(is_coprime).expect("size + 1 is coprime"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Position;

    #[test]
    fn a_pass_draws_every_sample_once_and_keeps_runs_together() {
        let training = (0..96).map(|number| Sample::new(&Position::default(), number)).collect();
        let corpus = Corpus { training, ..Corpus::default() };
        for run in [1, 16] {
            let halves = [0, 48].into_iter().flat_map(|first| corpus.draw(5, first, 48, run));
            let mut numbers: Vec<_> = halves.map(|sample| sample.centipawns()).collect();
            for run in numbers.chunks(run) {
                assert!(run.windows(2).all(|pair| (pair[0] + 1) % 96 == pair[1]), "{run:?}");
            }
            numbers.sort_unstable();
            assert!(numbers.into_iter().eq(0..96));
        }
    }
}
