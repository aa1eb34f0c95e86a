//! Bets that a node or a move is not worth searching. None of them may return an unproven mate.

use super::node::{Eval, Node, NodeKind, NonPv, Searched, Window};
use super::params::*;
use super::picker::{Picker, Quiets};
use super::quiescence::Forcing;
use super::reduction::Candidate;
use super::searcher::Searcher;
use super::table::{Bound, Entry};
use super::threats::Threats;
use crate::game::score::Score;

pub enum Verdict {
    Search,
    Skip,
    /// Skip this move, and of the later quiet ones all but these.
    SkipAndLimit(Quiets),
}

impl Searcher<'_> {
    /// A score for the whole node, if one of the bets is on.
    #[inline(always)]
    pub fn prune_node<N: NodeKind>(&mut self, node: &Node) -> Searched<Option<Score>> {
        if N::PV || node.excluded.is_some() || node.window.beta.is_decisive() {
            return Ok(None);
        }
        let Some(eval) = node.eval else { return Ok(table_probcut(node)) };
        if let Some(score) = reverse_futility(node, eval, self.caution()) {
            return Ok(Some(score));
        }
        if let Some(score) = self.razor(node, eval)? {
            return Ok(Some(score));
        }
        if let Some(score) = self.null_move(node, eval)? {
            return Ok(Some(score));
        }
        Ok(self.probcut(node, eval)?.or_else(|| table_probcut(node)))
    }

    /// The factor on the margins that a sacrifice has to get past.
    fn caution(&self) -> i32 {
        if self.root.is_hunting { hunting_caution() } else { 1 }
    }

    /// Far below alpha and near the leaves, only a capture could help. Misses quiet mates.
    fn razor(&mut self, node: &Node, eval: Eval) -> Searched<Option<Score>> {
        let margin = razor_base() + razor_per_depth_squared() * node.depth * node.depth;
        if node.depth > razor_depth() || eval.refined + margin * self.caution() > node.window.alpha
        {
            return Ok(None);
        }
        self.quiesce::<NonPv>(node.position, node.window, self.forcing_at_horizon()).map(Some)
    }

    /// If passing still reaches beta, some move will. That is false in zugzwang, so it needs
    /// pieces on the board, and at high depth a second search that may not pass.
    fn null_move(&mut self, node: &Node, eval: Eval) -> Searched<Option<Score>> {
        let (position, beta) = (node.position, node.window.beta);
        let margin = null_move_margin() - null_move_margin_per_depth() * node.depth;
        if node.depth < null_move_depth()
            || !node.expects_cutoff
            || eval.refined < beta
            || eval.corrected < beta + margin
            || self.frame(-1).played.is_none()
            || self.ply < self.null_move_floor
            || !position.has_officers(position.side_to_move())
        {
            return Ok(None);
        }
        let surplus = ((eval.refined - beta) / null_move_surplus_divisor()).min(3);
        let depth =
            node.depth - null_move_reduction() - node.depth / null_move_depth_divisor() - surplus;
        let score =
            self.pass(position, |searcher, next| searcher.scout(next, beta, depth, false))?;
        if score < beta {
            return Ok(None);
        }
        let score = if score.is_win() { beta } else { score };
        if node.depth < null_move_verification_depth() || self.null_move_floor > 0 {
            return Ok(Some(score));
        }
        self.null_move_floor = self.ply + 1 + depth.max(0) as usize * 3 / 4;
        let verified = self.search::<NonPv>(Node::new(position, node.window, depth, false));
        self.null_move_floor = 0;
        Ok((verified? >= beta).then_some(score))
    }

    /// A capture that beats beta by a margin in a shallow search will beat it in a deep one.
    fn probcut(&mut self, node: &Node, eval: Eval) -> Searched<Option<Score>> {
        let margin = probcut_margin() - probcut_improving() * i32::from(node.improving);
        let (position, raised) = (node.position, node.window.beta + margin);
        if node.depth < probcut_depth()
            || raised.is_decisive()
            || node.entry.is_some_and(|entry| entry.bound != Bound::None && entry.score < raised)
        {
            return Ok(None);
        }
        let depth = node.depth - probcut_reduction();
        let mut picker = Picker::noisy_only(position, node.table_move);
        while let Some(mv) = picker.next(self, position, &Threats::UNKNOWN) {
            if !position.exchange_wins(mv, (raised - eval.corrected) * 2 / 3) {
                continue;
            }
            let score = self.descend(position, mv, |searcher, next| {
                let quick = -searcher.quiesce::<NonPv>(
                    next,
                    Window::reaching(raised).flipped(),
                    Forcing::Captures,
                )?;
                if quick < raised {
                    return Ok(quick);
                }
                searcher.scout(next, raised, depth, !node.expects_cutoff)
            })?;
            if score >= raised {
                let (mv, eval, was_pv) = (Some(mv), Some(eval.raw), node.was_pv);
                let entry =
                    Entry { mv, score, eval, depth: depth + 1, bound: Bound::Lower, was_pv };
                self.task.table.store(position, self.ply, entry);
                return Ok(Some(if score.is_win() { score } else { score - margin }));
            }
        }
        Ok(None)
    }

    /// Whether to search a move. Nothing is pruned until some move has escaped being mated.
    #[inline(always)]
    pub fn prune_move<N: NodeKind>(
        &self,
        node: &Node,
        candidate: &Candidate,
        alpha: Score,
        best_score: Score,
    ) -> Verdict {
        let position = node.position;
        let last = self.frame(-1).played.map(|last| last.mv);
        if !N::ROOT && self.task.lapses.overlooks(position, candidate.mv, last) {
            return Verdict::Skip;
        }
        if N::ROOT || best_score.is_loss() || !position.has_officers(position.side_to_move()) {
            return Verdict::Search;
        }
        if candidate.is_quiet {
            let is_hunting = self.root.is_hunting;
            let is_too_late = is_late(node, candidate) && !(is_hunting && candidate.checks);
            if is_too_late || (!candidate.checks && is_futile_quiet(node, candidate, alpha)) {
                return Verdict::SkipAndLimit(if is_hunting {
                    Quiets::Checks
                } else {
                    Quiets::None
                });
            }
        }
        let is_hopeless = if candidate.is_quiet {
            has_bad_history(node, candidate)
        } else {
            is_futile_capture(node, candidate, alpha)
        };
        if is_hopeless || sheds_material(node, candidate, self.caution()) {
            Verdict::Skip
        } else {
            Verdict::Search
        }
    }
}

