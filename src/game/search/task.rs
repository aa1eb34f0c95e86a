//! What a search is asked, and what it answers.

use super::tables::TranspositionTable;
use super::window::Depth;
use crate::board::{GameRecord, Move};
use crate::game::control::SearchControl;
use crate::game::endgame::{RootMove, Tablebase};
use crate::game::request::Limits;
use crate::game::score::Score;

/// The question that all threads work on, and what they share.
pub struct SearchTask<'a> {
    pub record: &'a GameRecord,
    /// The moves to choose from; never empty.
    pub moves: &'a [RootMove],
    /// MultiPV: how many of the best moves get a line of their own.
    pub multi_pv: usize,
    pub limits: &'a Limits,
    /// Whether to take any return to a position of the game for a draw.
    pub avoids_repetition: bool,
    pub tt: &'a TranspositionTable,
    pub tablebase: Option<&'a Tablebase>,
    pub control: &'a SearchControl,
}

/// A root move with its score and the play expected after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PvLine {
    /// Never empty.
    pub moves: Vec<Move>,
    pub score: Score,
    pub depth: Depth,
}
