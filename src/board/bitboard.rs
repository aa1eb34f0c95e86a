//! Sets of squares, one bit each.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use super::{Color, Square};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bitboard(pub u64);

impl Square {
    pub const fn bit(self) -> Bitboard {
        Bitboard(1 << self.index())
    }
}

impl Bitboard {
    pub const EMPTY: Self = Self(0);
    pub const FULL: Self = Self(u64::MAX);
    pub const LIGHT_SQUARES: Self = Self(0x55AA_55AA_55AA_55AA);
    pub const BACK_RANKS: Self = Self(Self::rank(0).0 | Self::rank(7).0);

    pub const fn file(file: u8) -> Self {
        Self(0x0101_0101_0101_0101 << file)
    }

    pub const fn rank(rank: u8) -> Self {
        Self(0xFF << (8 * rank))
    }

    /// The squares of the same colour as `square`.
    pub const fn colored_like(square: Square) -> Self {
        if Self::LIGHT_SQUARES.has(square) {
            Self::LIGHT_SQUARES
        } else {
            Self(!Self::LIGHT_SQUARES.0)
        }
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub const fn any(self) -> bool {
        self.0 != 0
    }

    pub const fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    pub const fn spans_both_colors(self) -> bool {
        self.0 & Self::LIGHT_SQUARES.0 != 0 && self.0 & !Self::LIGHT_SQUARES.0 != 0
    }

    pub const fn has(self, square: Square) -> bool {
        self.0 & square.bit().0 != 0
    }

    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub fn lowest(self) -> Option<Square> {
        self.any().then(|| Square::from_index(self.0.trailing_zeros() as usize))
    }

    pub fn highest(self) -> Option<Square> {
        self.0.checked_ilog2().map(|index| Square::from_index(index as usize))
    }

    /// Every square moved one rank towards the opponent of `color`.
    pub const fn forward(self, color: Color) -> Self {
        match color {
            Color::White => Self(self.0 << 8),
            Color::Black => Self(self.0 >> 8),
        }
    }

    /// The squares, and all those ahead of them as `color` sees it.
    pub fn fill_forward(self, color: Color) -> Self {
        let spread = |set: u64, shift: u32| match color {
            Color::White => set | set << shift,
            Color::Black => set | set >> shift,
        };
        Self([8, 16, 32].into_iter().fold(self.0, spread))
    }

    /// Every square moved one file towards the a-file.
    pub const fn west(self) -> Self {
        Self((self.0 & !Self::file(0).0) >> 1)
    }

    /// Every square moved one file towards the h-file.
    pub const fn east(self) -> Self {
        Self((self.0 & !Self::file(7).0) << 1)
    }

    /// The squares that are a king's step from any of these.
    pub fn neighbours(self) -> Self {
        let sideways = self.west() | self.east();
        let row = self | sideways;
        sideways | row.forward(Color::White) | row.forward(Color::Black)
    }
}

/// The squares of a set, lowest first.
pub struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    fn next(&mut self) -> Option<Square> {
        let Self(remaining) = self;
        let square = remaining.lowest()?;
        remaining.0 &= remaining.0 - 1;
        Some(square)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    fn into_iter(self) -> Squares {
        Squares(self)
    }
}

impl FromIterator<Square> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | square.bit())
    }
}

impl Not for Bitboard {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0)
    }
}

macro_rules! set_operator {
    ($operator:ident, $method:ident, $assigning:ident, $assign:ident) => {
        impl $operator for Bitboard {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $assigning for Bitboard {
            fn $assign(&mut self, other: Self) {
                self.0.$assign(other.0);
            }
        }
    };
}

set_operator!(BitAnd, bitand, BitAndAssign, bitand_assign);
set_operator!(BitOr, bitor, BitOrAssign, bitor_assign);
set_operator!(BitXor, bitxor, BitXorAssign, bitxor_assign);
