//! Why a job of the lab fails.

use std::io;
use std::path::{Path, PathBuf};

use thiserror::Error;

use crate::formats::files::describe;
use crate::formats::pgn::{Damage, ReadError};
use crate::formats::starts::{StartsError, StartsFault};
use crate::formats::text::{DecodeError, LineError, one_line};
use crate::game::StartError;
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
    #[error("the positions are binary, so send them to a pipe or a file")]
    Terminal,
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
    Starts(#[from] StartsFault),
    #[error("it is neither text nor a file of labelled games")]
    UnknownKind,
    #[error("it holds labelled games of version {0}, which this version of lab cannot read")]
    LabelledVersion(u32),
    #[error("game {0} holds an impossible position")]
    LabelledDamage(u64),
    #[error("it holds neither a line of FEN nor a sound game of PGN: {}", one_line(&.0.to_string()))]
    OnlyDamage(Damage),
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
