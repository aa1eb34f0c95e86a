//! What `book` and `openings` share: going through many games quickly, on all cores.

use std::iter;

use super::failure::{CliError, Failure};
use super::games::{self, GameStream, InputGame};
use super::jobs;
use super::progress::progress_bar;
use super::source::Sources;
use crate::board::Color;
use crate::formats::pgn::{Game, PlayerName};
use crate::formats::text::counted;

/// A job takes so many games at a time, since one game is too little work to hand over.
const BATCH_GAMES: usize = 32;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Side {
    White,
    Black,
}

impl Side {
    pub fn color(self) -> Color {
        match self {
            Self::White => Color::White,
            Self::Black => Color::Black,
        }
    }
}

/// The sides of a `game` that fit the flags `--player` and `--colour`.
pub fn wanted_sides(game: &Game, player: Option<&PlayerName>, side: Option<Side>) -> Vec<Color> {
    let mut colors = player.map_or(Color::ALL.to_vec(), |player| player.sides_in(game));
    colors.retain(|color| side.is_none_or(|side| side.color() == *color));
    colors
}

#[derive(Default)]
pub struct GameCounts {
    pub all: usize,
    pub read: usize,
    pub damaged: usize,
}

/// What a job has made of one game.
struct Extract<T> {
    /// `None` if the game could not be read.
    value: Option<T>,
    problems: Vec<String>,
    is_damaged: bool,
    input_bytes: usize,
}

/// Runs `extract` on each game in parallel, and hands its results to `add` in the games' order.
/// Damage is reported on the way. It fails if no game can be read.
pub fn count<T: Send>(
    sources: &Sources,
    mut games: GameStream,
    jobs: usize,
    extract: impl Fn(&Game) -> T + Sync,
    mut add: impl FnMut(T) -> Result<(), Failure>,
) -> Result<GameCounts, Failure> {
    let batches = iter::from_fn(|| {
        let batch: Vec<_> = games.by_ref().take(BATCH_GAMES).collect();
        (!batch.is_empty()).then_some(batch)
    });
    let read = |input: InputGame| {
        let parsed = games::read(&input.text, sources.letters());
        Extract {
            value: parsed.as_ref().ok().map(|parsed| extract(&parsed.game)),
            problems: input.problems(&parsed),
            is_damaged: !games::damage(&parsed).is_empty(),
            input_bytes: input.text.text.len(),
        }
    };
    let work = |(): &mut (), batch: Vec<Result<InputGame, Failure>>| -> Vec<_> {
        batch.into_iter().map(|input| input.map(read)).collect()
    };

    let progress = progress_bar(sources, 1);
    let mut counts = GameCounts::default();
    jobs::in_order(batches, vec![(); jobs], work, |batch| {
        let mut input_bytes = 0;
        for game in batch {
            let game = game?;
            games::report(&progress, &game.problems);
            input_bytes += game.input_bytes;
            counts.all += 1;
            counts.damaged += usize::from(game.is_damaged);
            if let Some(value) = game.value {
                counts.read += 1;
                add(value)?;
            }
        }
        progress.set_message(counted(counts.all, "game", "games"));
        progress.inc(input_bytes as u64);
        Ok::<_, Failure>(())
    })?;
    progress.finish_and_clear();
    match counts.read {
        0 => Err(sources.unreadable(CliError::NoReadableGame)),
        _ => Ok(counts),
    }
}
