//! How one side sees the board, and the rows of its placements.

use crate::board::{Color, Piece, PlacedPiece, Square};

/// An input's place in its table of weights.
pub type Row = u16;

/// A placement is the input for one piece on one square. They are ordered by kind, then by own or
/// enemy, and then by square.
pub const PLACEMENTS: usize = Piece::COUNT * Square::COUNT;
/// Placements are numbered anew for each square of a side's own king, on files a to d.
pub const KING_BUCKETS: usize = 32;

/// A side sees itself as White, with the board mirrored so that its king is on files a to d.
#[derive(Clone, Copy)]
pub struct Perspective {
    /// The bits of a square's index that this side sees inverted.
    pub square_flips: usize,
    /// The same for a piece's index.
    pub piece_flips: usize,
    first_placement: usize,
}

impl Perspective {
    #[inline(always)]
    pub fn new(viewer: Color, king: Square) -> Self {
        let square_flips = 56 * viewer.index() + 7 * usize::from(king.file() / 4);
        let seen = king.index() ^ square_flips;
        let king_bucket = seen / 8 * 4 + seen % 4;
        Self {
            square_flips,
            piece_flips: viewer.index(),
            first_placement: king_bucket * PLACEMENTS,
        }
    }

    #[inline(always)]
    pub fn is_mirrored(self) -> bool {
        self.square_flips % 2 == 1
    }

    pub fn is_upside_down(self) -> bool {
        self.square_flips >= 56
    }

    #[inline(always)]
    pub fn placement_row(self, (piece, square): PlacedPiece) -> Row {
        let placement = piece.index() * Square::COUNT + square.index();
        let flips = self.piece_flips * Square::COUNT + self.square_flips;
        (self.first_placement + (placement ^ flips)) as Row
    }
}