/// Far above beta and near the leaves, the opponent will not catch up. Misses deep threats.
fn reverse_futility(node: &Node, eval: Eval, caution: i32) -> Option<Score> {
    let margin = reverse_futility_per_depth() * node.depth * caution
        - reverse_futility_improving() * i32::from(node.improving)
        + eval.doubt / 2;
    let is_safe = eval.refined - margin.max(reverse_futility_minimum()) >= node.window.beta;
    (is_safe && !node.was_pv && node.depth <= reverse_futility_depth())
        .then(|| eval.refined.towards(node.window.beta))
}

/// The bet of ProbCut, on a shallower result that the table already holds.
fn table_probcut(node: &Node) -> Option<Score> {
    let (entry, raised) = (node.entry?, node.window.beta + table_probcut_margin());
    let is_convincing = entry.bound.allows(true) && entry.depth >= node.depth - probcut_reduction();
    (is_convincing && entry.score >= raised && !entry.score.is_decisive()).then_some(raised)
}

/// With good ordering, a quiet move far down the list is hardly ever the best.
fn is_late(node: &Node, candidate: &Candidate) -> bool {
    let allowed = (late_move_base() + node.depth * node.depth) * late_move_percent() / 100;
    candidate.number > allowed / (2 - i32::from(node.improving))
}

/// A quiet move will not lift an evaluation that lies far below alpha.
fn is_futile_quiet(node: &Node, candidate: &Candidate, alpha: Score) -> bool {
    let margin = futility_base()
        + futility_per_depth() * candidate.likely_depth
        + candidate.history / futility_history_divisor();
    candidate.likely_depth <= futility_depth()
        && node.eval.is_some_and(|eval| eval.corrected + margin <= alpha)
}

/// Nor will a capture of too small a piece.
fn is_futile_capture(node: &Node, candidate: &Candidate, alpha: Score) -> bool {
    let margin = noisy_futility_base()
        + noisy_futility_per_depth() * candidate.likely_depth
        + 2 * node.position.immediate_gain(candidate.mv);
    candidate.likely_depth <= noisy_futility_depth()
        && !candidate.checks
        && node.eval.is_some_and(|eval| eval.corrected + margin <= alpha)
}

/// A move that keeps failing elsewhere will fail here.
fn has_bad_history(node: &Node, candidate: &Candidate) -> bool {
    node.depth <= history_pruning_depth()
        && candidate.history < -history_pruning_per_depth() * node.depth
}

/// A sacrifice needs depth to pay off, and a large one needs more.
fn sheds_material(node: &Node, candidate: &Candidate, caution: i32) -> bool {
    let affordable = if candidate.is_quiet && !candidate.checks {
        quiet_exchange_per_depth_squared() * candidate.likely_depth * candidate.likely_depth
    } else {
        (noisy_exchange_per_depth() * node.depth + candidate.history / exchange_history_divisor())
            .max(0)
    };
    !node.position.exchange_wins(candidate.mv, -affordable * caution)
}
