//! Why a terminal session ends early.

use std::io;
use std::path::PathBuf;

use thiserror::Error;

use super::store::StoreError;
use crate::formats::files::describe;

#[derive(Debug, Error)]
pub enum ConsoleError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("cannot use the terminal: {0}")]
    Io(#[from] io::Error),
    #[error("cannot write {}: {}", .0.display(), describe(.1))]
    Report(PathBuf, io::Error),
    #[error("there is no finished game to review")]
    NothingToReview,
}
