//! The entry and the index that the histories are made of.

use std::sync::atomic::{AtomicI16, Ordering::Relaxed};

use bytemuck::Zeroable;

use crate::board::{Color, Move, Piece, Position, Square};

/// A running score with history gravity: it drifts towards its limit ever more slowly, so recent
/// results count most. If two threads add at the same moment, one update may be lost.
#[derive(Zeroable)]
#[repr(transparent)]
pub struct Statistic<const LIMIT: i32>(AtomicI16);

impl<const LIMIT: i32> Statistic<LIMIT> {
    pub fn get(&self) -> i32 {
        self.0.load(Relaxed).into()
    }

    pub fn add(&self, bonus: i32) {
        let value = self.get();
        let bonus = bonus.clamp(-LIMIT, LIMIT);
        self.0.store((value + bonus - value * bonus.abs() / LIMIT) as i16, Relaxed);
    }
}

/// A piece and the square that it moves to.
#[derive(Clone, Copy)]
pub struct PieceSquare {
    piece: Piece,
    to: Square,
}

impl PieceSquare {
    pub const COUNT: usize = Piece::COUNT * Square::COUNT;

    pub fn of(position: &Position, mv: Move) -> Self {
        Self { piece: position.moved_piece(mv), to: mv.to() }
    }

    pub fn color(self) -> Color {
        self.piece.color()
    }

    pub fn index(self) -> usize {
        self.piece.index() * Square::COUNT + self.to.index()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_statistic_saturates_without_overflow() {
        let statistic = Statistic::<16384>::zeroed();
        for (bonus, limit) in [(i32::MAX, 16384), (-1900, -16384)] {
            for _ in 0..1000 {
                statistic.add(bonus);
            }
            assert!((0..10).contains(&((limit - statistic.get()) * limit.signum())));
        }
    }
}
