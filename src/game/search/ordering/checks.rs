//! Which moves give check, known before they are made.

use arrayvec::ArrayVec;

use crate::board::{Bitboard, Move, PieceKind, Position, attacks};

/// How the side to move could give check.
pub struct Checks {
    /// For each kind, the squares from which it would check the waiting king.
    checking: [Bitboard; 6],
    /// The mover's pieces that alone shield the waiting king from one of the mover's sliders.
    discoverers: Bitboard,
}

impl Checks {
    pub const NONE: Self = Self { checking: [Bitboard::EMPTY; 6], discoverers: Bitboard::EMPTY };

    #[inline]
    pub fn of_mover(position: &Position) -> Self {
        Self { checking: checking_squares(position), discoverers: discoverers(position) }
    }

    /// Whether a plain move gives check.
    #[inline(always)]
    pub fn include(&self, position: &Position, mv: Move) -> bool {
        let leaves_line =
            || !attacks::through(position.king(!position.side_to_move()), mv.from()).has(mv.to());
        self.checking[position.moved_piece(mv).kind().index()].has(mv.to())
            | (self.discoverers.has(mv.from()) && leaves_line())
    }
}

#[inline(always)]
fn discoverers(position: &Position) -> Bitboard {
    let us = position.side_to_move();
    let king = position.king(!us);
    let mut lone_blockers = Bitboard::EMPTY;
    for slider in position.aligned_sliders(us, king) {
        let blockers = attacks::between(king, slider) & position.occupied();
        if !blockers.has_several() {
            lone_blockers |= blockers;
        }
    }
    lone_blockers & position.of_color(us)
}

#[inline(always)]
fn checking_squares(position: &Position) -> [Bitboard; 6] {
    let them = !position.side_to_move();
    let king = position.king(them);
    let diagonal = attacks::bishop(king, position.occupied());
    let orthogonal = attacks::rook(king, position.occupied());
    [
        attacks::pawn(them, king),
        attacks::knight(king),
        diagonal,
        orthogonal,
        diagonal | orthogonal,
        Bitboard::EMPTY,
    ]
}

/// A few direct checks by non-pawn pieces that capture nothing and lose nothing.
pub fn safe_quiet_checks(position: &Position) -> ArrayVec<Move, 4> {
    let us = position.side_to_move();
    let occupied = position.occupied();
    let checking = checking_squares(position);
    let mut checks = ArrayVec::new();
    for kind in PieceKind::PROMOTIONS {
        for from in position.pieces(us, kind) {
            for to in attacks::of(us, kind, from, occupied) & checking[kind.index()] & !occupied {
                let mv = Move::new(from, to);
                if !checks.is_full() && position.see_at_least(mv, 0) && position.is_legal(mv) {
                    checks.push(mv);
                }
            }
        }
    }
    checks
}
