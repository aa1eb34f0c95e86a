//! Short side lines from a game, whose positions cost far less than the game's own.
//!
//! Their moves are plausible rather than good, like those in a search tree.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::lines::{is_thinned, winning_capture};
use crate::board::Position;
use crate::game::eval::Evaluator;

/// Each step takes the best of so many random moves.
const CANDIDATES: usize = 3;
/// Neighbouring positions teach much the same, so only one step in so many is kept.
const STEPS_PER_STOP: u32 = 2;
/// A detour ends once either side leads by more centipawns than this.
const HOPELESS: i32 = 600;

pub struct Walker {
    pub evaluator: Evaluator,
    /// The most positions that a detour gives.
    pub stops: u32,
}

impl Walker {
    /// Walks away from `start`, and adds some of the quiet positions on the way to `found`.
    pub fn walk(&mut self, start: &Position, rng: &mut impl Rng, found: &mut Vec<Position>) {
        let mut position = start.clone();
        let first_step = rng.random_range(1..=STEPS_PER_STOP);
        for step in first_step..=self.stops * STEPS_PER_STOP {
            let Some((score, next)) = self.step(&position, rng) else { return };
            if step % STEPS_PER_STOP == 0 && !is_thinned(score, rng) {
                found.push(next.clone());
            }
            if score.abs() > HOPELESS {
                return;
            }
            position = next;
        }
    }

    /// The quiet position after a plausible move, and its score for the side that moved.
    fn step(&mut self, position: &Position, rng: &mut impl Rng) -> Option<(i32, Position)> {
        let moves = position.legal_moves();
        let sound = moves.sample(rng, 3 * CANDIDATES).filter(|&&mv| position.see_at_least(mv, 0));
        let ends = sound.filter_map(|&mv| settled(position.after(mv))).take(CANDIDATES);
        let scored = ends.map(|end| {
            let score = self.evaluator.assess(&end).ordinal();
            (if end.side_to_move() == position.side_to_move() { score } else { -score }, end)
        });
        scored.max_by_key(|&(score, _)| score)
    }
}

/// Plays out the captures that win material. A line with a check, or that ends the game, is dropped.
fn settled(mut position: Position) -> Option<Position> {
    while !position.in_check() {
        match winning_capture(&position) {
            Some(mv) => position = position.after(mv),
            None => return position.outcome().is_none().then_some(position),
        }
    }
    None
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
    fn settling_takes_the_greatest_prize_and_drops_checks_and_dead_draws() {
        let end = settled(position("7k/8/2r1n3/3P4/8/8/8/7K w")).unwrap();
        assert_eq!(end.epd(), "7k/8/2P1n3/8/8/8/8/7K b - -");
        assert!(settled(position("7k/8/8/8/r2R4/8/8/K7 w")).is_none());
        assert!(settled(position("7k/8/8/8/8/8/1r6/K7 w")).is_none());
    }

    #[test]
    fn detours_give_varied_quiet_positions_with_either_side_on_move() {
        let mut walker =
            Walker { evaluator: Engine::new(1).unwrap().network_evaluator(), stops: 3 };
        let start = position("r1bqk2r/ppp2ppp/2np1n2/2b1p3/2B1P3/2PP1N2/PP3PPP/RNBQK2R w KQkq -");
        let (mut rng, mut found) = (Xoshiro256PlusPlus::seed_from_u64(1), Vec::new());
        (0..100).for_each(|_| walker.walk(&start, &mut rng, &mut found));
        assert!((250..=300).contains(&found.len()), "{}", found.len());
        assert!(found.iter().all(|it| !it.in_check() && winning_capture(it).is_none()));
        let same_side = found.iter().filter(|it| it.side_to_move() == start.side_to_move());
        assert!((100..200).contains(&same_side.count()));
        let keys: std::collections::HashSet<_> = found.iter().map(Position::key).collect();
        assert!(keys.len() > 200);
    }
}
