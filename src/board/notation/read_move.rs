//! Finding the one move that a text means.

use super::intent::{Intent, Spelling};
use super::{MoveError, PieceLetters};
use crate::board::{Move, Position};

impl Position {
    /// Reads a legal move in coordinates or English SAN.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        self.parse_move_in(text, &PieceLetters::ENGLISH)
    }

    /// Reads a legal move in coordinates, or in SAN with these `letters`.
    pub fn parse_move_in(&self, text: &str, letters: &PieceLetters) -> Result<Move, MoveError> {
        self.parse_move_among(text, letters, &self.legal_moves())
    }

    /// Reads one of the `allowed` moves.
    pub fn parse_move_among(
        &self,
        text: &str,
        letters: &PieceLetters,
        allowed: &[Move],
    ) -> Result<Move, MoveError> {
        let spelling = Spelling::new(text);
        let foreign = |letter| MoveError::ForeignLetter { letter, known: letters.clone() };
        let dutch = spelling.as_dutch_knight().filter(|_| *letters == PieceLetters::ENGLISH);
        if dutch.is_some_and(|knight| !self.fitting(knight, allowed).is_empty()) {
            return Err(foreign('P'));
        }
        let mut refusal = None;
        for intent in spelling.intents(letters) {
            match self.resolve(intent, letters, allowed) {
                Ok(mv) => return Ok(mv),
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        let refusal = refusal.or_else(|| spelling.foreign_letter(letters).map(foreign));
        Err(refusal.unwrap_or(MoveError::Unreadable))
    }

    fn resolve(
        &self,
        intent: Intent,
        letters: &PieceLetters,
        allowed: &[Move],
    ) -> Result<Move, MoveError> {
        let fitting = self.fitting(intent, allowed);
        match *fitting {
            [] => Err(self.why_refused(intent)),
            [mv] => Ok(mv),
            [first, ..] if fitting.iter().all(|mv| mv.from() == first.from()) => {
                Err(MoveError::PromotionMissing)
            }
            _ => Err(MoveError::Ambiguous(
                fitting.iter().map(|&mv| letters.translate(&self.san_among(mv, allowed))).collect(),
            )),
        }
    }
}
