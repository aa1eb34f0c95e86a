//! The positions of files in memory, and the order in which they are trained on.

use std::path::PathBuf;

use bytemuck::cast_slice;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::batch::BATCH;
use super::course::Supply;
use super::repeats::Repeats;
use crate::lab::dataset::GameReader;
use crate::lab::error::{FileFlaw, LabError};
use crate::lab::sample::Sample;

/// Positions of one game are alike, so whole games are held out: one in this many.
const HOLD_OUT_EVERY: u64 = 100;

#[derive(Default)]
pub struct Corpus {
    pub training: Vec<Sample>,
    pub held_out: Vec<Sample>,
    pub games: u64,
    /// How many more games were left out, as repeats of those.
    pub repeats: u64,
    seed: u64,
}

impl Corpus {
    pub fn load(paths: &[PathBuf], seed: u32) -> Result<Self, LabError> {
        let (mut corpus, mut game) = (Self { seed: seed.into(), ..Self::default() }, Vec::new());
        let mut repeats = Repeats::default();
        for path in paths {
            let mut reader = GameReader::open(path)?;
            for index in 1.. {
                if !reader.next_game(&mut game).map_err(LabError::at(path))? {
                    break;
                }
                if repeats.note(&game) {
                    corpus.repeats += 1;
                    continue;
                }
                let is_held_out = index % HOLD_OUT_EVERY == 0;
                if is_held_out { &mut corpus.held_out } else { &mut corpus.training }.extend(&game);
                corpus.games += 1;
            }
        }
        if corpus.training.is_empty() {
            return Err(LabError::unusable(&paths[0], FileFlaw::Empty));
        }
        Ok(corpus)
    }
}

impl Supply for Corpus {
    fn checksum(&self) -> u32 {
        crc32fast::hash(cast_slice(&self.training))
    }

    fn held_out(&self) -> &[Sample] {
        &self.held_out
    }

    /// Each pass strides through the set with its own large step, which mixes the games and,
    /// unlike a shuffle, needs no state to resume.
    fn draw(&self, step: u64) -> Vec<Sample> {
        let (first, size) = (step * BATCH as u64, self.training.len() as u64);
        let (start, stride) = pass_order(self.seed ^ (first / size) << 32, size);
        let mut index =
            ((u128::from(first) * u128::from(stride)) % u128::from(size)) as u64 + start;
        let next = |_| {
            index = (index + stride) % size;
            self.training[index as usize]
        };
        (0..BATCH).map(next).collect()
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
