//! Rated games, and the turns in them that each part of the fit gets.

use std::fs::File;
use std::path::Path;

use rand::Rng;
use rand::seq::SliceRandom;

use crate::board::notation::PieceLetters;
use crate::board::{GameRecord, Move, Position};
use crate::formats::pgn::{Game, GameReader};
use crate::formats::text;
use crate::game::skill::Rating;
use crate::lab::error::FileFlaw;

const MIN_GAMES: usize = 20;
/// One game in so many is held out.
const HELD_OUT_STRIDE: usize = 10;
/// Lichess calls a game bullet if the clock and 40 increments come to fewer seconds.
const BULLET_SECONDS: u32 = 180;
/// Ratings are balanced in so many bands of this width, from the lowest fitted.
pub const BANDS: usize = 6;
const BAND_WIDTH: u16 = 300;

/// A game's time control. Training prefers the earlier variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Speed {
    Slower,
    Unknown,
    Bullet,
}

impl Speed {
    fn of(game: &Game) -> Self {
        let seconds = game.tag("TimeControl").and_then(|control| {
            let (base, increment) = control.split_once('+').unwrap_or((control, "0"));
            let base: u16 = base.parse().ok()?;
            let increment: u16 = increment.parse().ok()?;
            Some(u32::from(base) + 40 * u32::from(increment))
        });
        let event = game.tag("Event").unwrap_or_default().to_lowercase();
        let names = |speeds: &[&str]| speeds.iter().any(|speed| event.contains(speed));
        match seconds {
            Some(..BULLET_SECONDS) => Self::Bullet,
            Some(_) => Self::Slower,
            None if names(&["bullet"]) => Self::Bullet,
            None if names(&["blitz", "rapid", "classical", "correspondence"]) => Self::Slower,
            None => Self::Unknown,
        }
    }
}

/// A game from the standard start.
pub struct RatedGame {
    pub moves: Vec<Move>,
    /// White's rating, and then Black's.
    pub ratings: [Rating; 2],
    pub speed: Speed,
    pub is_held_out: bool,
}

impl RatedGame {
    fn new(game: &Game, is_held_out: bool) -> Option<Self> {
        let rating = |tag| game.tag(tag)?.trim().parse().ok().filter(|&it| it > 0).map(Rating);
        let moves = game.main.turns.iter().map_while(|turn| turn.mv).collect();
        let ratings = [rating("WhiteElo")?, rating("BlackElo")?];
        let is_standard = game.start == Position::default();
        is_standard.then(|| Self { moves, ratings, speed: Speed::of(game), is_held_out })
    }

    pub fn turns(&self) -> impl Iterator<Item = RatedTurn<'_>> {
        (0..self.moves.len()).map(|ply| RatedTurn { game: self, ply })
    }
}

/// Reads the first `max_games` rated games.
pub fn read(path: &Path, max_games: usize) -> Result<Vec<RatedGame>, FileFlaw> {
    let mut games = Vec::new();
    for text in GameReader::new(text::decode(File::open(path)?, None, drop)?) {
        let Ok(parsed) = text?.parse(&PieceLetters::ENGLISH) else { continue };
        games.extend(RatedGame::new(&parsed.game, games.len() % HELD_OUT_STRIDE == 0));
        if games.len() >= max_games {
            break;
        }
    }
    match games.len() {
        found @ ..MIN_GAMES => Err(FileFlaw::FewGames { needed: MIN_GAMES, found }),
        _ => Ok(games),
    }
}

/// One move of a rated game.
#[derive(Clone, Copy)]
pub struct RatedTurn<'a> {
    pub game: &'a RatedGame,
    pub ply: usize,
}

impl RatedTurn<'_> {
    pub fn rating(self) -> Rating {
        self.game.ratings[self.ply % 2]
    }

    pub fn played(self) -> Move {
        self.game.moves[self.ply]
    }

    /// The game up to this turn.
    pub fn record(self) -> GameRecord {
        let mut record = GameRecord::default();
        for &mv in &self.game.moves[..self.ply] {
            record.play(mv);
        }
        record
    }
}

pub fn band_of(rating: Rating) -> usize {
    usize::from(rating.0.saturating_sub(Rating::LOWEST_FITTED.0) / BAND_WIDTH).min(BANDS - 1)
}

pub fn band_name(band: usize) -> String {
    let lowest = Rating::LOWEST_FITTED.0 + band as u16 * BAND_WIDTH;
    match band {
        0 => format!("to {}", lowest + BAND_WIDTH - 1),
        _ if band == BANDS - 1 => format!("from {lowest}"),
        _ => format!("{lowest}-{}", lowest + BAND_WIDTH - 1),
    }
}

/// The turns of the held-out games or of the others, by band. Those of slower games come first,
/// and otherwise the order is random.
pub fn turns_by_band<'a>(
    games: &'a [RatedGame],
    is_held_out: bool,
    rng: &mut impl Rng,
) -> [Vec<RatedTurn<'a>>; BANDS] {
    let mut bands = [const { Vec::new() }; BANDS];
    for turn in games.iter().filter(|it| it.is_held_out == is_held_out).flat_map(RatedGame::turns) {
        bands[band_of(turn.rating())].push(turn);
    }
    for turns in &mut bands {
        turns.shuffle(rng);
        turns.sort_by_key(|turn| turn.game.speed);
    }
    bands
}
