//! Bets that a node or a move is not worth searching. None of them may return an unproven mate.

use super::negamax::Tally;
use super::node::{Eval, Node, NodeKind, NonPv, Searched, Window};
use super::params::*;
use super::picker::{Picker, Quiets};
use super::promise::least_promise;
use super::quiescence::Forcing;
use super::reduction::Candidate;
use super::searcher::Searcher;
use super::table::{Bound, Entry};
use super::threats::{Threats, has_endangered_officer};
use crate::game::score::Score;

const USUAL_RISK: i32 = 1024;
/// How often a lead over beta misleads goes by a power of that lead plus this, so risk scales the sum.
const LEAD_ORIGIN: i32 = 60;

impl Searcher<'_> {
    /// A score for the whole node, if one of the bets is on.
    #[inline(always)]
    pub fn prune_node<N: NodeKind>(&mut self, node: &Node) -> Searched<Option<Score>> {
        if N::PV || node.excluded.is_some() || node.window.beta.is_decisive() {
            return Ok(None);
        }
        let Some(eval) = node.eval else { return Ok(table_probcut(node)) };
        if let Some(score) = self.reverse_futility(node, eval) {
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

    /// Far above beta and near the leaves, the opponent will not catch up. Misses deep threats.
    fn reverse_futility(&self, node: &Node, eval: Eval) -> Option<Score> {
        let (position, lead) = (node.position, eval.refined - node.window.beta);
        if node.was_pv || node.depth > reverse_futility_depth() || lead < reverse_futility_minimum()
        {
            return None;
        }
        let usual = reverse_futility_per_depth() * node.depth * self.caution()
            - reverse_futility_improving() * i32::from(node.improving)
            + reverse_futility_doubt_percent() * eval.doubt / 100;
        let needed = (usual + LEAD_ORIGIN) * self.risk(node) / USUAL_RISK;
        // The evaluation makes too little of a piece that can be won.
        let is_safe = lead + LEAD_ORIGIN >= needed
            || (lead + LEAD_ORIGIN >= needed * risk_prey_percent() / 100
                && has_endangered_officer(position, !position.side_to_move()));
        is_safe.then(|| eval.refined.towards(node.window.beta))
    }

    /// A good evaluation misleads more often after a strong move, and less if an answer is known.
    fn risk(&self, node: &Node) -> i32 {
        let answer = node.table_move.map_or(0, |mv| {
            risk_table_move() + risk_noisy_table_move() * i32::from(node.position.is_noisy(mv))
        });
        let risk = USUAL_RISK + risk_per_regard() * self.frame(-1).regard / 1024 - answer;
        risk.clamp(USUAL_RISK / 2, 2 * USUAL_RISK)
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
        let usual = null_move_margin() - null_move_margin_per_depth() * node.depth;
        let margin = (usual + LEAD_ORIGIN).max(0) * self.risk(node) / USUAL_RISK - LEAD_ORIGIN;
        if node.depth < null_move_depth()
            || !node.expects_cutoff
            || eval.refined < beta
            || eval.corrected < beta + margin
            || self.frame(-1).played.is_none()
            || self.ply < self.null_move_floor
            || !position.has_officers(position.side_to_move())
            || has_endangered_officer(position, position.side_to_move())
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

    /// The quiet moves that deserve to come next.
    #[inline(always)]
    pub fn wanted_quiets<N: NodeKind>(&self, node: &Node, alpha: Score, tally: &Tally) -> Quiets {
        if !may_prune::<N>(node, tally) {
            return Quiets::ALL;
        }
        let least_promise = least_promise(node, alpha, tally.moves_seen + 1);
        Quiets { least_promise, all_checks: self.root.is_hunting }
    }

    /// Whether to skip a move that the picker has given.
    #[inline(always)]
    pub fn prunes_move<N: NodeKind>(
        &self,
        node: &Node,
        candidate: &Candidate,
        wanted: Quiets,
        alpha: Score,
        tally: &Tally,
    ) -> bool {
        let last = self.frame(-1).played.map(|last| last.mv);
        if !N::ROOT && self.task.lapses.overlooks(node.position, candidate.mv, last) {
            return true;
        }
        may_prune::<N>(node, tally)
            && (is_futile_capture(node, candidate, alpha)
                || sheds_material(node, candidate, wanted, self.caution()))
    }
}

/// No move is pruned until one has escaped being mated.
fn may_prune<N: NodeKind>(node: &Node, tally: &Tally) -> bool {
    let position = node.position;
    !N::ROOT && !tally.score.is_loss() && position.has_officers(position.side_to_move())
}

/// The bet of ProbCut, on a shallower result that the table already holds.
fn table_probcut(node: &Node) -> Option<Score> {
    let (entry, raised) = (node.entry?, node.window.beta + table_probcut_margin());
    let is_convincing = entry.bound.allows(true) && entry.depth >= node.depth - probcut_reduction();
    (is_convincing && entry.score >= raised && !entry.score.is_decisive()).then_some(raised)
}

/// Capturing too small a piece will not lift an evaluation that lies far below alpha.
fn is_futile_capture(node: &Node, candidate: &Candidate, alpha: Score) -> bool {
    let margin = noisy_futility_base()
        + noisy_futility_per_depth() * candidate.likely_depth
        + 2 * node.position.immediate_gain(candidate.mv);
    !candidate.is_quiet
        && candidate.likely_depth <= noisy_futility_depth()
        && !candidate.checks
        && node.eval.is_some_and(|eval| eval.corrected + margin <= alpha)
}

/// A sacrifice needs depth to pay off, and a large one needs more. A quiet one also needs promise.
fn sheds_material(node: &Node, candidate: &Candidate, wanted: Quiets, caution: i32) -> bool {
    let &Candidate { is_quiet, checks, promise, likely_depth, .. } = candidate;
    let is_spared = checks && wanted.all_checks;
    let affordable = if is_quiet && !candidate.is_contested {
        return false;
    } else if is_quiet && !is_spared && promise - promise_sacrifice() < wanted.least_promise {
        0
    } else if is_quiet && !checks {
        quiet_exchange_per_depth_squared() * likely_depth * likely_depth
    } else {
        (noisy_exchange_per_depth() * node.depth + promise / exchange_history_divisor()).max(0)
    };
    !node.position.exchange_wins(candidate.mv, -affordable * caution)
}
