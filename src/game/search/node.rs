//! What the search knows about one position in its tree.

use super::history::PieceSquare;
use super::table::{Bound, Entry};
use crate::board::{Bitboard, Move, Position};
use crate::game::score::{Ply, Score};

/// Plies still to search; zero or less means quiescence.
pub type Depth = i32;

/// The search was stopped, or overtaken by another thread. Passing this up with `?` keeps
/// unfinished scores out of every table.
#[derive(Debug, PartialEq, Eq)]
pub struct Aborted;

pub type Searched<T = Score> = Result<T, Aborted>;

/// The kind of a node is known at compile time, so tests of it cost nothing.
pub trait NodeKind {
    /// Whether the node may lie on the principal variation, and so has an open window.
    const PV: bool;
    const ROOT: bool = false;
}

pub struct Root;
pub struct Pv;
pub struct NonPv;

impl NodeKind for Root {
    const PV: bool = true;
    const ROOT: bool = true;
}

impl NodeKind for Pv {
    const PV: bool = true;
}

impl NodeKind for NonPv {
    const PV: bool = false;
}

/// The scores that matter: those above `alpha` and below `beta`.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub const FULL: Self = Self { alpha: Score(-Score::INFINITE.0), beta: Score::INFINITE };

    /// Asks only whether the score reaches `beta`.
    pub fn reaching(beta: Score) -> Self {
        Self { alpha: beta - 1, beta }
    }

    /// The window as the opponent sees it.
    pub fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    pub fn bound_of(self, score: Score) -> Bound {
        match score {
            _ if score >= self.beta => Bound::Lower,
            _ if score > self.alpha => Bound::Exact,
            _ => Bound::Upper,
        }
    }
}

/// The static view of a position that is not in check.
#[derive(Clone, Copy)]
pub struct Eval {
    /// The evaluator's own score, which is what the table stores.
    pub raw: Score,
    /// That score, corrected by what the search has learnt.
    pub corrected: Score,
    /// The corrected score, or the table's where that is known to be closer.
    pub refined: Score,
    /// The size of the correction; a large one marks a position that the evaluator misjudges.
    pub doubt: i32,
}

pub struct Node<'a> {
    pub position: &'a Position,
    pub window: Window,
    pub depth: Depth,
    /// Whether the parent expects this node to fail high.
    pub expects_cutoff: bool,
    /// The move left out in a singularity test.
    pub excluded: Option<Move>,
    pub entry: Option<Entry>,
    /// The range in which the tablebase has shown the score to lie.
    pub proven: Window,
    /// The entry's move, if it is legal here.
    pub table_move: Option<Move>,
    /// Whether the position is on the principal variation, or once was.
    pub was_pv: bool,
    /// `None` in check.
    pub eval: Option<Eval>,
    /// Whether the side to move stands better than on its last turn.
    pub improving: bool,
}

impl<'a> Node<'a> {
    pub fn new(position: &'a Position, window: Window, depth: Depth, expects_cutoff: bool) -> Self {
        debug_assert!(window.alpha < window.beta && window.beta <= Score::INFINITE);
        Self {
            position,
            window,
            depth,
            expects_cutoff,
            excluded: None,
            entry: None,
            proven: Window::FULL,
            table_move: None,
            was_pv: false,
            eval: None,
            improving: false,
        }
    }

    /// How much the evaluation lacks to beat `alpha`; nothing in check.
    pub fn shortfall(&self, alpha: Score) -> i32 {
        self.eval.map_or(0, |eval| alpha + 1 - eval.corrected)
    }
}

/// A move on the line being searched.
#[derive(Clone, Copy)]
pub struct Played {
    pub mv: Move,
    pub arrival: PieceSquare,
    pub is_quiet: bool,
}

/// What a node leaves for the nodes above and below it.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    /// The move being searched from here; `None` for a null move.
    pub played: Option<Played>,
    /// The corrected evaluation; `None` in check.
    pub eval: Option<Score>,
    pub was_pv: bool,
    /// Where the quiet history files moves from this position.
    pub threatened: Bitboard,
    /// By how many plies the move being searched is reduced.
    pub reduction: Depth,
    /// How many moves were tried here before the one being searched.
    pub moves_before: i32,
    /// How well the move being searched is thought of; see `promise::regard`.
    pub regard: i32,
    /// The quiet move that was best in the last sibling that had one.
    pub killer: Option<Move>,
    /// How many recent nodes at this ply failed high.
    pub cutoffs: u32,
    /// How far back a repetition could lie: to the last null move at most.
    pub plies_since_pass: Ply,
}
