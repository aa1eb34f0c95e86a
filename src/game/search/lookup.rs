//! What is known about a node before any move is tried: the table, the tablebase, the evaluation.

use super::node::{Eval, Node, NodeKind};
use super::params::fifty_move_horizon;
use super::searcher::Searcher;
use super::table::{Bound, Entry};
use crate::board::{FIFTY_MOVES, Position};
use crate::game::score::Score;

/// From this half-move count on, a stored score may stem from a line that the rule would cut.
const DISTRUSTED_CLOCK: u32 = 90;
/// A tablebase result is worth more than any search of the node's depth.
const TABLEBASE_EXTRA_DEPTH: i32 = 6;

impl Searcher<'_> {
    /// Reads the node's entry, and returns its score if that makes a search needless.
    #[inline(always)]
    pub fn consult_table<N: NodeKind>(&mut self, node: &mut Node) -> Option<Score> {
        let position = node.position;
        self.prefetch_correction(position);
        // Beyond the horizon the table seldom has the evaluation, so that fills the wait for it.
        if node.depth <= 0 && !position.in_check() {
            self.evaluator.prepare(position, self.ply);
        }
        node.entry = self.task.table.probe(position, self.ply);
        node.was_pv = N::PV || node.entry.is_some_and(|entry| entry.was_pv);
        if let Some(entry) = node.entry
            && !N::PV
            && node.excluded.is_none()
            && entry.settles(node.window, node.depth)
            && position.halfmove_clock() < DISTRUSTED_CLOCK
        {
            self.learn_from_table(node, entry);
            return Some(entry.score);
        }
        let stored = node.entry.and_then(|entry| entry.mv).filter(|&mv| position.is_legal(mv));
        node.table_move = if N::ROOT { self.root.favourite.or(stored) } else { stored };
        None
    }

    /// Probes right after a capture or pawn move, the only time that the tables' verdict is
    /// sure to hold under the fifty-move rule.
    pub fn consult_tablebase<N: NodeKind>(&mut self, node: &Node) -> Option<Score> {
        let tablebase = self.task.tablebase?;
        if N::ROOT || node.excluded.is_some() || node.position.halfmove_clock() != 0 {
            return None;
        }
        let score = tablebase.verdict(node.position)?.score(self.ply);
        self.task.control.count_tablebase_hit();
        // A won position may hold a mate, which scores higher still.
        let (bound, is_enough) = match score {
            _ if score.is_win() => (Bound::Lower, N::PV || score >= node.window.beta),
            _ if score.is_loss() => (Bound::Upper, N::PV || score <= node.window.alpha),
            _ => (Bound::Exact, true),
        };
        let depth = node.depth + TABLEBASE_EXTRA_DEPTH;
        let entry = Entry { mv: None, score, eval: None, depth, bound, was_pv: node.was_pv };
        self.task.table.store(node.position, self.ply, entry);
        is_enough.then_some(score)
    }

    /// Evaluates the node, unless it is in check, and compares it with the side's last turn.
    #[inline(always)]
    pub fn assess(&mut self, node: &mut Node) {
        node.eval = (!node.position.in_check()).then(|| self.evaluate(node));
        let now = node.eval.map(|eval| eval.corrected);
        (self.frame_mut(0).eval, self.frame_mut(0).was_pv) = (now, node.was_pv);
        self.frame_mut(0).regard = 0;
        let before = self.frame(-2).eval.or(self.frame(-4).eval);
        node.improving = now.is_some_and(|now| before.is_none_or(|before| now > before));
    }

    #[inline(always)]
    fn evaluate(&mut self, node: &Node) -> Eval {
        let position = node.position;
        let stored = node.entry.and_then(|entry| entry.eval);
        let raw = stored.unwrap_or_else(|| self.evaluator.evaluate(position, self.ply));
        if node.entry.is_none() {
            self.task.table.store(position, self.ply, Entry::only_eval(raw, node.was_pv));
        }
        let time_left = fifty_move_horizon() - idle_plies(position);
        let correction = self.correction(position);
        let misjudgement = self.task.lapses.misjudgement(position);
        let corrected =
            Score::estimate(raw.0 * time_left / fifty_move_horizon() + correction + misjudgement);
        let closer = node.entry.filter(|entry| {
            entry.bound.allows(entry.score > corrected) && !entry.score.is_decisive()
        });
        let refined = closer.map_or(corrected, |entry| entry.score);
        Eval { raw, corrected, refined, doubt: correction.abs() }
    }
}

/// An advantage that makes no progress fades towards the fifty-move draw. Mating a bare king
/// takes many such moves, though, and there the fading would hide the progress.
fn idle_plies(position: &Position) -> i32 {
    if position.bare_king().is_some() {
        0
    } else {
        position.halfmove_clock().min(FIFTY_MOVES) as i32
    }
}
