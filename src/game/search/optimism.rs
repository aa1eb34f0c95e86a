//! Optimism: the side that stands better at the root would rather keep the board full.
//!
//! It bets that more material leaves the other side more ways to go wrong. The evaluation leans by
//! the material that a line has traded, so the score of the root itself is not inflated.

use super::params::{optimism_limit, optimism_score_for_half};
use crate::board::{Color, Position};
use crate::game::score::Score;

/// About the material of both sides at the start of a game.
const FULL_MATERIAL: i32 = 8192;

pub struct Optimism {
    root_side: Color,
    root_material: i32,
    /// What trading `FULL_MATERIAL` would cost the side to move at the root.
    price: i32,
}

impl Optimism {
    pub fn new(root: &Position) -> Self {
        Self { root_side: root.side_to_move(), root_material: material(root), price: 0 }
    }

    /// Sets the price of trades by the root's latest `score`.
    pub fn follow(&mut self, score: Score) {
        self.price = optimism_limit() * score.0 / (score.0.abs() + optimism_score_for_half());
    }

    /// What to add to the evaluation of `position`.
    #[inline(always)]
    pub fn lean(&self, position: &Position) -> i32 {
        let cost = self.price * (self.root_material - material(position)) / FULL_MATERIAL;
        if position.side_to_move() == self.root_side { -cost } else { cost }
    }
}

#[inline(always)]
fn material(position: &Position) -> i32 {
    position.material(Color::White) + position.material(Color::Black)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trades_cost_the_side_that_leads_and_leave_the_root_as_it_is() {
        let root = Position::default();
        let traded = |side| Position::from_fen(&format!("4k3/p7/8/8/8/8/P7/4K3 {side}")).unwrap();
        let mut optimism = Optimism::new(&root);
        assert_eq!(optimism.lean(&traded("w")), 0);
        for sign in [1, -1] {
            optimism.follow(Score(100 * sign));
            assert_eq!(optimism.lean(&root), 0);
            assert_eq!(optimism.lean(&traded("w")).signum(), -sign);
            assert_eq!(optimism.lean(&traded("b")), -optimism.lean(&traded("w")));
        }
    }
}
