//! Why a command fails.

use std::error::Error;
use std::io;
use std::path::PathBuf;

use thiserror::Error;

use crate::board::notation::MoveError;
use crate::formats::files::describe;
use crate::formats::text::counted;

/// Any error that ends a command. `main` prints it on stderr.
pub type Failure = Box<dyn Error + Send + Sync>;

#[derive(Debug, Error)]
pub enum CliError {
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
    #[error("cannot write the log {}: {}", .0.display(), describe(.1))]
    Log(PathBuf, io::Error),
    #[error("cannot read {name}: {reason}")]
    Read { name: String, reason: Failure },
    #[error("cannot write {}: {}", .0.display(), describe(.1))]
    Write(PathBuf, io::Error),
    #[error("it is compressed; use {unpacker} {file} | engine {command} -")]
    Compressed { unpacker: &'static str, file: String, command: &'static str },
    #[error("no game in it is readable, so the output stays as it was")]
    NoReadableGame,
    #[error("{} damaged; what could not be read is kept as text", counted(*.0, "game is", "games are"))]
    DamagedGames(usize),
    #[error("it holds no game")]
    NoStoredGame,
    #[error("no game in it is readable")]
    NothingReadable,
    #[error("no game in it has one player called {0}")]
    NoSuchPlayer(String),
    #[error("your moves are read from there, so name a file")]
    StdinIsForAnswers,
    #[error("{} damaged; the {} has only what could be read", counted(*.0, "game is", "games are"), .1)]
    DamagedInCounts(usize, &'static str),
    #[error("cannot play {text} of --moves: {reason}")]
    MovesFlag { text: String, reason: MoveError },
    #[error("no book is written, since it would be empty: {}", match .used {
        0 => format!("no move in {} is of the player and colour", counted(*.read, "game", "games")),
        _ => "no move is in as many games as --min-games asks".to_owned(),
    })]
    EmptyBook { read: usize, used: usize },
    #[error("a book is not text; give -o a file, or redirect stdout")]
    BookOnTerminal,
    #[error("{} could not be read", counted(*.0, "line", "lines"))]
    UnreadableLines(usize),
    #[error("king-capture is for two people; the engine plays only the standard rules")]
    EngineWithKingCapture,
    #[error("the coach knows only the standard rules")]
    CoachWithKingCapture,
}

/// A flag's value is not valid. The text describes the values that are.
#[derive(Debug, Error)]
#[error("it takes {0}")]
pub struct FlagError(pub &'static str);
