//! Our own engine as the player of the quick games.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::game::QuickGame;
use super::opening::random_start;
use crate::board::{GameRecord, Move, Position};
use crate::game::{Engine, Limits, Purpose, SearchRequest};

/// An opening's first plies are random.
const RANDOM_PLIES: usize = 2;
/// Up to this ply, random quiet moves are excluded. Otherwise one start would always give one game.
const OPENING_PLIES: usize = 14;
/// The same for a game from a given start, which is already some way into the opening.
const PLIES_AFTER_START: usize = 8;
/// The probability that a quiet move is excluded.
const EXCLUDED_SHARE: f64 = 0.7;
/// If the best move that is left scores below minus this, the player searches all moves instead.
const TOLERATED_CENTIPAWNS: i32 = 70;
/// A given start in which a side leads by this much is not used.
const LOPSIDED_CENTIPAWNS: i32 = 130;
const TAKE_BACKS: u32 = 4;

/// A player that searches one ply, and then captures.
pub struct QuickPlayer {
    pub engine: Engine,
}

impl QuickPlayer {
    /// The best move that is not `excluded`, and its score.
    fn choose(&mut self, position: &Position, excluded: Vec<Move>) -> Option<(Move, i32)> {
        // A game ends at its first repetition, so the search needs no history.
        let record = GameRecord::new(position.clone());
        let request = SearchRequest::new(record, Limits::depth(1), Purpose::Analyse);
        let decision = self.engine.decide_quietly(&SearchRequest { excluded, ..request });
        Some((decision.best()?, decision.score.map_or(0, |it| it.as_centipawns())))
    }

    /// Begins a game with an opening that is sound, and yet hardly ever the same twice.
    pub fn open(&mut self, rng: &mut impl Rng) -> GameRecord {
        self.engine.new_game();
        let mut record = GameRecord::new(random_start(rng));
        for _ in 0..RANDOM_PLIES {
            record.play(*record.position().legal_moves().choose(rng).expect("the game is new"));
        }
        self.vary(record, OPENING_PLIES, rng)
    }

    /// Begins a game from `start`, unless that is lopsided or has no move.
    pub fn open_from(&mut self, start: &Position, rng: &mut impl Rng) -> Option<GameRecord> {
        self.engine.new_game();
        let (_, score) = self.choose(start, Vec::new())?;
        let is_level = score.abs() < LOPSIDED_CENTIPAWNS;
        is_level.then(|| self.vary(GameRecord::new(start.clone()), PLIES_AFTER_START, rng))
    }

    /// Plays varied but sound moves, until the game has so many `plies`.
    fn vary(&mut self, mut record: GameRecord, plies: usize, rng: &mut impl Rng) -> GameRecord {
        while record.plies() < plies {
            let position = record.position();
            let mut excluded = position.legal_moves().to_vec();
            excluded.retain(|&mv| !position.is_noisy(mv) && rng.random_bool(EXCLUDED_SHARE));
            let is_sound = |&(_, score): &(Move, i32)| score >= -TOLERATED_CENTIPAWNS;
            let varied = self.choose(position, excluded).filter(is_sound);
            let Some((mv, _)) = varied.or_else(|| self.choose(position, Vec::new())) else { break };
            record.play(mv);
        }
        record
    }

    /// Plays the rest of a game, and visits each of its positions once.
    pub fn play_on(&mut self, opening: GameRecord, mut visit: impl FnMut(&Position)) {
        let mut game = QuickGame::new(opening, TAKE_BACKS);
        while game.is_worth_continuing() {
            let position = game.record.position();
            let excluded = game.retracted.into_iter().collect();
            let (mv, score) = self.choose(position, excluded).expect("the game is not over");
            if game.retracted.is_none() {
                visit(position);
            }
            game.advance(mv, score.abs());
        }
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
        let mut player = QuickPlayer { engine: Engine::new(1).unwrap() };
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let ends: Vec<_> = (0..600).map(|_| player.open(&mut rng).position().clone()).collect();
        assert_eq!(ends.iter().map(Position::key).collect::<HashSet<_>>().len(), ends.len());
        let scores = ends.iter().filter_map(|end| player.choose(end, Vec::new()));
        assert!(scores.filter(|(_, score)| score.abs() < 150).count() > ends.len() * 2 / 3);
    }
}
