//! The reasons in `Error (reason): command` replies. XBoard acts on some words in them, such as
//! `llegal`, `analyze`, `board`, `name` and `depth`, so none has those.

use thiserror::Error;

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum CommandError {
    #[error("unknown command")]
    Unknown,
    #[error("too few parameters")]
    TooFewParameters,
    #[error("expected {0}")]
    Expected(&'static str),
    #[error("unsupported variant")]
    UnsupportedVariant,
    #[error("there is no valid position")]
    NoPosition,
    #[error("no such move")]
    NoSuchMove,
    #[error("no move to take back")]
    NothingToTakeBack,
    #[error("the game is too long")]
    GameTooLong,
}
