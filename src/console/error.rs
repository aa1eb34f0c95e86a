//! Why a terminal session ends early.

use std::io;

use thiserror::Error;

use super::store::StoreError;

#[derive(Debug, Error)]
pub enum ConsoleError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("cannot use the terminal: {0}")]
    Io(#[from] io::Error),
}
