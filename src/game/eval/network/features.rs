//! The network's inputs and output buckets, shared by the engine and the trainer.

use crate::board::{Color, Placement, Square};

/// Own or enemy, by kind, by square.
pub const COUNT: usize = 2 * 6 * Square::COUNT;
pub const BUCKETS: usize = 8;

/// How one side sees the board: from its own first rank, with its king on files a to d.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct View {
    color: Color,
    is_mirrored: bool,
}

impl View {
    pub const COUNT: usize = 4;

    pub fn new(color: Color, king: Square) -> Self {
        Self { color, is_mirrored: king.file() >= 4 }
    }

    pub fn index(self) -> usize {
        2 * self.color.index() + usize::from(self.is_mirrored)
    }

    pub fn feature(self, (piece, square): Placement) -> usize {
        let seen = square.relative_to(self.color).index() ^ (7 * usize::from(self.is_mirrored));
        (usize::from(piece.color() != self.color) * 6 + piece.kind().index()) * Square::COUNT + seen
    }
}

pub fn bucket(piece_count: u32) -> usize {
    (piece_count.saturating_sub(2) as usize / 4).min(BUCKETS - 1)
}
