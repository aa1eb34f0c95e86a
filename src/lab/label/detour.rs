//! Short side lines from a game, whose positions cost far less than the game's own.
//!
//! Their moves are plausible rather than good, like those in a search tree.

use rand::{Rng, RngExt};

use crate::board::{Move, Position, Selection};
use crate::game::eval::Evaluator;

/// Each step takes the best of so many random moves.
const CANDIDATES: usize = 2;
/// Neighbouring positions teach much the same, so only one step in so many is kept.
const STEPS_PER_STOP: u32 = 2;
const STOPS: u32 = 6;
/// Beyond this many centipawns, half of the positions are dropped, and half of the detours end.
const LOPSIDED: i32 = 350;
const HOPELESS: i32 = 600;
/// An exchange that is longer is likely to be a series of checks.
const MAX_SETTLING_PLIES: usize = 12;

pub struct Walker(pub Evaluator);

impl Walker {
    /// Walks away from `start`, and adds some of the quiet positions on the way to `found`.
    pub fn walk(&mut self, start: &Position, rng: &mut impl Rng, found: &mut Vec<Position>) {
        let mut position = start.clone();
        for step in rng.random_range(1..=STEPS_PER_STOP)..=STOPS * STEPS_PER_STOP {
            let Some((score, next)) = self.step(&position, rng) else { return };
            if step % STEPS_PER_STOP == 0 {
                if score.abs() > LOPSIDED && rng.random() {
                    return;
                }
                found.push(next.clone());
                if score.abs() > HOPELESS {
                    return;
                }
            }
            position = next;
        }
    }

    /// The quiet position after a plausible move, and its score for the side that moved.
    fn step(&mut self, position: &Position, rng: &mut impl Rng) -> Option<(i32, Position)> {
        let mut moves = position.legal_moves();
        let shuffled =
            (1..=moves.len()).rev().map(|left| moves.swap_remove(rng.random_range(0..left)));
        let sound = shuffled.filter(|&mv| position.see_at_least(mv, 0));
        let ends = sound.filter_map(|mv| settled(position.after(mv))).take(CANDIDATES);
        let scored = ends.map(|end| {
            let score = self.0.assess(&end).ordinal();
            (if end.side_to_move() == position.side_to_move() { score } else { -score }, end)
        });
        scored.max_by_key(|&(score, _)| score)
    }
}

/// Plays out checks, and the captures that win material. A dead draw or a mate is dropped.
fn settled(mut position: Position) -> Option<Position> {
    for _ in 0..MAX_SETTLING_PLIES {
        match winning_capture(&position) {
            Some(mv) => position.play(mv),
            None if position.in_check() => position.play(evasion(&position)?),
            None => return (!position.is_dead()).then_some(position),
        }
    }
    None
}

/// The greatest capture or promotion among those that win material.
fn winning_capture(position: &Position) -> Option<Move> {
    let (mut best, mut best_gain) = (None, 0);
    position.generate(Selection::Noisy, &mut |mv| {
        let gain = position.immediate_gain(mv);
        if gain > best_gain && position.see_at_least(mv, 1) {
            (best, best_gain) = (Some(mv), gain);
        }
    });
    best
}

/// A sound way out of check, by a capture if there is one. The key breaks ties as chance would.
fn evasion(position: &Position) -> Option<Move> {
    let merit = |&mv: &Move| {
        (position.see_at_least(mv, 0), position.immediate_gain(mv), position.likely_key_after(mv))
    };
    position.legal_moves().into_iter().max_by_key(merit)
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;
    use crate::game::Engine;

    fn position(fen: &str) -> Position {
        Position::from_fen(fen).unwrap()
    }

    #[test]
    fn settling_takes_the_greatest_prize_and_answers_checks_and_drops_finished_games() {
        let end = settled(position("7k/8/2r1n3/3P4/8/8/8/7K w")).unwrap();
        assert_eq!(end.epd(), "7k/8/2P1n3/8/8/8/8/7K b - -");
        let end = settled(position("7k/8/8/8/r2R4/8/8/K7 w")).unwrap();
        assert_eq!(end.epd(), "7k/8/8/8/R7/8/8/K7 b - -");
        let end = settled(position("6rk/8/8/8/8/8/7P/r1R3K1 w")).unwrap();
        assert!(!end.in_check() && end.occupied().len() == 5);
        assert!(settled(position("7k/8/8/8/8/8/PP6/K6r w")).is_none());
        assert!(settled(position("7k/8/8/8/8/8/1r6/K7 w")).is_none());
    }

    #[test]
    fn detours_give_varied_quiet_positions_with_either_side_on_move() {
        let mut walker = Walker(Engine::new(1).unwrap().network_evaluator());
        let start = position("r1bqk2r/ppp2ppp/2np1n2/2b1p3/2B1P3/2PP1N2/PP3PPP/RNBQK2R w KQkq -");
        let (mut rng, mut found) = (Xoshiro256PlusPlus::seed_from_u64(1), Vec::new());
        (0..100).for_each(|_| walker.walk(&start, &mut rng, &mut found));
        // How many detours end early depends on the network, but most stops are reached.
        assert!((300..=600).contains(&found.len()), "{}", found.len());
        assert!(found.iter().all(|it| !it.in_check() && winning_capture(it).is_none()));
        let same_side = found.iter().filter(|it| it.side_to_move() == start.side_to_move());
        assert!((found.len() / 3..found.len() * 2 / 3).contains(&same_side.count()));
        let keys: std::collections::HashSet<_> = found.iter().map(Position::key).collect();
        assert!(keys.len() > found.len() * 9 / 10);
    }
}
