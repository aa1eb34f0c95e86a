//! A game as it is stored.

use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::clock::{TimeControl, Times};
use super::rules::{GameEnd, Rules};
use crate::board::{Color, GameRecord};
use crate::game::Level;
use crate::game::opening::{Opening, name_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Player {
    Human,
    Engine,
}

/// Who plays, and by which rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameSetup {
    /// Who has White, and who has Black.
    pub players: [Player; 2],
    pub level: Level,
    pub rules: Rules,
    pub clock: Option<TimeControl>,
}

impl GameSetup {
    pub fn player(self, color: Color) -> Player {
        self.players[color.index()]
    }

    pub fn name(self, color: Color) -> String {
        match self.player(color) {
            Player::Human => "Human".to_owned(),
            Player::Engine => format!("Rocada {}", self.level),
        }
    }

    /// The engine knows only the standard rules.
    pub fn is_playable(self) -> bool {
        self.rules == Rules::Standard || !self.has_engine()
    }

    pub fn has_engine(self) -> bool {
        self.players.contains(&Player::Engine)
    }
}

/// All that the list of games shows of a game.
#[derive(Clone, Debug)]
pub struct GameHeader {
    pub id: i64,
    pub started: Timestamp,
    pub setup: GameSetup,
    /// `None` while the game is unfinished.
    pub end: Option<GameEnd>,
    /// `None` for a game from before schema 3, which did not record it.
    pub had_help: Option<bool>,
    /// Whether it began from the usual position.
    pub is_from_start: bool,
}

impl GameHeader {
    /// The start in local time, in a `strftime` format.
    pub fn started_as(&self, format: &str) -> String {
        self.started.to_zoned_datetime(TimeZone::system()).strftime(format).to_string()
    }
}

#[derive(Clone, Debug)]
pub struct SavedGame {
    pub header: GameHeader,
    pub record: GameRecord,
    pub times: Times,
    /// Counts the changes, so that a terminal notices those of another.
    pub revision: i64,
}

impl SavedGame {
    /// `None` in a game without a clock.
    pub fn time_left(&self, color: Color) -> Option<Duration> {
        let is_to_move = color == self.record.position().side_to_move();
        Some(self.times.left(self.header.setup.clock?, is_to_move))
    }

    pub fn human_sides(&self) -> Vec<Color> {
        Color::ALL
            .into_iter()
            .filter(|&color| self.header.setup.player(color) == Player::Human)
            .collect()
    }

    pub fn opening(&self) -> Option<Opening> {
        self.opening_after(self.record.plies())
    }

    pub fn opening_after(&self, plies: usize) -> Option<Opening> {
        let earlier = self.record.history().iter().map(|(position, _)| position);
        // The start has no name. Leaving it out lets a new game begin before the names are loaded.
        name_of(earlier.chain([self.record.position()]).skip(1).take(plies))
    }
}
