//! What can go wrong with the database.

use std::io;
use std::path::PathBuf;

use rusqlite::ErrorCode;
use thiserror::Error;

use crate::formats::files;

#[derive(Debug, Error)]
#[error("cannot use the database {path}: {kind}")]
pub struct StoreError {
    pub path: PathBuf,
    pub kind: StoreErrorKind,
}

#[derive(Debug, Error)]
pub enum StoreErrorKind {
    #[error("it is damaged ({0})")]
    Damaged(rusqlite::Error),
    #[error("it is damaged (it is not an SQLite file)")]
    NotSqlite,
    #[error("it is damaged (game {game} has an impossible {what})")]
    Impossible { game: i64, what: &'static str },
    #[error("it is damaged (exercise {0} is impossible)")]
    ImpossibleCard(i64),
    #[error("it is locked by another program")]
    Locked,
    #[error("it is read-only")]
    ReadOnly,
    #[error("it has schema version {0}, which needs a newer Rocada")]
    Newer(i32),
    #[error("it belongs to another program")]
    Foreign,
    #[error("it is not a file")]
    NotAFile,
    #[error("it has no game {0}")]
    NoSuchGame(i64),
    #[error("another terminal has changed the game")]
    ChangedElsewhere,
    #[error("{}", files::describe(.0))]
    Io(#[from] io::Error),
    #[error(transparent)]
    Other(rusqlite::Error),
}

impl From<rusqlite::Error> for StoreErrorKind {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Locked,
            Some(ErrorCode::ReadOnly) => Self::ReadOnly,
            // Our statements are fixed, so one that does not fit the file shows damage too.
            None
            | Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown) => {
                Self::Damaged(error)
            }
            Some(_) => Self::Other(error),
        }
    }
}

#[derive(Debug, Error)]
#[error("there is no home folder: name a database with --db")]
pub struct NoHome;
