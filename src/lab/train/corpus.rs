//! The positions of files in memory, and the order in which they are trained on.

use std::fs;
use std::path::PathBuf;

use bytemuck::cast_slice;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::batch::BATCH;
use super::course::Supply;
use super::repeats::Repeats;
use crate::game::memory;
use crate::lab::dataset::GameReader;
use crate::lab::error::{FileFlaw, LabError};
use crate::lab::sample::Sample;

/// Positions of one game are alike, so whole games are held out: one in this many.
const HOLD_OUT_EVERY: u64 = 100;
/// Held-out positions are kept decoded and judged after each stage, which costs memory and time.
const MAX_HELD_OUT: usize = 1 << 20;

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
    /// If the files have more than `max_bytes`, each game keeps a random share of its positions.
    /// That loses far less than leaving out whole games would.
    pub fn load(paths: &[PathBuf], seed: u32, max_bytes: u64) -> Result<Self, LabError> {
        let bytes = total_bytes(paths)?;
        memory::ensure_available(bytes.min(max_bytes)).map_err(|_| LabError::Memory)?;
        let share = (max_bytes as f64 / bytes as f64).min(1.0);
        let (mut corpus, mut game) = (Self { seed: seed.into(), ..Self::default() }, Vec::new());
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(!corpus.seed);
        let mut repeats = Repeats::default();
        for path in paths {
            let mut reader = GameReader::open(path)?;
            for index in 1.. {
                if !reader.next_game(&mut game).map_err(LabError::at(path))? {
                    break;
                }
                game.retain(|_| rng.random_bool(share));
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
        let step = corpus.held_out.len().div_ceil(MAX_HELD_OUT).max(1);
        corpus.held_out = corpus.held_out.into_iter().step_by(step).collect();
        Ok(corpus)
    }
}

fn total_bytes(paths: &[PathBuf]) -> Result<u64, LabError> {
    paths.iter().map(|path| Ok(fs::metadata(path).map_err(LabError::at(path))?.len())).sum()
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Position;
    use crate::lab::dataset::GameWriter;

    #[test]
    fn too_little_memory_costs_each_game_some_positions_and_loses_no_game() {
        let folder = tempfile::tempdir().unwrap();
        let paths = [folder.path().join("data")];
        let mut writer = GameWriter::open(&paths[0], 1).unwrap();
        for game in 0..20 {
            writer.append(&[Sample::new(&Position::default(), game); 400]).unwrap();
        }
        let bytes = total_bytes(&paths).unwrap();
        assert_eq!(Corpus::load(&paths, 1, bytes).unwrap().training.len(), 20 * 400);

        let thinned = Corpus::load(&paths, 1, bytes / 4).unwrap().training;
        let games = thinned.chunk_by(|left, right| left.centipawns() == right.centipawns());
        let lengths: Vec<_> = games.map(<[_]>::len).collect();
        assert!(lengths.len() == 20 && lengths.iter().all(|it| it.abs_diff(100) < 35));
    }
}
