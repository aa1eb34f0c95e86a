//! A labelled position in 26 bytes.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use bytemuck::{Pod, Zeroable};

use crate::board::{Bitboard, Color, Kind, Piece, Placement, Position};

/// A position turned so that White is on move, and the teacher's score for that side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Sample {
    occupied: [u8; 8],
    /// One nibble for each occupied square, from a1 to h8, low nibble first.
    pieces: [u8; 16],
    centipawns: [u8; 2],
}

impl Sample {
    pub fn new(position: &Position, centipawns: i16) -> Self {
        let us = position.side_to_move();
        let occupied: Bitboard =
            position.occupied().into_iter().map(|square| square.relative_to(us)).collect();
        let standing = occupied.into_iter().filter_map(|at| position.piece_at(at.relative_to(us)));
        let mut pieces = [0; 16];
        for (slot, piece) in standing.enumerate() {
            let color = if piece.color() == us { Color::White } else { Color::Black };
            pieces[slot / 2] |= (Piece::new(color, piece.kind()) as u8) << (4 * (slot % 2));
        }
        Self { occupied: occupied.0.to_le_bytes(), pieces, centipawns: centipawns.to_le_bytes() }
    }

    pub fn centipawns(&self) -> i16 {
        i16::from_le_bytes(self.centipawns)
    }

    pub fn piece_count(&self) -> u32 {
        self.occupied().len()
    }

    /// A hash of the position alone.
    pub fn fingerprint(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one((self.occupied, self.pieces))
    }

    fn occupied(&self) -> Bitboard {
        Bitboard(u64::from_le_bytes(self.occupied))
    }

    /// The pieces, which stop early if the record is damaged.
    pub fn placements(&self) -> impl Iterator<Item = Placement> {
        let nibbles = u128::from_le_bytes(self.pieces);
        (0..32).zip(self.occupied()).map_while(move |(slot, square)| {
            let piece = *Piece::ALL.get((nibbles >> (4 * slot)) as usize & 15)?;
            let is_stranded = piece.kind() == Kind::Pawn && Bitboard::BACK_RANKS.has(square);
            (!is_stranded).then_some((piece, square))
        })
    }
}
