//! What a finished node teaches the histories, the corrections and the table.

use super::negamax::Tally;
use super::node::{Depth, Node, NodeKind};
use super::params::*;
use super::searcher::Searcher;
use super::table::Entry;

fn bonus(depth: Depth) -> i32 {
    (history_bonus_per_depth() * depth - history_bonus_offset()).min(history_bonus_limit())
}

fn penalty(depth: Depth) -> i32 {
    -(history_penalty_per_depth() * depth - history_penalty_offset()).min(history_penalty_limit())
}

impl Searcher<'_> {
    #[inline(always)]
    pub fn learn<N: NodeKind>(&mut self, node: &Node, tally: &Tally) {
        self.learn_ordering(node, tally);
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
            self.learn_correction(position, score - eval.corrected, node.depth);
        }
        // If nothing helps here, the move that led here is likely to join the parent's line.
        let is_promising = tally.best.is_none() && node.depth > 3 && self.frame(-1).was_pv;
        let (eval, was_pv) = (node.eval.map(|eval| eval.raw), node.was_pv || is_promising);
        let entry = Entry { mv: tally.best, score, eval, depth: node.depth, bound, was_pv };
        self.task.table.store(position, self.ply, entry);
    }

    /// Rewards the best move and punishes those tried before it. If there is no best move,
    /// the opponent's last one has refuted them all.
    fn learn_ordering(&mut self, node: &Node, tally: &Tally) {
        let (position, depth) = (node.position, node.depth);
        let Some(best) = tally.best else {
            let parent = *self.frame(-1);
            if let Some(last) =
                parent.played.filter(|last| last.is_quiet && node.excluded.is_none())
            {
                // A refutation that was ordered late has more to teach.
                let percent =
                    history_refutation_percent() * (1 + i32::from(parent.moves_before >= 4));
                let reward = bonus(depth) * percent / 100;
                self.add_to_quiet(-1, last.mv, last.arrival, reward);
                self.add_to_continuations(-1, last.arrival, reward);
            }
            return;
        };
        let is_surprise = node.eval.is_some_and(|eval| eval.corrected <= node.window.alpha);
        let depth = depth + i32::from(is_surprise);
        self.add_to_history(position, best, bonus(depth));
        let is_best_quiet = !position.is_noisy(best);
        if is_best_quiet {
            self.note_refutation(best);
        }
        for &mv in tally.failures.iter().filter(|&&mv| is_best_quiet || position.is_noisy(mv)) {
            self.add_to_history(position, mv, penalty(depth));
        }
    }

    /// A cutoff by the table refutes the last move, which should not have been tried so early.
    #[inline(always)]
    pub fn learn_from_table(&mut self, node: &Node, entry: Entry) {
        let parent = self.frame(-1);
        if node.depth > 0
            && entry.score >= node.window.beta
            && parent.moves_before <= 2
            && let Some(last) = parent.played.filter(|last| last.is_quiet)
        {
            self.add_to_continuations(-1, last.arrival, penalty(node.depth + 1));
        }
    }

    /// Credits a late quiet move whose reduced search has beaten alpha. Called from the child's ply.
    pub fn learn_from_research(&mut self, depth: Depth, has_held: bool) {
        if let Some(last) = self.frame(-1).played.filter(|last| last.is_quiet) {
            let credit = if has_held { bonus(depth) } else { penalty(depth) / 2 };
            self.add_to_continuations(-1, last.arrival, credit);
        }
    }

    /// Credits the opponent's last quiet move with what it did to the evaluation.
    #[inline(always)]
    pub fn learn_from_eval(&mut self, node: &Node) {
        let parent = *self.frame(-1);
        if let (Some(last), Some(before), Some(now)) = (parent.played, parent.eval, node.eval)
            && last.is_quiet
            && node.excluded.is_none()
        {
            self.note_gain(last, -now.corrected - before);
            let gain = history_per_eval_gain() * (-now.corrected - before);
            let gain = gain.clamp(-history_eval_gain_limit(), history_eval_gain_limit());
            self.add_to_quiet(-1, last.mv, last.arrival, gain / 2 + history_eval_offset());
        }
    }
}
