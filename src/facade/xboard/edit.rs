//! The `edit` mode of protocol version 1.

use crate::board::{
    Bitboard, Color, Piece, PieceKind, Position, Setup, SetupError, Square, Variant,
};

/// The position that is being edited, and the colour of the pieces that are placed next.
pub struct Editor {
    setup: Setup,
    color: Color,
}

impl Editor {
    pub fn new(setup: Setup) -> Self {
        Self { setup, color: Color::White }
    }

    /// Runs one command: `#` clears the board, `c` changes the colour, `Pa4` places a piece, and
    /// `xa4` empties a square. Returns false for anything else.
    pub fn run_command(&mut self, line: &str) -> bool {
        match line {
            "#" => self.setup.mailbox.fill(None),
            "c" => self.color = !self.color,
            _ => {
                let mut letters = line.chars();
                let letter = letters.next();
                let square = Square::parse(letters.as_str());
                let piece = letter
                    .and_then(PieceKind::from_letter)
                    .map(|kind| Piece::new(self.color, kind));
                match square {
                    Some(square) if piece.is_some() || letter == Some('x') => {
                        self.setup.mailbox[square.index()] = piece;
                    }
                    _ => return false,
                }
            }
        }
        true
    }

    /// Checks the position. Kings and rooks on their home squares get castling rights.
    pub fn finish(mut self, variant: Variant) -> Result<Position, SetupError> {
        self.setup.castling_rooks = Bitboard::BACK_RANKS;
        Ok(self.setup.finish()?.restricted_to(variant))
    }
}
