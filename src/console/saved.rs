//! A game as it is stored.

use jiff::Timestamp;
use jiff::tz::TimeZone;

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
    /// Counts the changes, so that a terminal notices those of another.
    pub revision: i64,
}

impl SavedGame {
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
