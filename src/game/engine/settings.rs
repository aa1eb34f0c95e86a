//! The options that are plain values. Files, threads and tables live in the engine itself.

use std::time::Duration;

use crate::game::report::Decision;
use crate::game::skill::{Level, Rating};

pub const DEFAULT_HASH_MEGABYTES: usize = 32;
pub const DEFAULT_ELO: Rating = Rating(1500);

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// `MultiPV`: how many of the best moves get a line of their own.
    pub multi_pv: usize,
    /// `Move Overhead`: the time that each move loses on its way to the client's clock.
    pub overhead: Duration,
    pub level: Level,
    pub limits_strength: bool,
    /// The level that `UCI_Elo` asks for.
    pub rated_level: Level,
    /// `MatchOpponent`: whether the opponent's rating sets the level.
    pub matches_opponent: bool,
    pub opponents_rating: Option<Rating>,
    /// `HumanPace`: whether a level waits as long as a person would think.
    pub has_human_pace: bool,
    /// `UCI_AnalyseMode`: whether every search is an analysis.
    pub is_analysing: bool,
    pub uses_book: bool,
    /// The last move number at which the book is used.
    pub book_depth: u32,
    /// With 0, each game gets a random seed of its own.
    pub seed: u64,
    pub is_chess960: bool,
    pub shows_wdl: bool,
    pub resigns: bool,
    pub resign_centipawns: i32,
}

impl Settings {
    /// Whether `Resign` is on, and the `decision` counts as lost.
    pub fn would_resign(&self, decision: &Decision) -> bool {
        self.resigns
            && decision.score.is_some_and(|it| it.as_centipawns() <= -self.resign_centipawns)
    }

    pub fn playing_level(&self) -> Level {
        match self.opponents_rating.filter(|_| self.matches_opponent) {
            Some(rating) => Level::nearest_to(rating),
            None if self.limits_strength => self.rated_level,
            None => self.level,
        }
    }

    /// Says which setting counts, if the user has changed one that does not.
    pub fn ignored_strength(&self) -> Option<String> {
        let Self { level, rated_level, limits_strength, .. } = self;
        if *limits_strength && *level != Level::FULL {
            Some(format!(
                "Level is ignored: UCI_LimitStrength is on, so UCI_Elo {rated_level} counts"
            ))
        } else if !limits_strength && *rated_level != Level::nearest_to(DEFAULT_ELO) {
            Some(format!("UCI_Elo is ignored: UCI_LimitStrength is off, so {level} counts"))
        } else {
            None
        }
    }
}
