//! A game so far, and the ways in which it ends.

use std::collections::HashSet;
use std::fmt;

use super::{Bitboard, Color, Key, Move, PieceKind, Position};

/// Half-moves without a capture or pawn move that draw the game.
pub const FIFTY_MOVES: u32 = 100;
/// The most moves of each side that a client may play in one game. The rules allow under 9,000.
pub const MAX_GAME_MOVES: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Checkmate { winner: Color },
    Stalemate,
    InsufficientMaterial,
    FiftyMoves,
    Repetition,
}

impl Outcome {
    pub fn winner(self) -> Option<Color> {
        match self {
            Self::Checkmate { winner } => Some(winner),
            _ => None,
        }
    }

    /// Whether it is a draw only if a player claims it, so that play may also go on.
    pub fn needs_claim(self) -> bool {
        matches!(self, Self::FiftyMoves | Self::Repetition)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Checkmate { .. } => "checkmate",
            Self::Stalemate => "stalemate",
            Self::InsufficientMaterial => "insufficient material",
            Self::FiftyMoves => "fifty-move rule",
            Self::Repetition => "threefold repetition",
        })
    }
}

/// A finished game's result, as PGN and XBoard write it.
pub fn result_text(winner: Option<Color>) -> &'static str {
    match winner {
        Some(Color::White) => "1-0",
        Some(Color::Black) => "0-1",
        None => "1/2-1/2",
    }
}

impl Position {
    /// Bare kings, a lone knight, or bishops that all stand on one colour.
    pub fn has_insufficient_material(&self) -> bool {
        let others = self.occupied() ^ self.of_kind(PieceKind::King);
        let knights = self.of_kind(PieceKind::Knight);
        let bishops = self.of_kind(PieceKind::Bishop);
        let light = bishops & Bitboard::LIGHT_SQUARES;
        (others == knights && !knights.has_several())
            || (others == bishops && (light == bishops || light.is_empty()))
    }

    pub fn is_checkmate(&self) -> bool {
        self.in_check() && !self.has_legal_move()
    }

    /// How the game ends here, leaving repetition aside. Mate outranks every draw.
    pub fn outcome(&self) -> Option<Outcome> {
        if !self.has_legal_move() {
            let mate = Outcome::Checkmate { winner: !self.side_to_move };
            Some(if self.in_check() { mate } else { Outcome::Stalemate })
        } else if self.has_insufficient_material() {
            Some(Outcome::InsufficientMaterial)
        } else {
            (self.halfmove_clock >= FIFTY_MOVES).then_some(Outcome::FiftyMoves)
        }
    }
}

/// A starting position and the moves played from it.
#[derive(Clone, Debug, Default)]
pub struct GameRecord {
    /// Each earlier position with the move that was played in it.
    past: Vec<(Position, Move)>,
    current: Position,
}

impl GameRecord {
    pub fn new(start: Position) -> Self {
        Self { past: Vec::new(), current: start }
    }

    pub fn position(&self) -> &Position {
        &self.current
    }

    pub fn start(&self) -> &Position {
        self.past.first().map_or(&self.current, |(position, _)| position)
    }

    /// Each move with the position in which it was played.
    pub fn history(&self) -> &[(Position, Move)] {
        &self.past
    }

    pub fn plies(&self) -> usize {
        self.past.len()
    }

    /// Whether the game has reached `MAX_GAME_MOVES`.
    pub fn is_full(&self) -> bool {
        self.plies() >= 2 * MAX_GAME_MOVES
    }

    pub fn play(&mut self, mv: Move) {
        self.advance(mv, self.current.after(mv));
    }

    pub(super) fn advance(&mut self, mv: Move, next: Position) {
        let previous = std::mem::replace(&mut self.current, next);
        self.past.push((previous, mv));
    }

    pub fn undo(&mut self) -> Option<Move> {
        let (position, mv) = self.past.pop()?;
        self.current = position;
        Some(mv)
    }

    /// The keys of the earlier positions that could still recur, oldest first.
    pub fn repeatable_keys(&self) -> impl Iterator<Item = Key> {
        let first = self.past.len().saturating_sub(self.current.halfmove_clock as usize);
        self.past[first..].iter().map(|(position, _)| position.key)
    }

    /// How often the current position has stood on the board, this time included.
    pub fn occurrences(&self) -> usize {
        1 + self.repeatable_keys().filter(|&key| key == self.current.key).count()
    }

    /// Whether any position has stood twice since the last capture or pawn move.
    pub fn has_repeated(&self) -> bool {
        let mut seen = HashSet::from([self.current.key]);
        self.repeatable_keys().any(|key| !seen.insert(key))
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.current.outcome().or_else(|| (self.occurrences() >= 3).then_some(Outcome::Repetition))
    }

    /// Whether `mv` captures the piece that has just captured.
    pub fn is_recapture(&self, mv: Move) -> bool {
        let last = self.history().last();
        last.is_some_and(|(position, last)| {
            position.captured(*last).is_some() && last.to() == mv.to()
        })
    }
}
