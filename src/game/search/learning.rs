//! What a node teaches the histories, the correction history and the TT.

use super::node::{MoveResults, Node, NodeKind};
use super::params::*;
use super::searcher::Searcher;
use super::stack::PlayedMove;
use super::tables::TtEntry;
use super::window::Depth;
use crate::board::Move;
use crate::game::score::Score;

fn bonus(depth: Depth) -> i32 {
    (history_bonus_per_depth() * depth - history_bonus_offset()).min(history_bonus_limit())
}

fn penalty(depth: Depth) -> i32 {
    -(history_penalty_per_depth() * depth - history_penalty_offset()).min(history_penalty_limit())
}

/// The bonus for a best move that came after so many `failures`. A late one has much to make up.
/// A first one near the leaves had no rival, and so has shown little.
fn best_move_bonus(depth: Depth, failures: usize) -> i32 {
    if failures == 0 && depth <= history_unrivalled_depth() {
        return bonus(depth) / 4;
    }
    bonus(depth) * (100 + history_per_failure_percent() * failures.min(8) as i32) / 100
}

impl Searcher<'_> {
    /// Updates the tables with the `results` of a node's moves.
    #[inline(always)]
    pub fn learn<N: NodeKind>(&mut self, node: &Node, results: &MoveResults) {
        match results.best_move {
            Some(best) => self.reward_best_move(node, best, &results.failed_moves),
            None => self.reward_last_move(node, results.best_score),
        }
        // A search of only some moves says nothing about the position itself.
        if node.excluded.is_some() || (N::ROOT && self.root.is_partial()) {
            return;
        }
        let position = node.position;
        let score = results.best_score;
        let bound = node.window.bound_of(score);
        if let Some(eval) = node.eval
            && bound.allows(score > eval.corrected)
            && !results.best_move.is_some_and(|mv| position.is_noisy(mv))
        {
            let error = score - eval.corrected;
            self.corrections.update(position, self.stack.move_pairs(), error, node.depth);
        }
        // If nothing helps here, the move that led here is likely to join the parent's line.
        let may_join_pv =
            results.best_move.is_none() && node.depth > 3 && self.stack.parent().tt_pv;
        let tt_pv = node.tt_pv || may_join_pv;
        let eval = node.eval.map(|eval| eval.raw);
        let entry = TtEntry { mv: results.best_move, score, eval, depth: node.depth, bound, tt_pv };
        self.tt.store(position, self.ply(), entry);
    }

    /// Gives the `best` move a bonus, and the `failed_moves` that were tried before it a penalty.
    /// The penalty fades along the list, since a late move was not expected to do well anyway.
    fn reward_best_move(&mut self, node: &Node, best: Move, failed_moves: &[Move]) {
        let position = node.position;
        let histories = self.histories;
        let threatened = self.stack.here().threatened;
        let earlier = self.stack.continuations(0);
        let is_surprise = node.eval.is_some_and(|eval| eval.corrected <= node.window.alpha);
        let depth = node.depth + i32::from(is_surprise);
        let reward = best_move_bonus(depth, failed_moves.len());
        histories.update(position, threatened, earlier, best, reward);
        let is_best_quiet = !position.is_noisy(best);
        if is_best_quiet {
            self.stack.here_mut().killer = Some(best);
        }
        let punished = failed_moves.iter().filter(|&&mv| is_best_quiet || position.is_noisy(mv));
        let half_life = history_penalty_half_life();
        for (place, &mv) in (0..).zip(punished) {
            let penalty = penalty(depth) * half_life / (half_life + place);
            histories.update(position, threatened, earlier, mv, penalty);
        }
    }

    /// The opponent's last move, if the node searches all replies to it.
    #[inline(always)]
    fn last_move(&self, node: &Node) -> Option<PlayedMove> {
        self.stack.parent().played.filter(|_| node.excluded.is_none())
    }

    #[inline(always)]
    fn last_quiet_move(&self, node: &Node) -> Option<PlayedMove> {
        self.last_move(node).filter(|last| last.is_quiet)
    }

    /// With no best move here, the opponent's last one has refuted them all. A quiet one earns
    /// more if it was ordered late, and if the `score` is worse than the evaluations had promised.
    fn reward_last_move(&self, node: &Node, score: Score) {
        let Some(last) = self.last_move(node) else { return };
        if !last.is_quiet {
            let reward = bonus(node.depth).min(history_capture_refutation_limit());
            return self.histories.update_capture(last.victim, last.piece_to, reward);
        }
        let parent = self.stack.parent();
        let promised = [node.eval.map(|eval| eval.corrected), parent.eval.map(|eval| -eval)];
        let is_surprise = |eval: &Score| score + history_surprise_margin() <= *eval;
        let surprises = promised.into_iter().flatten().filter(is_surprise).count() as i32;
        let is_late = parent.moves_before >= 4;
        let percent = history_refutation_percent() * (1 + i32::from(is_late) + surprises);
        let reward = bonus(node.depth) * percent / 100;
        self.histories.update_butterfly(last.piece_to.color(), parent.threatened, last.mv, reward);
        self.histories.update_continuations(self.stack.continuations(1), last.piece_to, reward);
        self.histories.update_pawn(last.pawns, last.piece_to, reward / 2);
    }

    /// An `entry` that fails high refutes the last move at once. That move is punished if it was
    /// tried early, since it was then expected to do well.
    #[inline(always)]
    pub fn learn_from_tt_cutoff(&self, node: &Node, entry: TtEntry) {
        if node.depth > 0
            && entry.score >= node.window.beta
            && self.stack.parent().moves_before <= 2
            && let Some(last) = self.last_quiet_move(node)
        {
            let earlier = self.stack.continuations(1);
            self.histories.update_continuations(earlier, last.piece_to, penalty(node.depth + 1));
        }
    }

    /// Rewards or punishes the current move, if it is quiet, for the result of its re-search after
    /// LMR. It `has_held` if it still beat alpha.
    pub fn learn_from_re_search(&self, depth: Depth, has_held: bool) {
        if let Some(played) = self.stack.here().played.filter(|played| played.is_quiet) {
            let credit = if has_held { bonus(depth) } else { penalty(depth) / 2 };
            let earlier = self.stack.continuations(0);
            self.histories.update_continuations(earlier, played.piece_to, credit);
        }
    }

    /// Credits the opponent's last quiet move with what it did to the evaluation.
    #[inline(always)]
    pub fn learn_from_eval(&self, node: &Node) {
        let parent = self.stack.parent();
        if let Some(last) = self.last_quiet_move(node)
            && let Some(gain) = node.last_move_gain(parent)
        {
            let color = last.piece_to.color();
            let limit = history_eval_gain_limit();
            let bonus = (history_per_eval_gain() * gain).clamp(-limit, limit) / 2;
            let bonus = bonus + history_eval_offset();
            self.histories.update_butterfly(color, parent.threatened, last.mv, bonus);
        }
    }
}
