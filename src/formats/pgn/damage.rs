//! What can be wrong with a game or a file, and the limits on their size.

use thiserror::Error;

use crate::board::Color;
use crate::board::notation::{FenError, MoveError};
use crate::formats::text::LineError;

/// A longer game or line cannot even be copied to the output, so the reading of the file ends
/// there.
pub const MAX_GAME_BYTES: usize = 16 << 20;
/// The limit for one tag or comment.
pub const MAX_TEXT_BYTES: usize = 1 << 20;
pub const MAX_WORD_BYTES: usize = 255;
pub const MAX_TOKENS: usize = 500_000;
pub const MAX_NESTING: usize = 100;
/// More than the longest game that the fifty-move rule allows.
pub const MAX_PLIES: usize = 12_000;

/// Why the reading of a file ends.
#[derive(Debug, Error)]
pub enum ReadError {
    #[error(transparent)]
    Line(#[from] LineError),
    #[error("the game at line {0} is longer than {MAX_GAME_BYTES} bytes")]
    GameTooLong(u64),
    #[error("it is empty")]
    Empty,
    #[error("it holds text, but no game")]
    NoGame,
}

/// A place in a game that cannot be read.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("line {line}: {cause}")]
pub struct Damage {
    pub line: u64,
    pub cause: DamageKind,
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum DamageKind {
    #[error("move {text}: {reason}{}", reason.advice())]
    Move { text: String, reason: MoveError },
    #[error("move {0}--: a null move leaves the king in check")]
    NullMoveInCheck(String),
    #[error("move {text} is numbered for {}, but it is {mover}'s turn", !*mover)]
    WrongSide { text: String, mover: Color },
    #[error("a variation follows no move")]
    VariationWithoutMove,
    #[error("a variation is not closed")]
    OpenVariation,
    #[error("a ) closes no variation")]
    StrayClose,
    #[error("a comment is not closed")]
    OpenComment,
    #[error("a tag is not of the form [Name \"value\"]")]
    BadTag,
    #[error("the FEN tag: {0}")]
    Fen(FenError),
    #[error("the variant {0} is not supported")]
    Variant(String),
    #[error("a {what} is longer than {limit} bytes")]
    TooLong { what: &'static str, limit: usize },
    #[error("variations are nested more than {MAX_NESTING} deep")]
    TooDeep,
    #[error("the game has more than {MAX_TOKENS} tokens")]
    TooManyTokens,
    #[error("the game is longer than {MAX_PLIES} half-moves")]
    TooManyPlies,
}

/// A result that cannot be right. It is left as it is, since only the user knows better.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("the Result tag says {tag}, but the moves end in {ending}")]
pub struct ResultMismatch {
    pub tag: String,
    pub ending: String,
}

impl Damage {
    pub fn is_foreign_letter(&self) -> bool {
        matches!(self.cause, DamageKind::Move { reason: MoveError::ForeignLetter { .. }, .. })
    }
}

impl DamageKind {
    pub fn at(self, line: u64) -> Damage {
        Damage { line, cause: self }
    }
}
