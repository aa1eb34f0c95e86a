//! The squares that each side holds and attacks, which the network and the search both look at.

use multiversion::multiversion;

use super::{Bitboard, Color, PieceKind, Position, Square, attacks};

/// Where one side's pieces stand, and which squares they attack.
#[derive(Clone, Copy)]
pub struct AttackMap {
    /// The pieces, indexed by kind.
    pub pieces: [Bitboard; 6],
    pub occupied: Bitboard,
    /// The attacked squares, indexed by the attacker's kind.
    pub attacks: [Bitboard; 6],
    pub attacked: Bitboard,
    pub attacked_twice: Bitboard,
    /// The squares ahead of the pawns.
    pub front_spans: Bitboard,
    pub pawn_files: Bitboard,
}

impl Position {
    /// The attack maps of White and Black, in that order.
    #[inline(always)]
    pub fn attack_maps(&self) -> [AttackMap; 2] {
        compute_attack_maps(self)
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn compute_attack_maps(position: &Position) -> [AttackMap; 2] {
    AttackMap::both([position.maps[0].by_kind, position.maps[1].by_kind])
}

impl AttackMap {
    /// The map of a side without pieces.
    pub const NONE: Self = {
        let none = Bitboard::EMPTY;
        Self {
            pieces: [none; 6],
            occupied: none,
            attacks: [none; 6],
            attacked: none,
            attacked_twice: none,
            front_spans: none,
            pawn_files: none,
        }
    };

    /// Builds White's and Black's maps from their pieces, which are indexed by kind.
    #[inline(always)]
    pub fn both([white, black]: [[Bitboard; 6]; 2]) -> [Self; 2] {
        let all_pieces = union(white) | union(black);
        [Self::of(Color::White, white, all_pieces), Self::of(Color::Black, black, all_pieces)]
    }

    #[inline(always)]
    fn of(us: Color, pieces: [Bitboard; 6], all_pieces: Bitboard) -> Self {
        let mut side = Self { pieces, occupied: union(pieces), ..Self::NONE };
        let pawns = side.pieces[PieceKind::Pawn.index()];
        side.front_spans = pawns.forward(us).fill_forward(us);
        side.pawn_files = side.front_spans.fill_forward(!us);
        side.add_attacks(PieceKind::Pawn, attacks::pawns(us, pawns));
        side.add_attacks(PieceKind::King, attacks::king(side.king()));
        macro_rules! attack_with {
            ($($kind:ident),*) => {$(
                for from in side.pieces[PieceKind::$kind.index()] {
                    side.add_attacks(PieceKind::$kind, attacks::of(us, PieceKind::$kind, from, all_pieces));
                }
            )*};
        }
        attack_with!(Knight, Bishop, Rook, Queen);
        side
    }

    #[inline(always)]
    fn add_attacks(&mut self, kind: PieceKind, attacks: Bitboard) {
        self.attacks[kind.index()] |= attacks;
        self.attacked_twice |= self.attacked & attacks;
        self.attacked |= attacks;
    }

    /// The king's square, or a1 if there is none.
    #[inline(always)]
    pub fn king(&self) -> Square {
        Square::from_index(self.pieces[PieceKind::King.index()].0.trailing_zeros() as usize)
    }

    #[inline(always)]
    pub fn passed_pawns(&self, other: &Self) -> Bitboard {
        let spans = other.front_spans;
        self.pieces[PieceKind::Pawn.index()] & !(spans | spans.west() | spans.east())
    }
}

#[inline(always)]
fn union(sets: [Bitboard; 6]) -> Bitboard {
    sets.into_iter().fold(Bitboard::EMPTY, |all, set| all | set)
}
