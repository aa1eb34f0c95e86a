//! The attacked squares that move ordering and pruning look at.

use super::checks::Checks;
use crate::board::{AttackMap, Bitboard, Color, PieceKind, Position, attacks};

/// The squares on which one side's pieces are not safe.
pub struct UnsafeSquares {
    /// Every square that the other side attacks.
    pub all: Bitboard,
    /// For each kind of piece, the squares that a cheaper one attacks.
    pub by_cheaper: [Bitboard; 6],
    /// The side's non-pawn pieces that a cheaper piece attacks, or that are attacked and unguarded.
    pub threatened_pieces: Bitboard,
}

impl UnsafeSquares {
    #[inline(always)]
    fn to(attack_maps: &[AttackMap; 2], color: Color) -> Self {
        let ours = &attack_maps[color.index()];
        let theirs = &attack_maps[(!color).index()];
        let [pawns, knights, bishops, rooks, ..] = theirs.attacks;
        let up_to_minors = pawns | knights | bishops;
        let none = Bitboard::EMPTY;
        let by_cheaper = [none, pawns, pawns, up_to_minors, up_to_minors | rooks, none];
        let mut threatened_pieces = Bitboard::EMPTY;
        for kind in PieceKind::PROMOTIONS {
            let unsafe_squares = by_cheaper[kind.index()] | (theirs.attacked & !ours.attacked);
            threatened_pieces |= ours.pieces[kind.index()] & unsafe_squares;
        }
        Self { all: theirs.attacked, by_cheaper, threatened_pieces }
    }
}

/// Whether a non-pawn piece of `color` would be lost if the other side were to move.
pub fn has_threatened_piece(attack_maps: &[AttackMap; 2], color: Color) -> bool {
    UnsafeSquares::to(attack_maps, color).threatened_pieces.any()
}

/// What the side to move has to fear, and how it could give check.
pub struct Threats {
    pub unsafe_squares: UnsafeSquares,
    pub checks: Checks,
}

impl Threats {
    /// For nodes where working them out would cost more than it gains.
    pub const UNKNOWN: Self = Self {
        unsafe_squares: UnsafeSquares {
            all: Bitboard::EMPTY,
            by_cheaper: [Bitboard::EMPTY; 6],
            threatened_pieces: Bitboard::EMPTY,
        },
        checks: Checks::NONE,
    };

    #[inline]
    pub fn against_mover(position: &Position, attack_maps: &[AttackMap; 2]) -> Self {
        let unsafe_squares = UnsafeSquares::to(attack_maps, position.side_to_move());
        Self { unsafe_squares, checks: Checks::of_mover(position) }
    }
}

/// For each kind of piece of the mover, the squares from which it would attack a more valuable one.
#[inline(always)]
pub fn threatening_squares(position: &Position) -> [Bitboard; 6] {
    let them = !position.side_to_move();
    let occupied = position.occupied();
    let rooks = position.pieces(them, PieceKind::Rook);
    let queens = position.pieces(them, PieceKind::Queen);
    let minors =
        position.pieces(them, PieceKind::Knight) | position.pieces(them, PieceKind::Bishop);
    let reaching = |kind, targets: Bitboard| {
        let from = |target| attacks::of(them, kind, target, occupied);
        targets.into_iter().fold(Bitboard::EMPTY, |all, target| all | from(target))
    };
    [
        attacks::pawns(them, minors | rooks | queens),
        reaching(PieceKind::Knight, rooks | queens),
        reaching(PieceKind::Bishop, rooks | queens),
        reaching(PieceKind::Rook, queens),
        Bitboard::EMPTY,
        Bitboard::EMPTY,
    ]
}
