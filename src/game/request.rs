//! What the engine is asked, in no protocol's terms.

use std::num::NonZeroU64;
use std::time::Duration;

use crate::board::{GameRecord, Move};

/// The deepest iteration, in plies.
pub const MAX_DEPTH: u32 = 100;

/// The time that the client allows: a fixed time for this move, or a share of a clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeLimit {
    PerMove(Duration),
    /// The increment and the next period arrive only after the move.
    Clock {
        remaining: Duration,
        increment: Duration,
        moves_to_go: Option<u32>,
        /// A limit for this move, on top of the clock.
        max_per_move: Option<Duration>,
    },
}

/// How the time of a search is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TimeSource {
    #[default]
    Wall,
    Processor,
    /// So many nodes count as a second.
    Nodes(NonZeroU64),
}

/// A search ends at the first of its limits; with none it runs until it is stopped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// Stop on finding a mate in this many moves.
    pub mate: Option<u32>,
    pub time: Option<TimeLimit>,
    pub time_source: TimeSource,
    /// No time limit applies until `SearchControl::hit_ponder` supplies one. Till then, `time` is
    /// the limit to expect.
    pub is_ponder: bool,
}

impl Limits {
    pub fn depth(depth: u32) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    pub fn time(per_move: Duration) -> Self {
        Self { time: Some(TimeLimit::PerMove(per_move)), ..Self::default() }
    }
}

/// Why a move is wanted, which decides whether the book and the level apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Choose a move as a player would: from the book, and at the set level.
    Play,
    /// The same, with the built-in repertoire even at full strength.
    PlayVaried,
    /// Find the best move, at full strength and without a book.
    Analyse,
    /// A short analysis on the side, which leaves no trace in the engine.
    QuickLook,
}

impl Purpose {
    pub(super) fn is_playing(self) -> bool {
        matches!(self, Self::Play | Self::PlayVaried)
    }
}

#[derive(Clone, Debug)]
pub struct SearchRequest {
    pub record: GameRecord,
    pub limits: Limits,
    pub purpose: Purpose,
    /// Legal moves that must not be chosen.
    pub excluded: Vec<Move>,
}

impl SearchRequest {
    pub fn new(record: GameRecord, limits: Limits, purpose: Purpose) -> Self {
        Self { record, limits, purpose, excluded: Vec::new() }
    }
}
