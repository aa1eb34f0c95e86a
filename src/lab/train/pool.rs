//! Positions that are made while the training runs, and kept in memory alone.
//!
//! A position costs about six times as much to make as to train on, so each is drawn several times.
//! What the pool holds depends on the step alone, so a resumed run can make it again.

use std::collections::VecDeque;
use std::ops::Range;

use bytemuck::cast_slice;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::batch::BATCH;
use super::course::Supply;
use crate::game::memory;
use crate::lab::error::{FileFlaw, LabError};
use crate::lab::label::{Labellers, POSITIONS_PER_GAME};
use crate::lab::sample::Sample;

/// A run makes one game for so many samples, which takes about half of its time.
const SAMPLES_PER_GAME: u64 = 1600;
/// It fills the pool faster, since a game that comes late is hardly drawn.
const SAMPLES_PER_EARLY_GAME: u64 = 320;
/// Games come and go in shards of so many.
const SHARD: u64 = 64;
const SHARD_BYTES: u64 = SHARD * POSITIONS_PER_GAME * size_of::<Sample>() as u64;
const SHARDS_AT_ONCE: u64 = 256;
/// No run gets this far, so every run holds out the same games.
const FIRST_HELD_OUT_GAME: u64 = 1 << 31;

pub struct Pool {
    labellers: Labellers,
    seed: u32,
    /// The most shards that it holds.
    capacity: u64,
    shards: VecDeque<Vec<Sample>>,
    /// The number of the next shard.
    made: u64,
    held_out: Vec<Sample>,
}

impl Pool {
    pub fn new(
        labellers: Labellers,
        seed: u32,
        samples: u64,
        megabytes: u32,
        held_out_games: u16,
    ) -> Result<Self, LabError> {
        let room = (u64::from(megabytes) << 20) / SHARD_BYTES;
        let capacity = room.min(samples.div_ceil(SHARD * SAMPLES_PER_GAME));
        memory::ensure_available(capacity * SHARD_BYTES).map_err(|_| LabError::Memory)?;
        let games = FIRST_HELD_OUT_GAME..FIRST_HELD_OUT_GAME + u64::from(held_out_games);
        let held_out = labellers.label(0, games)?.concat();
        Ok(Self { labellers, seed, capacity, shards: VecDeque::new(), made: 0, held_out })
    }
}

/// The shards to draw from, until so many `samples` are done.
fn shards_for(samples: u64, capacity: u64) -> Range<u64> {
    let filling = samples.div_ceil(SHARD * SAMPLES_PER_EARLY_GAME).min(capacity);
    let end = filling.max(samples / (SHARD * SAMPLES_PER_GAME));
    end.saturating_sub(capacity)..end
}

impl Supply for Pool {
    /// The held-out games stand for the teacher, and for the engine that plays.
    fn checksum(&self) -> u32 {
        crc32fast::hash(cast_slice(&self.held_out)) ^ self.capacity as u32
    }

    fn held_out(&self) -> &[Sample] {
        &self.held_out
    }

    fn prepare(&mut self, step: u64) -> Result<(), LabError> {
        let wanted = shards_for(step * BATCH as u64, self.capacity);
        let kept = self.made.saturating_sub(wanted.start) as usize;
        self.shards.drain(..self.shards.len() - kept);
        self.made = self.made.max(wanted.start);
        while self.made < wanted.end {
            let end = wanted.end.min(self.made + SHARDS_AT_ONCE);
            let games = self.labellers.label(self.seed, self.made * SHARD..end * SHARD)?;
            self.shards.extend(games.chunks(SHARD as usize).map(<[_]>::concat));
            self.made = end;
        }
        if self.shards.iter().any(Vec::is_empty) {
            return Err(LabError::unusable(&self.labellers.teacher, FileFlaw::NoScores));
        }
        Ok(())
    }

    fn draw(&self, step: u64) -> Vec<Sample> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(u64::from(self.seed) << 32 | step);
        let choose = |_| {
            let shard = &self.shards[rng.random_range(0..self.shards.len())];
            &shard[rng.random_range(0..shard.len())]
        };
        // In two loops, so that many reads from memory are under way at once.
        let chosen: Vec<_> = (0..BATCH).map(choose).collect();
        chosen.into_iter().copied().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pool_fills_early_and_later_trades_old_games_for_new() {
        let after = |games: u64| shards_for(games * SHARD * SAMPLES_PER_GAME, 60);
        assert_eq!([1, 12, 60, 61, 200].map(after), [0..5, 0..60, 0..60, 1..61, 140..200]);
        assert_eq!(shards_for(1, 60), 0..1);
    }
}
