//! Recognises a game that has been played before.
//!
//! An engine at a fixed depth plays the same game whenever it gets the same start. A network learns
//! such games by heart, and if one is also held out, the loss falls while play gets no better.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use crate::lab::sample::Sample;

/// Positions with more or fewer pieces also recur in games that have nothing else in common.
const TELLING_PIECES: RangeInclusive<u32> = 10..=28;
/// To save memory, only one position in this many is remembered, and always the same ones.
const THINNING: u32 = 3;
/// Two copies of a game share only some of their positions, since those are drawn at random.
const SHARED_PERCENT: usize = 10;

#[derive(Default)]
pub struct Repeats {
    seen: HashSet<u64>,
}

impl Repeats {
    /// Remembers `game`, and says whether it repeats an earlier one.
    pub fn note(&mut self, game: &[Sample]) -> bool {
        let telling = game.iter().filter(|sample| TELLING_PIECES.contains(&sample.piece_count()));
        let marks: Vec<_> = telling
            .map(Sample::fingerprint)
            .filter(|mark| mark.is_multiple_of(THINNING.into()))
            .collect();
        let shared = marks.iter().filter(|mark| self.seen.contains(mark)).count();
        self.seen.extend(&marks);
        100 * shared > SHARED_PERCENT * marks.len()
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::board::Position;

    /// The positions of a game of random moves, each with the same score.
    fn game(seed: u64, centipawns: i16) -> Vec<Sample> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let next = |at: &Position| Some(at.after(*at.legal_moves().choose(&mut rng)?));
        let positions = std::iter::successors(Some(Position::default()), next);
        positions.take(120).map(|position| Sample::new(&position, centipawns)).collect()
    }

    #[test]
    fn a_game_repeats_if_it_shares_some_positions_after_the_opening() {
        let mut repeats = Repeats::default();
        assert!(!repeats.note(&game(1, 0)));
        assert!(!repeats.note(&game(2, 0)));
        let halves = [game(1, 50).into_iter().step_by(2).collect(), game(3, 0)];
        assert!(repeats.note(&halves.concat()));
        assert!(!repeats.note(&game(1, 0)[..6]));
    }
}
