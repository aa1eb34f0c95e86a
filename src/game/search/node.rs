//! What the search knows about one position in its tree.

use arrayvec::ArrayVec;

use super::stack::Frame;
use super::tables::TtEntry;
use super::window::{Bound, Depth, Window};
use crate::board::{AttackMap, Move, Position};
use crate::game::endgame::is_known_draw;
use crate::game::score::Score;

/// The most pieces in a small ending, with the kings and pawns.
const SMALL_ENDING_PIECES: u32 = 7;
/// No known draw evaluates as badly as this, so a move that scores less has given up the draw.
const DRAW_GIVEN_UP: Score = Score(-100);

/// The search was stopped. Passing this up with `?` keeps unfinished scores out of every table.
#[derive(Debug, PartialEq, Eq)]
pub struct Aborted;

pub type SearchResult<T = Score> = Result<T, Aborted>;

/// The kind of a node is known at compile time, so tests of it cost nothing.
pub trait NodeKind {
    /// Whether the node may lie on the principal variation (PV), and so has an open window.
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

/// The static view of a position that is not in check.
#[derive(Clone, Copy)]
pub struct Eval {
    /// The evaluator's own score, which is what the TT stores.
    pub raw: Score,
    /// That score, corrected by what the search has learnt.
    pub corrected: Score,
    /// The corrected score, or the TT's where that is known to be closer.
    pub refined: Score,
    /// The size of the correction; a large one marks a position that the evaluator misjudges.
    pub complexity: i32,
}

/// A position, with what the search asks about it and has found out so far.
pub struct Node<'a> {
    pub position: &'a Position,
    /// White's and Black's attack maps. They are empty until the node has been entered.
    pub attack_maps: &'a [AttackMap; 2],
    pub window: Window,
    pub depth: Depth,
    /// Whether this is an expected cut node: one that should fail high.
    pub cut_node: bool,
    /// The move left out in the test for a singular extension.
    pub excluded: Option<Move>,
    pub entry: Option<TtEntry>,
    /// The range in which the tablebase has shown the score to lie.
    pub proven: Window,
    /// The entry's move, if it is legal here.
    pub tt_move: Option<Move>,
    /// Whether the position is on the PV, or once was.
    pub tt_pv: bool,
    /// `None` in check.
    pub eval: Option<Eval>,
    /// Whether the side to move stands better than on its last turn.
    pub improving: bool,
}

impl<'a> Node<'a> {
    pub fn new(position: &'a Position, window: Window, depth: Depth, cut_node: bool) -> Self {
        Self {
            position,
            attack_maps: &[AttackMap::NONE; 2],
            window,
            depth,
            cut_node,
            excluded: None,
            entry: None,
            proven: Window::FULL,
            tt_move: None,
            tt_pv: false,
            eval: None,
            improving: false,
        }
    }

    /// Whether the side to move defends a known draw, and its `best` score so far gives that up.
    /// Pruning the move that holds would leave a false win in the TT, from where it would spread.
    #[inline(always)]
    pub fn needs_drawing_move(&self, best: Score) -> bool {
        best < DRAW_GIVEN_UP && is_known_draw(self.position, !self.position.side_to_move())
    }

    /// With so few pieces, any capture may turn a win into a draw, whatever the piece is worth.
    pub fn is_small_ending(&self) -> bool {
        self.position.occupied().len() <= SMALL_ENDING_PIECES
    }

    /// By how much the evaluation falls short of beating `alpha`. It is zero in check.
    pub fn shortfall(&self, alpha: Score) -> i32 {
        self.eval.map_or(0, |eval| alpha + 1 - eval.corrected)
    }

    /// What the opponent's last move, made in the `parent`, has gained it by the evaluation.
    /// It is unknown if either side was in check.
    pub fn last_move_gain(&self, parent: &Frame) -> Option<i32> {
        Some(-self.eval?.corrected - parent.eval?)
    }

    /// The TT entry, unless it holds only an evaluation.
    pub fn searched_entry(&self) -> Option<TtEntry> {
        self.entry.filter(|entry| entry.bound != Bound::None)
    }
}

/// A move about to be pruned or searched.
pub struct Candidate {
    pub mv: Move,
    /// Its place in the order of moves, from 1.
    pub number: i32,
    pub is_quiet: bool,
    pub checks: bool,
    /// Whether it lands on an attacked square.
    pub lands_on_attacked: bool,
    /// Its quiet score or, for a noisy move, its capture history.
    pub score: i32,
    /// The part of its LMR that is known before it is played.
    pub base_reduction: i32,
    /// Roughly the depth at which it would be searched after LMR.
    pub lmr_depth: Depth,
}

/// What the moves of a node have yielded so far.
pub struct MoveResults {
    pub best_score: Score,
    /// The best move, if one has beaten alpha.
    pub best_move: Option<Move>,
    /// Legal moves seen, whether searched or pruned.
    pub moves_seen: i32,
    /// Moves that were searched and did not beat alpha.
    pub failed_moves: ArrayVec<Move, 32>,
}

impl MoveResults {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            best_score: -Score::INFINITE,
            best_move: None,
            moves_seen: 0,
            failed_moves: ArrayVec::new(),
        }
    }

    /// A move that no longer fits in the list is dropped, and so gets no history penalty.
    #[inline(always)]
    pub fn add_failed_move(&mut self, mv: Move) {
        let _ = self.failed_moves.try_push(mv);
    }
}
