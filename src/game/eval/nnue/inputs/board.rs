//! What the network remembers of a position, so that it can compare another with it.

use super::threats::ThreatSets;
use crate::board::{Bitboard, Color, Piece, PieceKind, PlacedPiece, Position, Square};

/// A position's pieces and threats. The planes come first, so that comparing two boards reads one
/// cache line of each.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct InputBoard {
    /// The black pieces, and the three bits of each piece's kind counted from 1 (a quad-bitboard).
    planes: [Bitboard; 4],
    /// The piece on each square. The entries of empty squares are meaningless.
    mailbox: [Piece; Square::COUNT],
    pub threats: ThreatSets,
}

impl InputBoard {
    pub const EMPTY: Self = Self {
        mailbox: [Piece::BlackKing; Square::COUNT],
        planes: [Bitboard::EMPTY; 4],
        threats: ThreatSets::NONE,
    };

    #[inline(always)]
    pub fn new(position: &Position) -> Self {
        let [pawns, knights, bishops, rooks, queens, kings] =
            PieceKind::ALL.map(|kind| position.of_kind(kind));
        let planes = [
            position.of_color(Color::Black),
            pawns | bishops | queens,
            knights | bishops | kings,
            rooks | queens | kings,
        ];
        let mailbox = position.mailbox().map(|piece| piece.unwrap_or(Piece::BlackKing));
        Self { mailbox, planes, threats: ThreatSets::of(position) }
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.planes[1] | self.planes[2] | self.planes[3]
    }

    #[inline(always)]
    pub fn of_color(&self, color: Color) -> Bitboard {
        match color {
            Color::White => self.occupied() ^ self.planes[0],
            Color::Black => self.planes[0],
        }
    }

    #[inline(always)]
    pub fn of_kind(&self, kind: PieceKind) -> Bitboard {
        let matching = |bit: usize| match (kind.index() + 1) >> bit & 1 {
            0 => !self.planes[1 + bit],
            _ => self.planes[1 + bit],
        };
        matching(0) & matching(1) & matching(2)
    }

    /// The squares that hold something else in `other`.
    #[inline(always)]
    pub fn differences(&self, other: &Self) -> Bitboard {
        (0..4).fold(Bitboard::EMPTY, |all, at| all | self.planes[at] ^ other.planes[at])
    }

    /// The piece on an occupied `square`.
    #[inline(always)]
    pub fn placement(&self, square: Square) -> PlacedPiece {
        (self.mailbox[square.index()], square)
    }
}
