//! Files of starting positions, with a FEN or EPD on each line.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use rand::Rng;
use rand::seq::IteratorRandom;
use thiserror::Error;

use super::epd;
use super::text::{self, LineError, Lines, one_line};
use crate::board::Position;
use crate::board::notation::FenError;

/// A book can have millions of positions, which is too many to keep in memory for every thread.
const KEPT_STARTS: usize = 50_000;

#[derive(Debug, Error)]
#[error("cannot read {}: {fault}", path.display())]
pub struct StartsError {
    path: PathBuf,
    fault: StartsFault,
}

#[derive(Debug, Error)]
pub enum StartsFault {
    #[error(transparent)]
    Text(#[from] LineError),
    #[error("line {}: {}", .0, one_line(&.1.to_string()))]
    Position(u64, FenError),
    #[error("it holds no position")]
    Empty,
}

/// A uniform random sample of the file's positions. It has at least one.
pub fn read(path: &Path, rng: &mut impl Rng) -> Result<Vec<Position>, StartsError> {
    sample(path, rng).map_err(|fault| StartsError { path: path.to_owned(), fault })
}

fn sample(path: &Path, rng: &mut impl Rng) -> Result<Vec<Position>, StartsFault> {
    let file = File::open(path).map_err(LineError::Io)?;
    let mut fault = None;
    let until_fault = positions(file).map_while(|position| match position {
        Ok(position) => Some(position),
        Err(error) => {
            fault = Some(error);
            None
        }
    });
    let starts = until_fault.sample(rng, KEPT_STARTS);
    match fault {
        Some(fault) => Err(fault),
        None if starts.is_empty() => Err(StartsFault::Empty),
        None => Ok(starts),
    }
}

/// The position of each line that is not blank, in order.
pub fn positions(input: impl Read) -> impl Iterator<Item = Result<Position, StartsFault>> {
    (1u64..)
        .zip(Lines::new(input, epd::MAX_LINE_BYTES))
        .filter(|(_, line)| !line.as_ref().is_ok_and(|line| epd::is_blank(line)))
        .map(|(number, line)| read_start(number, line))
}

fn read_start(number: u64, line: Result<String, LineError>) -> Result<Position, StartsFault> {
    let position = epd::position(text::trim(&line?));
    position.map_err(|error| StartsFault::Position(number, error))
}
