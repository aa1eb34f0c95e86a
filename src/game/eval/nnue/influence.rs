//! The squares that each side holds and attacks, from which the relations and the tallies follow.

use crate::board::{Bitboard, Color, Kind, Piece, Square, attacks};

/// For each piece, the squares on which such a one stands.
pub type Maps = [Bitboard; Piece::COUNT];

/// The square of a side's king, or a1 if it has none, as on an empty board or in a damaged sample.
#[inline(always)]
pub fn king_square(kings: Bitboard) -> Square {
    Square::from_index(kings.0.trailing_zeros() as usize % Square::COUNT)
}

/// One side's.
#[derive(Clone, Copy, Default)]
pub struct Influence {
    /// By kind.
    pub pieces: [Bitboard; 6],
    pub occupied: Bitboard,
    /// By kind.
    pub attacks: [Bitboard; 6],
    pub attacked: Bitboard,
    pub attacked_twice: Bitboard,
    /// The squares ahead of the pawns.
    pub front_spans: Bitboard,
    pub pawn_files: Bitboard,
}

impl Influence {
    /// White's and Black's.
    #[inline(always)]
    pub fn both(maps: &Maps) -> [Self; 2] {
        let everything = maps.iter().fold(Bitboard::EMPTY, |all, &map| all | map);
        [Self::of(Color::White, maps, everything), Self::of(Color::Black, maps, everything)]
    }

    #[inline(always)]
    fn of(us: Color, maps: &Maps, everything: Bitboard) -> Self {
        let mut side = Self::default();
        for kind in 0..6 {
            side.pieces[kind] = maps[2 * kind + us.index()];
            side.occupied |= side.pieces[kind];
        }
        let pawns = side.pieces[Kind::Pawn.index()];
        side.front_spans = pawns.forward(us).fill_forward(us);
        side.pawn_files = side.front_spans.fill_forward(!us);
        side.note(Kind::Pawn, attacks::pawns(us, pawns));
        side.note(Kind::King, attacks::king(side.king()));
        macro_rules! attack_with {
            ($($kind:ident),*) => {$(
                for from in side.pieces[Kind::$kind.index()] {
                    side.note(Kind::$kind, attacks::of(us, Kind::$kind, from, everything));
                }
            )*};
        }
        attack_with!(Knight, Bishop, Rook, Queen);
        side
    }

    #[inline(always)]
    fn note(&mut self, kind: Kind, attacks: Bitboard) {
        self.attacks[kind.index()] |= attacks;
        self.attacked_twice |= self.attacked & attacks;
        self.attacked |= attacks;
    }

    #[inline(always)]
    pub fn king(&self) -> Square {
        king_square(self.pieces[Kind::King.index()])
    }

    #[inline(always)]
    pub fn passed_pawns(&self, other: &Self) -> Bitboard {
        let spans = other.front_spans;
        self.pieces[Kind::Pawn.index()] & !(spans | spans.west() | spans.east())
    }
}
