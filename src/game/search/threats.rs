//! The attacked squares that move ordering and pruning look at.

use crate::board::{Bitboard, Kind, Move, Position, attacks};

pub struct Threats {
    /// Every square that the waiting side attacks.
    pub all: Bitboard,
    /// For each kind of the mover's pieces, the squares that a cheaper piece attacks.
    pub by_cheaper: [Bitboard; 6],
    /// For each kind, the squares from which it would check the waiting king.
    checking: [Bitboard; 6],
}

impl Threats {
    /// For nodes where working them out would cost more than it gains.
    pub const UNKNOWN: Self = Self {
        all: Bitboard::EMPTY,
        by_cheaper: [Bitboard::EMPTY; 6],
        checking: [Bitboard::EMPTY; 6],
    };

    #[inline]
    pub fn against_mover(position: &Position) -> Self {
        let them = !position.side_to_move();
        let by = |kind| position.attacks_by(them, kind);
        let pawns = by(Kind::Pawn);
        let minors = pawns | by(Kind::Knight) | by(Kind::Bishop);
        let rooks = minors | by(Kind::Rook);
        let (king, occupied, none) = (position.king(them), position.occupied(), Bitboard::EMPTY);
        let (diagonal, orthogonal) =
            (attacks::bishop(king, occupied), attacks::rook(king, occupied));
        let (by_pawn, by_knight) = (attacks::pawn(them, king), attacks::knight(king));
        Self {
            all: rooks | by(Kind::Queen) | by(Kind::King),
            by_cheaper: [none, pawns, pawns, minors, rooks, none],
            checking: [by_pawn, by_knight, diagonal, orthogonal, diagonal | orthogonal, none],
        }
    }

    /// Whether the moved piece gives check. Discovered checks are missed.
    pub fn is_checking(&self, position: &Position, mv: Move) -> bool {
        self.checking[position.mover(mv).kind().index()].has(mv.to())
    }
}
