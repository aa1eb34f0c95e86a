//! Reductions: searching unpromising moves and nodes less deeply.

use super::node::{Candidate, MoveResults, Node, NodeKind};
use super::ordering::MoveScorer;
use super::params::*;
use super::stack::{Frame, Stack};
use super::window::Depth;
use crate::board::Move;

const ONE_PLY: i32 = 1024;

/// 32 times the natural logarithm, in integers so that every CPU agrees.
const LOG: [i32; 64] = {
    let mut table = [0; 64];
    // The logarithm of n / (n - 1) is close to 2 / (2n - 1).
    let mut sum = 0;
    let mut n = 2;
    while n < 64 {
        sum += (64 << 16) / (2 * n - 1);
        table[n as usize] = (sum + (1 << 16)) >> 16;
        n += 1;
    }
    table
};

pub fn log(value: i32) -> i32 {
    LOG[value.min(63) as usize]
}

impl Candidate {
    /// The picker's move of this `number`, with its `quiet_score` if it has one.
    /// The `lmr_discount` is taken off its reduction.
    #[inline(always)]
    pub fn new(
        node: &Node,
        scorer: &MoveScorer,
        mv: Move,
        quiet_score: Option<i32>,
        number: i32,
        lmr_discount: i32,
    ) -> Self {
        let MoveScorer { position, threats, histories, .. } = *scorer;
        let is_quiet = !position.is_noisy(mv);
        let (score, base) = if is_quiet {
            let history = scorer.quiet_history()(mv);
            let score = quiet_score.unwrap_or(history);
            // The fixed bonuses are guesses from the board, so they count less than experience.
            let merit = history + (score - history) * lmr_fixed_bonus_percent() / 100;
            let shortfall = node.shortfall(node.window.alpha);
            let shortfall = shortfall.clamp(-lmr_surplus_limit(), lmr_shortfall_limit());
            let base = lmr_quiet_base() + lmr_per_shortfall() * shortfall;
            (score, base - merit / lmr_quiet_order_divisor())
        } else {
            let history = histories.noisy_score(position, mv);
            (history, lmr_noisy_base() - history / lmr_history_divisor())
        };
        let base_reduction = base
            + lmr_per_log_product() * log(node.depth) * log(number) / 1024
            + lmr_not_improving() * i32::from(!node.improving)
            - lmr_discount;
        Self {
            mv,
            number,
            is_quiet,
            checks: threats.checks.include(position, mv),
            lands_on_attacked: threats.unsafe_squares.all.has(mv.to()),
            score,
            base_reduction,
            lmr_depth: (node.depth - base_reduction / ONE_PLY).clamp(0, node.depth),
        }
    }
}

/// Late move reductions (LMR): late moves seldom matter, so they are searched shallower first.
/// A mistake costs only time if the shallow search notices it.
#[inline(always)]
pub fn lmr<N: NodeKind>(
    node: &Node,
    stack: &Stack,
    candidate: &Candidate,
    is_tactical: bool,
) -> Reduction {
    let has_noisy_tt_move = node.tt_move.is_some_and(|mv| node.position.is_noisy(mv));
    let has_failed_low =
        node.searched_entry().is_some_and(|entry| entry.score <= node.window.alpha);
    Reduction(
        candidate.base_reduction
            - hunting_root_discount::<N>(node, is_tactical)
            - lmr_hunting_check() * i32::from(candidate.checks && is_tactical)
            - lmr_pv() * i32::from(N::PV)
            - former_pv_discount(node)
            - lmr_per_correction() * node.eval.map_or(0, |eval| eval.complexity)
            + lmr_cut_node() * i32::from(node.cut_node)
            + lmr_cut_node_no_tt_move() * i32::from(node.cut_node && node.tt_move.is_none())
            + lmr_noisy_tt_move() * i32::from(has_noisy_tt_move)
            + lmr_tt_fail_low() * i32::from(has_failed_low)
            + lmr_easy_cutoffs() * i32::from(stack.below(1).cutoffs > 2),
    )
}

