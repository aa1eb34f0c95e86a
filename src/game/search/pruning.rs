//! Forward pruning: bets that a node or a move is not worth searching.
//! None of them may return an unproven mate.

use super::invariants::assert_not_decisive;
use super::node::{Candidate, Eval, MoveResults, Node, NodeKind, NonPv, SearchResult};
use super::ordering::{MovePicker, Threats, WantedQuiets, has_threatened_piece};
use super::params::*;
use super::reductions::log;
use super::searcher::Searcher;
use super::tables::TtEntry;
use super::window::{Bound, Window};
use crate::game::score::Score;

/// LMP counts the evaluation's distance from alpha only up to this. A greater one says no more, and
/// would prune a mating move at every depth.
const MAX_DISTANCE: i32 = 1600;

impl Searcher<'_> {
    /// A score for the whole node, if one of the pruning methods applies.
    #[inline(always)]
    pub fn prune_node<N: NodeKind>(&mut self, node: &Node) -> SearchResult<Option<Score>> {
        if N::PV || node.excluded.is_some() || node.window.beta.is_decisive() {
            return Ok(None);
        }
        let Some(eval) = node.eval else { return Ok(tt_probcut(node)) };
        if let Some(score) = self.reverse_futility(node, eval) {
            return Ok(Some(score));
        }
        if let Some(score) = self.null_move(node, eval)? {
            return Ok(Some(score));
        }
        Ok(self.probcut(node, eval)?.or_else(|| tt_probcut(node)))
    }

    /// The factor on the margins. The tactical mode widens them, so that sacrifices get searched.
    fn margin_factor(&self) -> i32 {
        if self.root.is_tactical { hunting_caution() } else { 1 }
    }

    /// Reverse futility pruning (RFP): far above beta and near the leaves, the opponent will not
    /// catch up, least of all if its last move has lost ground. It misses deep threats.
    fn reverse_futility(&self, node: &Node, eval: Eval) -> Option<Score> {
        if node.tt_pv || node.depth > reverse_futility_depth() {
            return None;
        }
        let is_worsening = node.last_move_gain(self.stack.parent()).is_some_and(|gain| gain < 0);
        let margin = reverse_futility_per_depth() * node.depth * self.margin_factor()
            - reverse_futility_improving() * i32::from(node.improving)
            - reverse_futility_worsening() * i32::from(is_worsening)
            + reverse_futility_complexity_percent() * eval.complexity / 100;
        if eval.refined - node.window.beta < margin.max(reverse_futility_minimum()) {
            return None;
        }
        let score = eval.refined.towards(node.window.beta);
        assert_not_decisive(score);
        Some(score)
    }

    /// Null move pruning (NMP): if passing still reaches beta, some move will. That is false in
    /// zugzwang, so it needs pieces on the board, and at high depth a verification search.
    fn null_move(&mut self, node: &Node, eval: Eval) -> SearchResult<Option<Score>> {
        let position = node.position;
        let beta = node.window.beta;
        let margin = null_move_margin() - null_move_margin_per_depth() * node.depth;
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
        let depth = node.depth - null_move_reduction() - node.depth / null_move_depth_divisor();
        let child = self.make_null_move(position);
        let score = self.scout(&child, beta, depth, false)?;
        if score < beta {
            return Ok(None);
        }
        // A win after passing proves nothing, since passing is no legal move.
        let score = if score.is_win() { beta } else { score };
        assert_not_decisive(score);
        if node.depth < null_move_verification_depth() || self.null_move_floor > 0 {
            return Ok(Some(score));
        }
        self.null_move_floor = self.ply() + 1 + depth.max(0) as usize * 3 / 4;
        let verified = self.search::<NonPv>(Node::new(position, node.window, depth, false));
        self.null_move_floor = 0;
        Ok((verified? >= beta).then_some(score))
    }

    /// ProbCut: a capture that beats beta by a margin in a shallow search will do so in a deep one.
    fn probcut(&mut self, node: &Node, eval: Eval) -> SearchResult<Option<Score>> {
        let margin = probcut_margin() - probcut_improving() * i32::from(node.improving);
        let position = node.position;
        let raised_beta = node.window.beta + margin;
        if node.depth < probcut_depth()
            || raised_beta.is_decisive()
            || node.searched_entry().is_some_and(|entry| entry.score < raised_beta)
        {
            return Ok(None);
        }
        let depth = node.depth - probcut_reduction();
        let mut picker = MovePicker::noisy_only(position, node.tt_move);
        while let Some(mv) = picker.next(&self.scorer(position, &Threats::UNKNOWN)) {
            self.tt.prefetch(position.likely_key_after(mv));
            if !position.see_at_least(mv, (raised_beta - eval.corrected) * 2 / 3) {
                continue;
            }
            let mut child = position.clone();
            self.make_move(&mut child, mv)?;
            let mut score = self.quiesce_child::<NonPv>(&child, Window::null(raised_beta))?;
            if score >= raised_beta {
                score = self.scout(&child, raised_beta, depth, !node.cut_node)?;
            }
            if score >= raised_beta {
                let entry = TtEntry {
                    mv: Some(mv),
                    score,
                    eval: Some(eval.raw),
                    depth: depth + 1,
                    bound: Bound::Lower,
                    tt_pv: node.tt_pv,
                };
                self.tt.store(position, self.ply(), entry);
                return Ok(Some(if score.is_win() { score } else { score - margin }));
            }
        }
        Ok(None)
    }

    /// The quiet moves that deserve to come next.
    #[inline(always)]
    pub fn wanted_quiets<N: NodeKind>(
        &self,
        node: &Node,
        alpha: Score,
        results: &MoveResults,
    ) -> WantedQuiets {
        if !may_prune::<N>(node, results) {
            return WantedQuiets::ALL;
        }
        let min_score = lmp_threshold(node, alpha, results.moves_seen + 1);
        WantedQuiets { min_score, all_checks: self.root.is_tactical }
    }

    /// Whether to skip a move that the picker has given.
    #[inline(always)]
    pub fn prunes_move<N: NodeKind>(
        &self,
        node: &Node,
        candidate: &Candidate,
        wanted: WantedQuiets,
        alpha: Score,
        results: &MoveResults,
    ) -> bool {
        may_prune::<N>(node, results)
            && (quiet_futility(node, candidate, alpha, self.margin_factor())
                || capture_futility(node, candidate, alpha)
                || see_pruning(node, candidate, wanted, self.margin_factor()))
    }
}

