//! The options that are plain values. Files, threads and tables live in the engine itself.

use std::time::Duration;

use crate::game::report::Decision;
use crate::game::skill::Level;

pub const DEFAULT_HASH_MEGABYTES: usize = 32;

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
        if self.limits_strength { self.rated_level } else { self.level }
    }
}
