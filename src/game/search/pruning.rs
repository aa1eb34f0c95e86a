//! Forward pruning: bets that a node or a move is not worth searching.
//! None of them may return an unproven mate.

use super::node::{Candidate, Eval, Node, NodeKind, NonPv, Searched, Tally};
use super::ordering::{MovePicker, Quiets, Threats, has_threatened_piece};
use super::params::*;
use super::reductions::log;
use super::searcher::Searcher;
use super::tables::TtEntry;
use super::window::{Bound, Window};
use crate::game::score::Score;

/// A greater distance from alpha says no more, and must not hide a mate for ever.
const MAX_DISTANCE: i32 = 1600;
const USUAL_RISK: i32 = 1024;
/// A lead over beta misleads less often as that lead plus this grows, so risk scales their sum.
const LEAD_ORIGIN: i32 = 60;

impl Searcher<'_> {
    /// A score for the whole node, if one of the bets is on.
    #[inline(always)]
    pub fn prune_node<N: NodeKind>(&mut self, node: &Node) -> Searched<Option<Score>> {
        if N::PV || node.excluded.is_some() || node.window.beta.is_decisive() {
            return Ok(None);
        }
        let Some(eval) = node.eval else { return Ok(tt_probcut(node)) };
        if let Some(score) = self.reverse_futility(node, eval) {
            return Ok(Some(score));
        }
        if let Some(score) = self.razor(node, eval)? {
            return Ok(Some(score));
        }
        if let Some(score) = self.null_move(node, eval)? {
            return Ok(Some(score));
        }
        Ok(self.probcut(node, eval)?.or_else(|| tt_probcut(node)))
    }

    /// The factor on the margins that a sacrifice has to get past.
    fn caution(&self) -> i32 {
        if self.root.is_hunting { hunting_caution() } else { 1 }
    }

    /// Reverse futility pruning (RFP): far above beta and near the leaves, the opponent will not
    /// catch up. Misses deep threats.
    fn reverse_futility(&self, node: &Node, eval: Eval) -> Option<Score> {
        let (position, lead) = (node.position, eval.refined - node.window.beta);
        if node.tt_pv || node.depth > reverse_futility_depth() || lead < reverse_futility_minimum()
        {
            return None;
        }
        let usual = reverse_futility_per_depth() * node.depth * self.caution()
            - reverse_futility_improving() * i32::from(node.improving)
            + reverse_futility_complexity_percent() * eval.complexity / 100;
        let needed = (usual + LEAD_ORIGIN) * self.risk(node) / USUAL_RISK;
        // The evaluation makes too little of a piece that can be won.
        let is_safe = lead + LEAD_ORIGIN >= needed
            || (lead + LEAD_ORIGIN >= needed * risk_prey_percent() / 100
                && has_threatened_piece(node.attack_maps, !position.side_to_move()));
        is_safe.then(|| eval.refined.towards(node.window.beta))
    }

    /// A good evaluation misleads more often after a strong move, and less if an answer is known.
    fn risk(&self, node: &Node) -> i32 {
        let answer = node.tt_move.map_or(0, |mv| {
            risk_tt_move() + risk_noisy_tt_move() * i32::from(node.position.is_noisy(mv))
        });
        let risk =
            USUAL_RISK + risk_per_confidence() * self.stack.parent().confidence / 1024 - answer;
        risk.clamp(USUAL_RISK / 2, 2 * USUAL_RISK)
    }

    /// Razoring: far below alpha and near the leaves, only a capture could help. Misses quiet mates.
    fn razor(&mut self, node: &Node, eval: Eval) -> Searched<Option<Score>> {
        let margin = razor_base() + razor_per_depth_squared() * node.depth * node.depth;
        if node.depth > razor_depth() || eval.refined + margin * self.caution() > node.window.alpha
        {
            return Ok(None);
        }
        self.quiesce::<NonPv>(node.position, node.window, self.forcing_at_horizon()).map(Some)
    }

    /// Null move pruning (NMP): if passing still reaches beta, some move will. That is false in
    /// zugzwang, so it needs pieces on the board, and at high depth a verification search.
    fn null_move(&mut self, node: &Node, eval: Eval) -> Searched<Option<Score>> {
        let (position, beta) = (node.position, node.window.beta);
        let usual = null_move_margin() - null_move_margin_per_depth() * node.depth;
        let margin = (usual + LEAD_ORIGIN).max(0) * self.risk(node) / USUAL_RISK - LEAD_ORIGIN;
        if node.depth < null_move_depth()
            || !node.cut_node
            || eval.refined < beta
            || eval.corrected < beta + margin
            || self.stack.parent().played.is_none()
            || self.ply() < self.null_move_floor
            || !position.has_non_pawn_pieces(position.side_to_move())
            || has_threatened_piece(node.attack_maps, position.side_to_move())
        {
            return Ok(None);
        }
        let surplus = ((eval.refined - beta) / null_move_surplus_divisor()).min(3);
        let depth =
            node.depth - null_move_reduction() - node.depth / null_move_depth_divisor() - surplus;
        let child = self.make_null_move(position);
        let score = self.scout(&child, beta, depth, false)?;
        if score < beta {
            return Ok(None);
        }
        let score = if score.is_win() { beta } else { score };
        if node.depth < null_move_verification_depth() || self.null_move_floor > 0 {
            return Ok(Some(score));
        }
        self.null_move_floor = self.ply() + 1 + depth.max(0) as usize * 3 / 4;
        let verified = self.search::<NonPv>(Node::new(position, node.window, depth, false));
        self.null_move_floor = 0;
        Ok((verified? >= beta).then_some(score))
    }

    /// ProbCut: a capture that beats beta by a margin in a shallow search will do so in a deep one.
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
        let mut picker = MovePicker::noisy_only(position, node.tt_move);
        while let Some(mv) = picker.next(&self.scorer(position, &Threats::UNKNOWN)) {
            self.tt.prefetch(position.likely_key_after(mv));
            if !position.see_at_least(mv, (raised - eval.corrected) * 2 / 3) {
                continue;
            }
            let mut child = position.clone();
            self.make_move(&mut child, mv)?;
            let mut score = self.quiesce_child::<NonPv>(&child, Window::null(raised))?;
            if score >= raised {
                score = self.scout(&child, raised, depth, !node.cut_node)?;
            }
            if score >= raised {
                let (mv, eval, tt_pv) = (Some(mv), Some(eval.raw), node.tt_pv);
                let entry =
                    TtEntry { mv, score, eval, depth: depth + 1, bound: Bound::Lower, tt_pv };
                self.tt.store(position, self.ply(), entry);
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
        let least_score = lmp_threshold(node, alpha, tally.moves_seen + 1);
        Quiets { least_score, all_checks: self.root.is_hunting }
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
        may_prune::<N>(node, tally)
            && (capture_futility(node, candidate, alpha)
                || see_pruning(node, candidate, wanted, self.caution()))
    }
}

