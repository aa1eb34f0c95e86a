//! The simple count of material that `status` shows.

use crate::board::{Bitboard, Color, PieceKind, Position};

const POINTS: [f32; 6] = [1.0, 2.5, 3.0, 5.0, 9.0, 0.0];
const DOUBLED_PAWN: f32 = 0.5;

pub fn material_points(position: &Position, color: Color) -> f32 {
    let pawns = position.pieces(color, PieceKind::Pawn);
    let own = position.placements().filter(|(piece, _)| piece.color() == color);
    own.fold(0.0, |total, (piece, square)| {
        let is_doubled = pawns.has(square) && (pawns & Bitboard::file(square.file())).has_several();
        total + if is_doubled { DOUBLED_PAWN } else { POINTS[piece.kind().index()] }
    })
}
