//! The attacked squares that move ordering and pruning look at.

use super::checks::Checks;
use crate::board::{AttackMap, Bitboard, Color, PieceKind, Position, attacks};

/// The squares on which one side's pieces are not safe.
pub struct Dangers {
    /// Every square that the other side attacks.
    pub all: Bitboard,
    /// For each kind of piece, the squares that a cheaper one attacks.
    pub by_cheaper: [Bitboard; 6],
    /// The side's officers which are attacked by a cheaper piece, or attacked and unguarded.
    pub victims: Bitboard,
}

impl Dangers {
    #[inline(always)]
    fn to(attack_maps: &[AttackMap; 2], color: Color) -> Self {
        let (ours, theirs) = (&attack_maps[color.index()], &attack_maps[(!color).index()]);
        let [pawns, knights, bishops, rooks, ..] = theirs.attacks;
        let (minors, none) = (pawns | knights | bishops, Bitboard::EMPTY);
        let by_cheaper = [none, pawns, pawns, minors, minors | rooks, none];
        let victims = PieceKind::PROMOTIONS.into_iter().fold(none, |all, kind| {
            let unsafe_squares = by_cheaper[kind.index()] | theirs.attacked & !ours.attacked;
            all | ours.pieces[kind.index()] & unsafe_squares
        });
        Self { all: theirs.attacked, by_cheaper, victims }
    }
}

/// Whether an officer of `color` would be lost if the other side were to move.
pub fn has_threatened_piece(attack_maps: &[AttackMap; 2], color: Color) -> bool {
    Dangers::to(attack_maps, color).victims.any()
}

/// What the side to move has to fear, and how it could give check.
pub struct Threats {
    pub dangers: Dangers,
    pub checks: Checks,
}

impl Threats {
    /// For nodes where working them out would cost more than it gains.
    pub const UNKNOWN: Self = Self {
        dangers: Dangers {
            all: Bitboard::EMPTY,
            by_cheaper: [Bitboard::EMPTY; 6],
            victims: Bitboard::EMPTY,
        },
        checks: Checks::NONE,
    };

    #[inline]
    pub fn against_mover(position: &Position, attack_maps: &[AttackMap; 2]) -> Self {
        let dangers = Dangers::to(attack_maps, position.side_to_move());
        Self { dangers, checks: Checks::of_mover(position) }
    }
}

/// For each kind of the mover's pieces, the squares from which it would attack a dearer piece.
#[inline(always)]
pub fn harassing_squares(position: &Position) -> [Bitboard; 6] {
    let (them, occupied) = (!position.side_to_move(), position.occupied());
    let (rooks, queens) =
        (position.pieces(them, PieceKind::Rook), position.pieces(them, PieceKind::Queen));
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
