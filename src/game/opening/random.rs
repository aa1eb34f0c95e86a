//! A few random moves, which make games start differently.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::board::{GameRecord, Position};

const RANDOM_PLIES: std::ops::RangeInclusive<u32> = 3..=8;

pub fn random_moves_from(start: Position, rng: &mut impl Rng) -> GameRecord {
    let mut record = GameRecord::new(start);
    for _ in 0..rng.random_range(RANDOM_PLIES) {
        if let Some(&mv) = record.position().legal_moves().choose(rng) {
            record.play(mv);
        }
    }
    record
}
