//! A position as a small text diagram.

use crate::board::{Piece, Position, Square};

impl Position {
    /// Draws eight ranks in the piece letters of FEN, and a ninth line that names the files.
    pub fn diagram(&self) -> String {
        let mut text = String::new();
        for rank in (0..8).rev() {
            text.push(Square::new(0, rank).rank_digit());
            for file in 0..8 {
                let piece = self.piece_at(Square::new(file, rank));
                text.push(' ');
                text.push(piece.map_or('.', Piece::letter));
            }
            text.push('\n');
        }
        text + "  a b c d e f g h\n"
    }
}
