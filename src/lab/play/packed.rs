//! A position in 24 bytes, as the trainer reads it and as files of labelled games hold it.

use bytemuck::{Pod, Zeroable};

use crate::board::{Bitboard, Color, Piece, Position, Setup};

const PIECE_BITS: usize = 4;
const PIECE_MASK: usize = (1 << PIECE_BITS) - 1;

/// The pieces of a position, turned so that White is on move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct PackedPosition {
    occupied: [u8; 8],
    /// One nibble for each occupied square, from a1 to h8, low nibble first.
    pieces: [u8; 16],
}

impl PackedPosition {
    pub fn new(position: &Position) -> Self {
        let us = position.side_to_move();
        let occupied: Bitboard =
            position.occupied().into_iter().map(|square| square.relative_to(us)).collect();
        let standing = occupied.into_iter().filter_map(|at| position.piece_at(at.relative_to(us)));
        let mut pieces = 0;
        for (slot, piece) in standing.enumerate() {
            let color = if piece.color() == us { Color::White } else { Color::Black };
            pieces |= (Piece::new(color, piece.kind()) as u128) << (PIECE_BITS * slot);
        }
        Self { occupied: occupied.0.to_le_bytes(), pieces: pieces.to_le_bytes() }
    }

    /// `None` if the bytes are no legal position.
    pub fn unpack(&self) -> Option<Position> {
        let pieces = u128::from_le_bytes(self.pieces);
        let occupied = Bitboard(u64::from_le_bytes(self.occupied));
        let mut setup = Setup::empty(Color::White);
        for (slot, square) in occupied.into_iter().enumerate() {
            let code = pieces.checked_shr((PIECE_BITS * slot) as u32)? as usize & PIECE_MASK;
            setup.mailbox[square.index()] = Some(*Piece::ALL.get(code)?);
        }
        setup.finish().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_comes_back_with_white_on_move_and_without_its_rights() {
        let position = Position::from_fen("r3k3/1p6/8/8/8/5N2/8/4K2Q b q - 3 20").unwrap();
        let unpacked = PackedPosition::new(&position).unpack().unwrap();
        assert_eq!(unpacked.fen(), "4k2q/8/5n2/8/8/8/1P6/R3K3 w - - 0 1");
    }

    #[test]
    fn too_many_pieces_unknown_pieces_and_missing_kings_are_no_position() {
        let sound = PackedPosition::new(&Position::default());
        assert!(sound.unpack().is_some());
        assert!(PackedPosition { occupied: [0xFF; 8], ..sound }.unpack().is_none());
        assert!(PackedPosition { pieces: [0xFF; 16], ..sound }.unpack().is_none());
        assert!(PackedPosition::zeroed().unpack().is_none());
    }
}
