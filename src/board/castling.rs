//! Castling by the rules of Chess960, of which standard castling is one case.

use super::{Bitboard, Color, Move, Position, Square, attacks};

/// Decides which castling rights can exist and how castling is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    #[default]
    Standard,
    Chess960,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CastlingSide {
    King,
    Queen,
}

impl CastlingSide {
    pub const ALL: [Self; 2] = [Self::King, Self::Queen];

    pub fn of(castling: Move) -> Self {
        if castling.to() > castling.from() { Self::King } else { Self::Queen }
    }

    pub fn nearest_to(square: Square) -> Self {
        if square.file() >= 4 { Self::King } else { Self::Queen }
    }

    /// The squares of the king's rank on this side of it.
    pub fn beside(self, king: Square) -> Bitboard {
        attacks::through(king, king.with_file(if self == Self::King { 7 } else { 0 }))
    }

    /// The square of `squares` that lies nearest to this side's edge of the board.
    pub(super) fn outermost(self, squares: Bitboard) -> Option<Square> {
        if self == Self::King { squares.highest() } else { squares.lowest() }
    }

    pub fn notation(self) -> &'static str {
        if self == Self::King { "O-O" } else { "O-O-O" }
    }
}

/// The squares on which the king and the rook end up, in that order.
pub fn castling_targets(castling: Move) -> (Square, Square) {
    let (king_file, rook_file) =
        if CastlingSide::of(castling) == CastlingSide::King { (6, 5) } else { (2, 3) };
    (castling.from().with_file(king_file), castling.from().with_file(rook_file))
}

impl Position {
    /// The rook with which `color` may still castle on `side`.
    pub fn castling_rook(&self, color: Color, side: CastlingSide) -> Option<Square> {
        (self.castling_rooks & self.of_color(color) & side.beside(self.king(color))).lowest()
    }

    #[inline]
    pub(super) fn castling_path_is_clear(&self, castling: Move) -> bool {
        let king = castling.from();
        let rook = castling.to();
        let (king_target, rook_target) = castling_targets(castling);
        let crossed = attacks::between(king, king_target)
            | attacks::between(rook, rook_target)
            | king_target.bit()
            | rook_target.bit();
        (crossed & (self.occupied() ^ king.bit() ^ rook.bit())).is_empty()
    }

    pub(super) fn castling_is_safe(&self, castling: Move) -> bool {
        let king = castling.from();
        let (king_target, _) = castling_targets(castling);
        // In Chess960 the rook may be all that shields the king's target.
        let occupied = self.occupied() ^ king.bit() ^ castling.to().bit();
        let mut path = (attacks::between(king, king_target) | king_target.bit()).into_iter();
        !self.in_check()
            && path.all(|square| !self.is_attacked_through(!self.side_to_move, square, occupied))
    }

    /// The rooks whose castling right could not exist in standard chess.
    fn irregular_castling_rooks(&self) -> Bitboard {
        let is_irregular = |rook: &Square| {
            let owner = if rook.rank() == 0 { Color::White } else { Color::Black };
            self.king(owner).file() != 4 || !matches!(rook.file(), 0 | 7)
        };
        self.castling_rooks.into_iter().filter(is_irregular).collect()
    }

    /// The variant that the castling rights imply.
    pub fn implied_variant(&self) -> Variant {
        if self.irregular_castling_rooks().any() { Variant::Chess960 } else { Variant::Standard }
    }

    #[must_use]
    pub fn without_castling(mut self) -> Self {
        self.revoke_castling(Bitboard::FULL);
        self
    }

    /// Drops the castling rights that `variant` cannot have.
    #[must_use]
    pub fn restricted_to(mut self, variant: Variant) -> Self {
        if variant == Variant::Standard {
            self.revoke_castling(self.irregular_castling_rooks());
        }
        self
    }
}
