//! What the engine answers, in no protocol's terms.

use std::time::Duration;

use super::reported_score::ReportedScore;
use crate::board::Move;

/// A move at the root with its score, and the play expected after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SearchLine {
    /// Never empty.
    pub moves: Vec<Move>,
    /// The score for the side to move.
    pub score: ReportedScore,
    pub depth: u32,
}

/// The state of a search, after each depth and at its end.
#[derive(Clone, Debug)]
pub struct SearchReport {
    /// Best first, and never empty.
    pub lines: Vec<SearchLine>,
    pub selective_depth: usize,
    pub nodes: u64,
    pub tablebase_hits: u64,
    /// How much of the TT this search has filled, in thousandths.
    pub hashfull: usize,
    pub elapsed: Duration,
    /// The warning that the `Decision` will carry. The first report after it arose has it too,
    /// because an analysis may never come to a decision.
    pub warning: Option<String>,
}

impl SearchReport {
    /// A `line` that was completed from a table may be longer than any that was searched.
    pub fn selective_depth_of(&self, line: &SearchLine) -> usize {
        self.selective_depth.max(line.moves.len())
    }

    pub fn nodes_per_second(&self) -> u64 {
        nodes_per_second(self.nodes, self.elapsed)
    }
}

pub(super) fn nodes_per_second(nodes: u64, elapsed: Duration) -> u64 {
    (nodes as f64 / elapsed.as_secs_f64().max(1e-6)) as u64
}

/// The engine's final answer to a request.
#[derive(Clone, Debug, Default)]
pub struct Decision {
    /// The move to play and the play expected after it; empty only if there was no move.
    pub moves: Vec<Move>,
    /// `None` for a move that was not searched, such as one from the book.
    pub score: Option<ReportedScore>,
    /// A fault that the user should hear of, though play goes on.
    pub warning: Option<String>,
    /// How hard a level found the choice, from 0 for an obvious move to 1.
    pub difficulty: f32,
}

impl Decision {
    pub fn best(&self) -> Option<Move> {
        self.moves.first().copied()
    }

    pub fn expected_reply(&self) -> Option<Move> {
        self.moves.get(1).copied()
    }
}
