//! Why a job of the lab fails.

use std::io;
use std::path::{Path, PathBuf};

use thiserror::Error;

use super::stockfish::StockfishFileError;
use crate::formats::files::describe;
use crate::formats::pgn::ReadError;
use crate::formats::starts::StartsError;
use crate::formats::text::{DecodeError, LineError};
use crate::game::StartError;
use crate::game::eval::nnue::NetworkError;
use crate::game::opening::BookTooLarge;
use crate::game::options::OptionError;

#[derive(Debug, Error)]
pub enum LabError {
    #[error("{path}: {source}")]
    Io { path: PathBuf, source: io::Error },
    #[error("cannot use {path}: {flaw}")]
    Unusable { path: PathBuf, flaw: FileFlaw },
    #[error(transparent)]
    Engine(#[from] StartError),
    #[error(transparent)]
    Option(#[from] OptionError),
    #[error(transparent)]
    Starts(#[from] StartsError),
    #[error("there is not enough memory")]
    Memory,
    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error(transparent)]
    Output(io::Error),
}

#[derive(Debug, Error)]
pub enum FileFlaw {
    #[error("{}", describe(.0))]
    Io(#[from] io::Error),
    #[error(transparent)]
    Text(#[from] LineError),
    #[error(transparent)]
    Network(#[from] NetworkError),
    #[error(transparent)]
    Stockfish(#[from] StockfishFileError),
    #[error("it is not a file of labelled games")]
    NotGames,
    #[error("a newer version of lab wrote it")]
    Newer,
    #[error("it was begun with seed {0}")]
    OtherSeed(u64),
    #[error("it gives no usable scores")]
    NoScores,
    #[error("it holds no positions")]
    Empty,
    #[error(transparent)]
    Decode(#[from] DecodeError),
    #[error(transparent)]
    Pgn(#[from] ReadError),
    #[error(transparent)]
    Book(#[from] BookTooLarge),
    #[error("it takes {needed} games with WhiteElo and BlackElo, and it has {found}")]
    FewGames { needed: usize, found: usize },
    #[error("it is wider than --width")]
    TooWide,
    #[error("it is no checkpoint of this version, or damaged")]
    NotCheckpoint,
    #[error("it is from {0}; delete it to start afresh")]
    OtherRun(String),
    #[cfg(feature = "tune")]
    #[error("line {0} is no trial")]
    NotTrial(u64),
}

impl LabError {
    pub fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |source| Self::Io { path: path.to_owned(), source }
    }

    pub fn unusable(path: &Path, flaw: impl Into<FileFlaw>) -> Self {
        Self::Unusable { path: path.to_owned(), flaw: flaw.into() }
    }
}

#[derive(Debug, Error)]
pub enum RangeError {
    #[error("it must lie between 0 and {0}")]
    Outside(u32),
    #[error("it must be a multiple of {step} up to {max}")]
    NoMultiple { step: usize, max: usize },
}
