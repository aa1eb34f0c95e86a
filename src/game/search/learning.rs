//! What a node teaches the histories, the correction history and the TT.

use super::node::{Node, NodeKind, Tally};
use super::params::*;
use super::searcher::Searcher;
use super::stack::Played;
use super::tables::TtEntry;
use super::window::Depth;
use crate::board::Move;

fn bonus(depth: Depth) -> i32 {
    (history_bonus_per_depth() * depth - history_bonus_offset()).min(history_bonus_limit())
}

fn penalty(depth: Depth) -> i32 {
    -(history_penalty_per_depth() * depth - history_penalty_offset()).min(history_penalty_limit())
}

impl Searcher<'_> {
    #[inline(always)]
    pub fn learn<N: NodeKind>(&mut self, node: &Node, tally: &Tally) {
        match tally.best {
            Some(best) => self.reward_best_move(node, best, &tally.failures),
            None => self.reward_last_move(node),
        }
        // A search of only some moves says nothing about the position itself.
        if node.excluded.is_some() || (N::ROOT && self.root.is_partial()) {
            return;
        }
        let (position, score) = (node.position, tally.score);
        let bound = node.window.bound_of(score);
        if let Some(eval) = node.eval
            && bound.allows(score > eval.corrected)
            && !tally.best.is_some_and(|mv| position.is_noisy(mv))
        {
            let error = score - eval.corrected;
            self.corrections.update(position, self.stack.last_moves(), error, node.depth);
        }
        // If nothing helps here, the move that led here is likely to join the parent's line.
        let may_join_pv = tally.best.is_none() && node.depth > 3 && self.stack.parent().tt_pv;
        let (eval, tt_pv) = (node.eval.map(|eval| eval.raw), node.tt_pv || may_join_pv);
        let entry = TtEntry { mv: tally.best, score, eval, depth: node.depth, bound, tt_pv };
        self.tt.store(position, self.ply(), entry);
    }

    /// Also punishes the `failures` that were tried before it.
    fn reward_best_move(&mut self, node: &Node, best: Move, failures: &[Move]) {
        let (position, histories) = (node.position, self.histories);
        let (threatened, earlier) = (self.stack.here().threatened, self.stack.continuations(0));
        let is_surprise = node.eval.is_some_and(|eval| eval.corrected <= node.window.alpha);
        let depth = node.depth + i32::from(is_surprise);
        histories.update(position, threatened, earlier, best, bonus(depth));
        let is_best_quiet = !position.is_noisy(best);
        if is_best_quiet {
            self.stack.here_mut().killer = Some(best);
            if let Some(last) = self.stack.parent().played {
                histories.set_countermove(last.arrival, best);
            }
        }
        for &mv in failures.iter().filter(|&&mv| is_best_quiet || position.is_noisy(mv)) {
            histories.update(position, threatened, earlier, mv, penalty(depth));
        }
    }

    /// The opponent's last move, if it is quiet and the node searches all replies to it.
    #[inline(always)]
    fn last_quiet_move(&self, node: &Node) -> Option<Played> {
        self.stack.parent().played.filter(|last| last.is_quiet && node.excluded.is_none())
    }

    /// With no best move here, the opponent's last one has refuted them all.
    fn reward_last_move(&self, node: &Node) {
        let Some(last) = self.last_quiet_move(node) else { return };
        let parent = self.stack.parent();
        // A refutation that was ordered late has more to teach.
        let percent = history_refutation_percent() * (1 + i32::from(parent.moves_before >= 4));
        let reward = bonus(node.depth) * percent / 100;
        self.histories.update_butterfly(last.arrival.color(), parent.threatened, last.mv, reward);
        self.histories.update_continuations(self.stack.continuations(1), last.arrival, reward);
    }

    /// A TT cutoff refutes the last move, which should not have been tried so early.
    #[inline(always)]
    pub fn learn_from_tt_cutoff(&self, node: &Node, entry: TtEntry) {
        if node.depth > 0
            && entry.score >= node.window.beta
            && self.stack.parent().moves_before <= 2
            && let Some(last) = self.last_quiet_move(node)
        {
            let (earlier, penalty) = (self.stack.continuations(1), penalty(node.depth + 1));
            self.histories.update_continuations(earlier, last.arrival, penalty);
        }
    }

    /// Credits the current move, if it is quiet, with its re-search after LMR.
    pub fn learn_from_re_search(&self, depth: Depth, has_held: bool) {
        if let Some(played) = self.stack.here().played.filter(|played| played.is_quiet) {
            let credit = if has_held { bonus(depth) } else { penalty(depth) / 2 };
            self.histories.update_continuations(
                self.stack.continuations(0),
                played.arrival,
                credit,
            );
        }
    }

    /// Credits the opponent's last quiet move with what it did to the evaluation.
    #[inline(always)]
    pub fn learn_from_eval(&self, node: &Node) {
        let parent = self.stack.parent();
        if let (Some(last), Some(before), Some(now)) =
            (self.last_quiet_move(node), parent.eval, node.eval)
        {
            let (color, gain) = (last.arrival.color(), -now.corrected - before);
            self.histories.update_gain(color, parent.threatened, last.mv, gain);
            let limit = history_eval_gain_limit();
            let bonus = (history_per_eval_gain() * gain).clamp(-limit, limit) / 2;
            let bonus = bonus + history_eval_offset();
            self.histories.update_butterfly(color, parent.threatened, last.mv, bonus);
        }
    }
}
