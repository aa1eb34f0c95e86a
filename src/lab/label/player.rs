//! Our own engine as the player of the quick games.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::board::{Move, Position, Record};
use crate::game::{Engine, Limits, Purpose, Request};
use crate::lab::opening::random_start;

/// An opening's first plies are random.
const RANDOM_PLIES: usize = 2;
/// Up to here the player overlooks quiet moves, since at a fixed depth a start decides the game.
const OPENING_PLIES: usize = 14;
const OVERLOOKED_SHARE: f64 = 0.7;
/// The player looks again at all moves rather than fall further behind than this.
const TOLERATED_CENTIPAWNS: i32 = 70;

/// It looks one ply ahead, and then at captures.
pub struct QuickPlayer(pub Engine);

impl QuickPlayer {
    /// The best move that is not `excluded`, and its score.
    pub fn choose(&mut self, position: &Position, excluded: Vec<Move>) -> Option<(Move, i32)> {
        // A game ends at its first repetition, so the search needs no history.
        let record = Record::new(position.clone());
        let request = Request::new(record, Limits::depth(1), Purpose::Analyse);
        let decision = self.0.decide_quietly(&Request { excluded, ..request });
        Some((decision.best()?, decision.assessment.map_or(0, |it| it.ordinal())))
    }

    /// Begins a game with an opening that is sound, and yet hardly ever the same twice.
    pub fn open(&mut self, rng: &mut impl Rng) -> Record {
        self.0.new_game();
        let mut record = Record::new(random_start(rng));
        for _ in 0..RANDOM_PLIES {
            record.play(*record.position().legal_moves().choose(rng).expect("the game is new"));
        }
        while record.plies() < OPENING_PLIES {
            let position = record.position();
            let mut overlooked = position.legal_moves().to_vec();
            overlooked.retain(|&mv| !position.is_noisy(mv) && rng.random_bool(OVERLOOKED_SHARE));
            let is_sound = |&(_, score): &(Move, i32)| score >= -TOLERATED_CENTIPAWNS;
            let varied = self.choose(position, overlooked).filter(is_sound);
            let Some((mv, _)) = varied.or_else(|| self.choose(position, Vec::new())) else { break };
            record.play(mv);
        }
        record
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn openings_differ_and_most_are_level() {
        let mut player = QuickPlayer(Engine::new(1).unwrap());
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let ends: Vec<_> = (0..600).map(|_| player.open(&mut rng).position().clone()).collect();
        assert_eq!(ends.iter().map(Position::key).collect::<HashSet<_>>().len(), ends.len());
        let scores = ends.iter().filter_map(|end| player.choose(end, Vec::new()));
        assert!(scores.filter(|(_, score)| score.abs() < 150).count() > ends.len() * 2 / 3);
    }
}
