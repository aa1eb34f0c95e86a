//! How one side sees the board, and the rows of its placements.

use super::pairs::Row;
use crate::board::{Color, Kind, Piece, Placement, Position, Square};

/// Inputs for a piece on a square: own or enemy, by kind, by square.
pub const PLACEMENTS: usize = Piece::COUNT * Square::COUNT;
/// Placements are numbered anew for each square of a side's own king, on files a to d.
pub const KING_BUCKETS: usize = 32;

/// A side sees the board from its own first rank, mirrored so that its king is on files a to d.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Perspective {
    /// The bits of a square's number that this side sees inverted.
    pub flipped_bits: u8,
    king_bucket: u8,
}

impl Perspective {
    /// How many perspectives one side can have.
    pub const COUNT: usize = 2 * KING_BUCKETS;

    #[inline(always)]
    pub fn new(viewer: Color, king: Square) -> Self {
        let flipped_bits = 56 * viewer.index() as u8 + 7 * u8::from(king.file() >= 4);
        let seen = Square::from_index(king.index() ^ usize::from(flipped_bits));
        Self { flipped_bits, king_bucket: seen.rank() * 4 + seen.file() }
    }

    /// White's and Black's.
    #[inline(always)]
    pub fn both(position: &Position) -> [Self; 2] {
        Color::ALL.map(|viewer| Self::new(viewer, position.king(viewer)))
    }

    pub fn index(self) -> usize {
        2 * usize::from(self.king_bucket) + usize::from(self.flipped_bits % 2)
    }

    #[inline(always)]
    pub fn see(self, square: Square) -> usize {
        square.index() ^ usize::from(self.flipped_bits)
    }

    #[inline(always)]
    pub fn placement_row(self, viewer: Color, (piece, square): Placement) -> Row {
        let is_enemy = usize::from(piece.color() != viewer);
        let seen_piece = is_enemy * Kind::ALL.len() + piece.kind().index();
        let first = usize::from(self.king_bucket) * PLACEMENTS + seen_piece * Square::COUNT;
        (first + self.see(square)) as Row
    }
}