/// In the tactical mode, any root move may be a winning sacrifice, so a late one may even be
/// searched deeper than the first. Against a bare king that would mislead: each ply adds to the
/// score there, so the deepest move would always look best.
#[inline(always)]
fn hunting_root_discount<N: NodeKind>(node: &Node, is_tactical: bool) -> i32 {
    let applies = N::ROOT && is_tactical && node.position.bare_king().is_none();
    lmr_hunting_root() * i32::from(applies)
}

/// A node that was on the PV may return to it, above all if its entry is deep or beats alpha.
/// Other engines have found that a larger discount pays only at long clocks.
#[inline(always)]
fn former_pv_discount(node: &Node) -> i32 {
    if !node.tt_pv {
        return 0;
    }
    let searched = node.searched_entry();
    let beats_alpha = searched.is_some_and(|entry| entry.score > node.window.alpha);
    let is_deep = searched.is_some_and(|entry| entry.depth >= node.depth);
    lmr_former_pv()
        + lmr_former_pv_beats_alpha() * i32::from(beats_alpha)
        + lmr_former_pv_deep() * i32::from(is_deep)
}

/// How little is expected of a move, in 1/1024 of a ply.
#[derive(Clone, Copy)]
pub struct Reduction(i32);

impl Reduction {
    /// The depth for a late move. A very promising one gains up to two plies.
    pub fn for_late_move(self, depth: Depth) -> Depth {
        (depth - self.0 / ONE_PLY).clamp(1, depth + 2)
    }

    /// The depth for a first move that is not the TT's. It is never searched again, so it loses a
    /// ply or two only if it looks very poor.
    pub fn for_first_move(self, depth: Depth) -> Depth {
        let excess = self.0 - lmr_first_move_threshold();
        (depth - i32::from(excess > 0) - i32::from(excess > lmr_first_move_step())).max(1)
    }
}

/// The node's depth, once its TT entry and its evaluation are known.
#[inline(always)]
pub fn revised_depth<N: NodeKind>(node: &Node, parent: &Frame) -> Depth {
    if N::ROOT || node.excluded.is_some() {
        return node.depth;
    }
    (node.depth + hindsight_extension(node, parent) - iir::<N>(node)).max(1)
}

/// Takes back a ply of a large reduction, if the parent's move has turned out well.
fn hindsight_extension(node: &Node, parent: &Frame) -> Depth {
    let has_gained = node.last_move_gain(parent).is_some_and(|gain| gain > 0);
    i32::from(parent.reduction >= hindsight_extension_reduction() && has_gained)
}

/// Internal iterative reduction (IIR): a node that should have a good move, and has none in the TT,
/// is new and badly ordered. A node that is expected to fail low never has one, and is spared.
/// Other engines have found that more of it does badly at long clocks.
fn iir<N: NodeKind>(node: &Node) -> Depth {
    i32::from((N::PV || node.cut_node) && node.depth >= iir_depth() && node.tt_move.is_none())
}

/// Once a move has raised alpha, the others are unlikely to raise it again, and lose a ply.
pub fn reduction_after_best<N: NodeKind>(node: &Node, results: &MoveResults) -> Depth {
    let applies = (3..=settled_reduction_depth()).contains(&node.depth) && !N::ROOT;
    i32::from(N::PV && applies && results.best_move.is_some() && !results.best_score.is_decisive())
}

/// The depth of the re-search after LMR. At the `reduced` depth, the move was ahead of the best one
/// by `lead`. A clear lead earns it one more ply, and a narrow one costs it a ply.
pub fn re_search_depth(depth: Depth, reduced: Depth, lead: i32) -> Depth {
    let is_clear = reduced < depth && lead > lmr_deeper_margin() + depth;
    (depth + i32::from(is_clear) - i32::from(lead < lmr_shallower_margin())).max(1)
}
