//! The attacked squares that move ordering and pruning look at.

use arrayvec::ArrayVec;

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
        let none = Bitboard::EMPTY;
        Self {
            all: rooks | by(Kind::Queen) | by(Kind::King),
            by_cheaper: [none, pawns, pawns, minors, rooks, none],
            checking: checking_squares(position),
        }
    }

    /// Whether the moved piece gives check. Discovered checks are missed.
    pub fn is_checking(&self, position: &Position, mv: Move) -> bool {
        self.checking[position.mover(mv).kind().index()].has(mv.to())
    }
}

#[inline(always)]
fn checking_squares(position: &Position) -> [Bitboard; 6] {
    let them = !position.side_to_move();
    let (king, occupied) = (position.king(them), position.occupied());
    let (diagonal, orthogonal) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
    [
        attacks::pawn(them, king),
        attacks::knight(king),
        diagonal,
        orthogonal,
        diagonal | orthogonal,
        Bitboard::EMPTY,
    ]
}

/// A few direct checks by officers that capture nothing and lose nothing.
pub fn safe_quiet_checks(position: &Position) -> ArrayVec<Move, 4> {
    let (us, occupied, checking) =
        (position.side_to_move(), position.occupied(), checking_squares(position));
    let mut checks = ArrayVec::new();
    for kind in Kind::PROMOTIONS {
        for from in position.pieces(us, kind) {
            for to in attacks::of(us, kind, from, occupied) & checking[kind.index()] & !occupied {
                let mv = Move::new(from, to);
                if !checks.is_full() && position.exchange_wins(mv, 0) && position.is_legal(mv) {
                    checks.push(mv);
                }
            }
        }
    }
    checks
}
