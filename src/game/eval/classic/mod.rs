//! The explainable evaluation: a sum of named terms in centipawns. `docs/classic.md` defines them.

mod king;
mod pawns;
mod pieces;
mod terms;

use crate::board::{Color, Position};
pub use terms::{Term, Terms};

impl Terms {
    pub fn of(position: &Position, color: Color) -> Self {
        let mut terms = Self::default();
        pieces::score(position, color, &mut terms);
        pawns::score(position, color, &mut terms);
        king::score(position, color, &mut terms);
        terms
    }
}

/// The score for the side to move.
pub fn evaluate(position: &Position) -> i32 {
    let us = position.side_to_move();
    Terms::of(position, us).total() - Terms::of(position, !us).total()
}

#[cfg(test)]
mod tests;
