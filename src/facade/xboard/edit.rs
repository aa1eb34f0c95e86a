//! The `edit` mode of protocol version 1.

use crate::board::{
    Bitboard, Color, Piece, PieceKind, Position, Setup, SetupError, Square, Variant,
};

pub struct Editor {
    setup: Setup,
    color: Color,
}

impl Editor {
    pub fn new(setup: Setup) -> Self {
        Self { setup, color: Color::White }
    }

    /// Obeys `#`, `c`, `Pa4` or `xa4`. Returns false for anything else.
    pub fn obey(&mut self, line: &str) -> bool {
        match line {
            "#" => self.setup.mailbox.fill(None),
            "c" => self.color = !self.color,
            _ => {
                let mut letters = line.chars();
                let (letter, square) = (letters.next(), Square::parse(letters.as_str()));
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

    /// Kings and rooks on their home squares may castle.
    pub fn finish(mut self, variant: Variant) -> Result<Position, SetupError> {
        self.setup.castling_rooks = Bitboard::BACK_RANKS;
        Ok(self.setup.finish()?.restricted_to(variant))
    }
}
