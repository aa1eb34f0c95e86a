//! The attacked squares that move ordering and pruning look at.

use arrayvec::ArrayVec;

use crate::board::{Bitboard, Color, Kind, Move, Position, Square, attacks};

/// The squares on which one side's pieces are not safe.
pub struct Dangers {
    /// Every square that the other side attacks.
    pub all: Bitboard,
    /// For each kind of piece, the squares that a cheaper one attacks.
    pub by_cheaper: [Bitboard; 6],
}

impl Dangers {
    #[inline(always)]
    pub fn to(position: &Position, color: Color) -> Self {
        let by = |kind| position.attacks_by(!color, kind);
        let pawns = by(Kind::Pawn);
        let minors = pawns | by(Kind::Knight) | by(Kind::Bishop);
        let rooks = minors | by(Kind::Rook);
        let none = Bitboard::EMPTY;
        Self {
            all: rooks | by(Kind::Queen) | by(Kind::King),
            by_cheaper: [none, pawns, pawns, minors, rooks, none],
        }
    }

    /// That side's officers which are attacked by a cheaper piece, or attacked and unguarded.
    #[inline(always)]
    pub fn victims(&self, position: &Position, color: Color) -> Bitboard {
        let (mut attacked, mut victims) = (Bitboard::EMPTY, Bitboard::EMPTY);
        for kind in Kind::PROMOTIONS {
            attacked |= position.pieces(color, kind) & self.all;
            victims |= position.pieces(color, kind) & self.by_cheaper[kind.index()];
        }
        let is_unguarded = |&square: &Square| !position.is_attacked_by(color, square);
        victims | (attacked & !victims).into_iter().filter(is_unguarded).collect()
    }
}

/// Whether an officer of `color` would be lost if the other side were to move.
pub fn has_endangered_officer(position: &Position, color: Color) -> bool {
    Dangers::to(position, color).victims(position, color).any()
}

/// What the side to move has to fear, and how it could give check.
pub struct Threats {
    pub dangers: Dangers,
    /// For each kind, the squares from which it would check the waiting king.
    checking: [Bitboard; 6],
    /// The mover's pieces that alone shield the waiting king from one of the mover's sliders.
    discoverers: Bitboard,
}

impl Threats {
    /// For nodes where working them out would cost more than it gains.
    pub const UNKNOWN: Self = Self {
        dangers: Dangers { all: Bitboard::EMPTY, by_cheaper: [Bitboard::EMPTY; 6] },
        checking: [Bitboard::EMPTY; 6],
        discoverers: Bitboard::EMPTY,
    };

    #[inline]
    pub fn against_mover(position: &Position) -> Self {
        Self {
            dangers: Dangers::to(position, position.side_to_move()),
            checking: checking_squares(position),
            discoverers: discoverers(position),
        }
    }

    /// Whether a plain move gives check.
    #[inline(always)]
    pub fn is_checking(&self, position: &Position, mv: Move) -> bool {
        let leaves_line =
            || !attacks::through(position.king(!position.side_to_move()), mv.from()).has(mv.to());
        self.checking[position.mover(mv).kind().index()].has(mv.to())
            | (self.discoverers.has(mv.from()) && leaves_line())
    }
}

#[inline(always)]
fn discoverers(position: &Position) -> Bitboard {
    let us = position.side_to_move();
    let king = position.king(!us);
    let shields = |slider| attacks::between(king, slider) & position.occupied();
    let lone =
        position.aligned_sliders(us, king).into_iter().map(shields).filter(|it| !it.several());
    lone.fold(Bitboard::EMPTY, |all, shield| all | shield) & position.of_color(us)
}

/// For each kind of the mover's pieces, the squares from which it would attack a dearer piece.
#[inline(always)]
pub fn harassing_squares(position: &Position) -> [Bitboard; 6] {
    let (them, occupied) = (!position.side_to_move(), position.occupied());
    let (rooks, queens) = (position.pieces(them, Kind::Rook), position.pieces(them, Kind::Queen));
    let minors = position.pieces(them, Kind::Knight) | position.pieces(them, Kind::Bishop);
    let reaching = |kind, targets: Bitboard| {
        let from = |target| attacks::of(them, kind, target, occupied);
        targets.into_iter().fold(Bitboard::EMPTY, |all, target| all | from(target))
    };
    [
        attacks::pawns(them, minors | rooks | queens),
        reaching(Kind::Knight, rooks | queens),
        reaching(Kind::Bishop, rooks | queens),
        reaching(Kind::Rook, queens),
        Bitboard::EMPTY,
        Bitboard::EMPTY,
    ]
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
                if !checks.is_full() && position.see_at_least(mv, 0) && position.is_legal(mv) {
                    checks.push(mv);
                }
            }
        }
    }
    checks
}
