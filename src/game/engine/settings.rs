//! The options that are plain values. Files, threads and tables live in the engine itself.

use std::time::Duration;

use crate::game::skill::Level;

pub const DEFAULT_HASH_MEGABYTES: usize = 32;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub lines: usize,
    pub overhead: Duration,
    pub level: Level,
    pub limits_strength: bool,
    pub elo: i64,
    pub is_analysing: bool,
    pub uses_book: bool,
    pub book_depth: u32,
    pub seed: u64,
    pub is_chess960: bool,
    pub shows_wdl: bool,
    pub resigns: bool,
    pub resign_centipawns: i32,
}

impl Settings {
    pub fn playing_level(&self) -> Level {
        if self.limits_strength { Level::nearest_to(self.elo) } else { self.level }
    }
}
