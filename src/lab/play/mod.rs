//! `lab play`: the positions of quick games, from which the trainer derives its own.

mod game;
mod labelled;
mod opening;
mod packed;
mod player;
mod starts;

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use super::error::LabError;
use crate::board::Position;
use crate::game::Engine;
use packed::PackedPosition;
use player::QuickPlayer;

/// Openings resemble each other, so only one of their positions in so many is written.
const OPENING_STRIDE: usize = 4;
/// A search of one ply stores next to nothing.
const HASH_MEGABYTES: usize = 1;

#[derive(clap::Args)]
pub struct QuickGameArguments {
    /// Half of the games begin from the positions in this file: FEN, EPD, PGN or labelled games
    #[arg(long, value_name = "FILE")]
    starts: Option<PathBuf>,
    /// Stop after so many games [default: when the pipe is closed]
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// The same seed gives the same games
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// It changes the order of the games, but no game [default: every core but one]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

pub fn run(arguments: &QuickGameArguments) -> Result<(), LabError> {
    let starts = match &arguments.starts {
        Some(path) => starts::read(path).map_err(|flaw| LabError::unusable(path, flaw))?,
        None => Vec::new(),
    };
    if io::stdout().is_terminal() {
        return Err(LabError::Terminal);
    }
    let threads = arguments.threads.map_or_else(spare_cores, usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let next_game = AtomicU64::new(0);
    pool.broadcast(|_| write_games(arguments, &starts, &next_game)).into_iter().collect()
}

/// The trainer needs a core of its own to keep the GPU busy.
fn spare_cores() -> usize {
    thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1))
}

/// One thread's share of the games.
fn write_games(
    arguments: &QuickGameArguments,
    starts: &[Position],
    next_game: &AtomicU64,
) -> Result<(), LabError> {
    let mut player = QuickPlayer { engine: Engine::new(HASH_MEGABYTES)? };
    loop {
        let number = next_game.fetch_add(1, Ordering::Relaxed);
        if arguments.games.is_some_and(|games| number >= games) {
            return Ok(());
        }
        let positions = play_game(&mut player, starts, arguments.seed, number);
        let mut out = io::stdout().lock();
        match out.write_all(bytemuck::cast_slice(&positions)).and_then(|()| out.flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => return Ok(()),
            written => written.map_err(LabError::Output)?,
        }
    }
}

/// All that is random in a game depends on the `seed` and its `number` alone.
fn play_game(
    player: &mut QuickPlayer,
    starts: &[Position],
    seed: u32,
    number: u64,
) -> Vec<PackedPosition> {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(u64::from(seed) << 32 | number);
    let start = starts.choose(rng).filter(|_| number.is_multiple_of(2));
    let opening = start.and_then(|start| player.open_from(start, rng));
    let opening = opening.unwrap_or_else(|| player.open(rng));
    let early = opening.history().iter().step_by(OPENING_STRIDE).skip(1);
    let mut positions: Vec<_> = early.map(|(position, _)| PackedPosition::new(position)).collect();
    player.play_on(opening, |position| positions.push(PackedPosition::new(position)));
    positions
}
