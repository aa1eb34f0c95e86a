//! Moves, packed in 16 bits.

use std::fmt;
use std::num::NonZeroU16;

use arrayvec::ArrayVec;

use super::{PieceKind, Square};

/// No position that we accept has more moves: fifteen queens with 27 each, and ten for the king.
pub const MAX_MOVES: usize = 15 * 27 + 10;

pub type MoveList = ArrayVec<Move, MAX_MOVES>;

const CASTLING: u16 = 1;
const EN_PASSANT: u16 = 2;
/// A promotion's tag is this plus the index of the new piece's kind.
const PROMOTION: u16 = 3;

/// Origin, target and a tag. Castling is stored as "king takes rook", which also covers Chess960.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

impl Move {
    /// Always set, so that `Option<Move>` needs no extra space.
    const PRESENT: NonZeroU16 = NonZeroU16::new(1 << 15).unwrap();

    fn tagged(from: Square, to: Square, tag: u16) -> Self {
        Self(Self::PRESENT | (from.index() as u16 | (to.index() as u16) << 6 | tag << 12))
    }

    pub fn new(from: Square, to: Square) -> Self {
        Self::tagged(from, to, 0)
    }

    pub fn castling(king: Square, rook: Square) -> Self {
        Self::tagged(king, rook, CASTLING)
    }

    pub fn en_passant(from: Square, to: Square) -> Self {
        Self::tagged(from, to, EN_PASSANT)
    }

    pub fn promoting(from: Square, to: Square, kind: PieceKind) -> Self {
        debug_assert!(PieceKind::PROMOTIONS.contains(&kind));
        Self::tagged(from, to, PROMOTION + kind as u16)
    }

    /// The result may not be a possible move at all, so check it with `Position::is_legal`.
    pub fn from_bits(bits: u16) -> Option<Self> {
        (bits & Self::PRESENT.get() != 0).then_some(Self(Self::PRESENT | bits))
    }

    pub fn bits(self) -> u16 {
        self.0.get()
    }

    pub fn from(self) -> Square {
        Square::from_index(usize::from(self.bits()))
    }

    /// For castling this is the rook's square.
    pub fn to(self) -> Square {
        Square::from_index(usize::from(self.bits() >> 6))
    }

    fn tag(self) -> u16 {
        self.bits() >> 12 & 7
    }

    pub fn is_castling(self) -> bool {
        self.tag() == CASTLING
    }

    pub fn is_en_passant(self) -> bool {
        self.tag() == EN_PASSANT
    }

    /// Neither castling, en passant nor a promotion.
    pub fn is_plain(self) -> bool {
        self.tag() == 0
    }

    pub fn promotion(self) -> Option<PieceKind> {
        (self.tag() > PROMOTION).then(|| PieceKind::ALL[usize::from(self.tag() - PROMOTION)])
    }
}

/// Coordinates, with castling as "king takes rook".
impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.from(), self.to())?;
        if let Some(kind) = self.promotion() {
            write!(f, "{}", kind.letter().to_ascii_lowercase())?;
        }
        Ok(())
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
