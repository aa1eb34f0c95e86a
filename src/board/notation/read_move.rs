//! Finding the one move that a text means.

use super::pattern::{MovePattern, NormalisedMove};
use super::{MoveError, PieceLetters};
use crate::board::{Move, Position};

impl Position {
    /// Reads a legal move in coordinates or English SAN.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        self.parse_move_in(text, &PieceLetters::ENGLISH)
    }

    /// Reads a legal move in coordinates, or in SAN with these `letters`.
    pub fn parse_move_in(&self, text: &str, letters: &PieceLetters) -> Result<Move, MoveError> {
        let normalised = NormalisedMove::new(text);
        let patterns = normalised.patterns(letters);
        let likeliest = patterns.first().filter(|_| normalised.as_dutch_knight().is_none());
        match likeliest.and_then(|&pattern| self.only_plain_match(pattern)) {
            Some(mv) => Ok(mv),
            None => self.parse_move_among(text, letters, &self.legal_moves()),
        }
    }

    /// Reads one of the `allowed` moves.
    pub fn parse_move_among(
        &self,
        text: &str,
        letters: &PieceLetters,
        allowed: &[Move],
    ) -> Result<Move, MoveError> {
        let normalised = NormalisedMove::new(text);
        let foreign = |letter| MoveError::ForeignLetter { letter, known: letters.clone() };
        let dutch = normalised.as_dutch_knight().filter(|_| *letters == PieceLetters::ENGLISH);
        if dutch.is_some_and(|knight| !self.matching_moves(knight, allowed).is_empty()) {
            return Err(foreign('P'));
        }
        // The likeliest meaning comes first, so its error is the one to report.
        let mut first_error = None;
        for pattern in normalised.patterns(letters) {
            match self.resolve(pattern, letters, allowed) {
                Ok(mv) => return Ok(mv),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        let first_error = first_error.or_else(|| normalised.foreign_letter(letters).map(foreign));
        Err(first_error.unwrap_or(MoveError::Unreadable))
    }

    /// The only `allowed` move that matches the `pattern`.
    fn resolve(
        &self,
        pattern: MovePattern,
        letters: &PieceLetters,
        allowed: &[Move],
    ) -> Result<Move, MoveError> {
        let matches = self.matching_moves(pattern, allowed);
        match *matches {
            [] => Err(self.why_illegal(pattern)),
            [mv] => Ok(mv),
            [first, ..] if matches.iter().all(|mv| mv.from() == first.from()) => {
                Err(MoveError::PromotionMissing)
            }
            _ => Err(MoveError::Ambiguous(
                matches.iter().map(|&mv| letters.translate(&self.san_among(mv, allowed))).collect(),
            )),
        }
    }
}
