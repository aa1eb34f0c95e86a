//! What must hold at every node, as debug assertions. The tests and `make soak` run with them on,
//! and a release build compiles them away.
//!
//! None of them trusts a TT entry to belong to its position, so they hold with several threads too.

use super::node::{MoveResults, Node, NodeKind, SearchResult};
use super::searcher::Searcher;
use super::window::{Depth, Window};
use crate::board::{Move, Position};
use crate::game::request::MAX_DEPTH;
use crate::game::score::{MAX_PLY, Ply, Score};

/// The most by which a child's depth can exceed its parent's: a triple extension and a hindsight
/// extension, less the ply of the move itself.
const MAX_DEPTH_GAIN_PER_PLY: Depth = 3;

/// How things stood when a node was entered, to compare with when it is left.
pub struct StateAtEntry {
    ply: Ply,
    null_move_floor: Ply,
    alpha: Score,
}

impl Searcher<'_> {
    /// Checks what a node of the main search or of quiescence is asked.
    #[inline(always)]
    pub fn assert_entry<N: NodeKind>(&self, node: &Node) -> StateAtEntry {
        let Window { alpha, beta } = node.window;
        let ply = self.ply();
        debug_assert!(
            -Score::INFINITE <= alpha && alpha < beta && beta <= Score::INFINITE,
            "the window from {alpha:?} to {beta:?} is empty or out of range"
        );
        debug_assert!(N::PV || beta == alpha + 1, "a node off the PV has an open window");
        debug_assert!(!(N::PV && node.cut_node), "a PV node is expected to cut");
        debug_assert!(ply < MAX_PLY, "the line is longer than MAX_PLY");
        debug_assert!(!N::ROOT || ply == 0, "the root is at ply {ply}");
        debug_assert!(
            node.depth <= MAX_DEPTH as Depth + MAX_DEPTH_GAIN_PER_PLY * ply as Depth,
            "extensions have run away to depth {} at ply {ply}",
            node.depth
        );
        debug_assert!(!N::PV || node.excluded.is_none(), "a PV node excludes a move");
        assert_legal(node.position, node.excluded);
        StateAtEntry { ply, null_move_floor: self.null_move_floor, alpha }
    }

    /// Checks that a node has cleaned up, also after an abort, and that its score is possible.
    #[inline(always)]
    pub fn assert_exit(&self, at_entry: StateAtEntry, result: &SearchResult) {
        let StateAtEntry { ply, null_move_floor, alpha } = at_entry;
        debug_assert_eq!(self.ply(), ply, "the stack was not unwound");
        debug_assert_eq!(self.null_move_floor, null_move_floor, "null moves stay forbidden");
        debug_assert_eq!(self.stack.here().reduction, 0, "a reduction outlives its move");
        if let Ok(score) = *result {
            // Nothing beats mating with the next move. Only mate distance pruning returns more,
            // when it hands back an alpha that is out of reach.
            let highest = Score::mate_at(ply + 1).max(alpha);
            debug_assert!(
                (Score::mated_at(ply)..=highest).contains(&score),
                "{score:?} is impossible at ply {ply}"
            );
        }
    }
}

/// Checks what the move loop of the main search has found.
#[inline(always)]
pub fn assert_move_results<N: NodeKind>(node: &Node, results: &MoveResults) {
    assert_legal(node.position, results.best_move);
    debug_assert_eq!(
        results.best_move.is_some(),
        results.best_score > node.window.alpha,
        "there is a best move if, and only if, a score has beaten alpha"
    );
    // Mate and stalemate count as losses here, since no move has raised the score yet.
    let has_no_escape = results.best_score.is_loss() && results.best_score < node.window.beta;
    if has_no_escape && !N::ROOT {
        let excluded = i32::from(node.excluded.is_some());
        assert_all_moves_tried(node.position, results.moves_seen + excluded);
    }
}

/// A node may be scored as lost only if none of its moves was pruned.
#[inline(always)]
pub fn assert_all_moves_tried(position: &Position, tried: i32) {
    debug_assert_eq!(
        tried as usize,
        position.legal_moves().len(),
        "a node is given up as lost, though some of its moves were skipped"
    );
}

/// A score that rests on a guess, and not on searched moves, must claim neither a mate nor a
/// tablebase result.
#[inline(always)]
pub fn assert_not_decisive(guess: Score) {
    debug_assert!(!guess.is_decisive(), "{guess:?} claims a result that was not proven");
}

#[inline(always)]
pub fn assert_legal(position: &Position, mv: Option<Move>) {
    if let Some(mv) = mv {
        debug_assert!(position.is_legal(mv), "{mv} is illegal in {}", position.fen());
    }
}

/// Checks that the `line` can be played from `start`.
pub fn assert_legal_line(start: &Position, line: &[Move]) {
    if cfg!(debug_assertions) {
        let mut position = start.clone();
        for &mv in line {
            assert_legal(&position, Some(mv));
            position.play(mv);
        }
    }
}
