//! Files of starting positions, with a FEN or EPD on each line.

use std::fs::File;
use std::path::Path;

use rand::Rng;
use rand::seq::IteratorRandom;

use super::Failure;
use crate::board::Position;
use crate::formats::epd;
use crate::formats::files;
use crate::formats::text::{self, LineError, Lines, one_line};

/// Books run to millions of positions, too many to hold for every thread of a machine.
const KEPT_STARTS: usize = 50_000;

/// Some of the file's positions, each as likely as any other; at least one.
pub fn read(path: &Path, rng: &mut impl Rng) -> Result<Vec<Position>, Failure> {
    Ok(sample(path, rng).map_err(|error| format!("cannot read {}: {error}", path.display()))?)
}

fn sample(path: &Path, rng: &mut impl Rng) -> Result<Vec<Position>, Failure> {
    let file = File::open(path).map_err(|error| files::describe(&error))?;
    let mut fault = None;
    let starts = (1u64..)
        .zip(Lines::new(file, epd::MAX_LINE_BYTES))
        .filter(|(_, line)| !line.as_ref().is_ok_and(|line| epd::is_blank(line)))
        .map_while(|(number, line)| read_start(number, line).map_err(|it| fault = Some(it)).ok())
        .sample(rng, KEPT_STARTS);
    match fault {
        Some(fault) => Err(fault),
        None if starts.is_empty() => Err("it holds no position".into()),
        None => Ok(starts),
    }
}

fn read_start(number: u64, line: Result<String, LineError>) -> Result<Position, Failure> {
    let position = epd::position(text::trim(&line?));
    Ok(position.map_err(|error| one_line(&format!("line {number}: {error}")))?)
}