/// No move is pruned until one has escaped being mated, or has held a known draw.
fn may_prune<N: NodeKind>(node: &Node, results: &MoveResults) -> bool {
    let position = node.position;
    !N::ROOT
        && !results.best_score.is_loss()
        && position.has_non_pawn_pieces(position.side_to_move())
        && !node.needs_drawing_move(results.best_score)
}

/// Late move pruning (LMP): the score that a quiet move needs in order to be searched as move
/// `number`. It rises as moves fail and as the evaluation falls short.
#[inline(always)]
fn lmp_threshold(node: &Node, alpha: Score, number: i32) -> i32 {
    let shortfall = node.shortfall(alpha);
    let weight = if shortfall > 0 { lmp_per_shortfall() } else { -lmp_per_surplus() };
    let distance = shortfall.abs().min(MAX_DISTANCE);
    weight * distance.cast_unsigned().isqrt().cast_signed() + lmp_per_log_number() * log(number)
        - lmp_improving() * i32::from(node.improving)
        - lmp_allowance(node)
}

/// What is taken off the LMP threshold. It grows with the depth, where a mistake costs more. It
/// also grows where a mistake is likelier: if the evaluation is in doubt, or a cutoff is expected.
#[inline(always)]
fn lmp_allowance(node: &Node) -> i32 {
    lmp_allowance_base()
        + lmp_allowance_per_depth() * node.depth
        + lmp_allowance_per_complexity() * node.eval.map_or(0, |eval| eval.complexity)
        + lmp_allowance_cut_node() * i32::from(node.cut_node)
}

/// The bet of ProbCut, on a shallower result that the TT already holds.
fn tt_probcut(node: &Node) -> Option<Score> {
    let entry = node.entry?;
    let raised_beta = node.window.beta + tt_probcut_margin();
    let is_convincing =
        entry.bound.is_lower_or_exact() && entry.depth >= node.depth - probcut_reduction();
    if !is_convincing || entry.score < raised_beta || entry.score.is_decisive() {
        return None;
    }
    assert_not_decisive(raised_beta);
    Some(raised_beta)
}

/// Futility pruning: a quiet move will not lift an evaluation far below alpha in the plies that LMR
/// leaves it. It reaches depths at which LMP's allowance has grown too large to prune.
fn quiet_futility(node: &Node, candidate: &Candidate, alpha: Score, margin_factor: i32) -> bool {
    let margin = quiet_futility_base() + quiet_futility_per_depth() * candidate.lmr_depth;
    candidate.is_quiet
        && candidate.lmr_depth <= quiet_futility_depth()
        && !candidate.checks
        && node.eval.is_some_and(|eval| eval.corrected + margin * margin_factor <= alpha)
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
        && !node.is_small_ending()
}

/// SEE pruning: a sacrifice needs depth to pay off, and a large one needs more. A quiet one also
/// needs a good score.
fn see_pruning(
    node: &Node,
    candidate: &Candidate,
    wanted: WantedQuiets,
    margin_factor: i32,
) -> bool {
    let &Candidate { is_quiet, checks, score, lmr_depth, .. } = candidate;
    if is_quiet && !candidate.lands_on_attacked {
        return false;
    }
    let is_spared = checks && wanted.all_checks;
    let affordable = if is_quiet && !is_spared && score - quiet_order_sacrifice() < wanted.min_score
    {
        0
    } else if is_quiet && !checks {
        quiet_see_per_depth_squared() * lmr_depth * lmr_depth
    } else {
        (noisy_see_per_depth() * node.depth + score / see_history_divisor()).max(0)
    };
    !node.position.see_at_least(candidate.mv, -affordable * margin_factor)
}