/// No move is pruned until one has escaped being mated, or has held a known draw.
fn may_prune<N: NodeKind>(node: &Node, tally: &Tally) -> bool {
    let position = node.position;
    !N::ROOT
        && !tally.score.is_loss()
        && position.has_non_pawn_pieces(position.side_to_move())
        && !node.is_holding_draw(tally.score)
}

/// Late move pruning (LMP) and futility pruning in one: the score that a quiet move needs in order
/// to be searched as move `number`. It rises as moves fail and as the evaluation falls short.
#[inline(always)]
fn lmp_threshold(node: &Node, alpha: Score, number: i32) -> i32 {
    let shortfall = node.shortfall(alpha);
    let per_root = if shortfall > 0 { lmp_per_shortfall() } else { -lmp_per_surplus() };
    per_root * shortfall.abs().min(MAX_DISTANCE).cast_unsigned().isqrt().cast_signed()
        + lmp_per_log_number() * log(number)
        - lmp_improving() * i32::from(node.improving)
        - lmp_allowance(node)
}

/// The deeper a node, the more a mistake in it costs. One is likelier where the evaluation is in
/// doubt, or where some move is expected to succeed.
#[inline(always)]
fn lmp_allowance(node: &Node) -> i32 {
    lmp_allowance_base()
        + lmp_allowance_per_depth() * node.depth
        + lmp_allowance_per_complexity() * node.eval.map_or(0, |eval| eval.complexity)
        + lmp_allowance_cut_node() * i32::from(node.cut_node)
}

/// The bet of ProbCut, on a shallower result that the TT already holds.
fn tt_probcut(node: &Node) -> Option<Score> {
    let (entry, raised) = (node.entry?, node.window.beta + tt_probcut_margin());
    let is_convincing = entry.bound.allows(true) && entry.depth >= node.depth - probcut_reduction();
    (is_convincing && entry.score >= raised && !entry.score.is_decisive()).then_some(raised)
}

/// Futility pruning: capturing too small a piece will not lift an evaluation far below alpha.
fn capture_futility(node: &Node, candidate: &Candidate, alpha: Score) -> bool {
    let margin = noisy_futility_base()
        + noisy_futility_per_depth() * candidate.lmr_depth
        + 2 * node.position.immediate_gain(candidate.mv);
    !candidate.is_quiet
        && candidate.lmr_depth <= noisy_futility_depth()
        && !candidate.checks
        && node.eval.is_some_and(|eval| eval.corrected + margin <= alpha)
        && !node.is_bare_ending()
}

/// SEE pruning: a sacrifice needs depth to pay off, and a large one needs more. A quiet one also
/// needs a good score.
fn see_pruning(node: &Node, candidate: &Candidate, wanted: Quiets, caution: i32) -> bool {
    let &Candidate { is_quiet, checks, score, lmr_depth, .. } = candidate;
    let is_spared = checks && wanted.all_checks;
    let affordable = if is_quiet && !candidate.is_contested {
        return false;
    } else if is_quiet && !is_spared && score - quiet_order_sacrifice() < wanted.least_score {
        0
    } else if is_quiet && !checks {
        quiet_see_per_depth_squared() * lmr_depth * lmr_depth
    } else {
        (noisy_see_per_depth() * node.depth + score / see_history_divisor()).max(0)
    };
    !node.position.see_at_least(candidate.mv, -affordable * caution)
}
