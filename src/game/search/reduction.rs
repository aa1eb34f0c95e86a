//! Searching unpromising moves and nodes less deeply.

use super::negamax::Tally;
use super::node::{Depth, Node, NodeKind};
use super::params::*;
use super::searcher::Searcher;
use super::threats::Threats;
use crate::board::{Move, Position};

const ONE_PLY: i32 = 1024;

/// 32 times the natural logarithm, in integers so that every CPU agrees.
const LOG: [i32; 64] = {
    let mut table = [0; 64];
    // The logarithm of n / (n - 1) is close to 2 / (2n - 1).
    let (mut sum, mut n) = (0, 2);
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

/// A move about to be pruned or searched.
pub struct Candidate {
    pub mv: Move,
    /// Its place in the order of moves, from 1.
    pub number: i32,
    pub is_quiet: bool,
    pub checks: bool,
    /// Whether it lands on an attacked square.
    pub is_contested: bool,
    /// For a noisy move, its history.
    pub promise: i32,
    /// The part of its reduction that is known before it is played.
    base_reduction: i32,
    /// Roughly the depth at which it would be searched.
    pub likely_depth: Depth,
}

impl Searcher<'_> {
    #[inline(always)]
    pub fn candidate(
        &self,
        node: &Node,
        threats: &Threats,
        (mv, promise): (Move, Option<i32>),
        number: i32,
    ) -> Candidate {
        let position = node.position;
        let is_quiet = !position.is_noisy(mv);
        let (promise, base) = if is_quiet {
            let promise =
                promise.unwrap_or_else(|| self.quiet_history(position, threats.dangers.all)(mv));
            let shortfall = node.shortfall(node.window.alpha);
            let shortfall =
                shortfall.clamp(-reduction_surplus_limit(), reduction_shortfall_limit());
            let base = reduction_quiet_base() + reduction_per_shortfall() * shortfall;
            (promise, base - promise / reduction_promise_divisor())
        } else {
            let history = self.memory.histories.of_noisy(position, mv);
            (history, reduction_noisy_base() - history / reduction_history_divisor())
        };
        let base_reduction = base
            + reduction_per_log_product() * log(node.depth) * log(number) / 1024
            + reduction_not_improving() * i32::from(!node.improving)
            - self.thoroughness;
        Candidate {
            mv,
            number,
            is_quiet,
            checks: threats.is_checking(position, mv),
            is_contested: threats.dangers.all.has(mv.to()),
            promise,
            base_reduction,
            likely_depth: (node.depth - base_reduction / ONE_PLY).clamp(0, node.depth),
        }
    }

    /// Late moves seldom matter, so they are searched shallower first. A mistake costs only
    /// time if the shallow search notices it. Called from the child's ply.
    #[inline(always)]
    pub fn late_move_reduction<N: NodeKind>(
        &self,
        node: &Node,
        candidate: &Candidate,
        next: &Position,
    ) -> Depth {
        let has_noisy_favourite = node.table_move.is_some_and(|mv| node.position.is_noisy(mv));
        let reduction = candidate.base_reduction
            - reduction_hunting_root() * i32::from(N::ROOT && self.root.is_hunting)
            - reduction_pv() * i32::from(N::PV)
            - reduction_former_pv() * i32::from(node.was_pv)
            - reduction_check() * i32::from(next.in_check())
            - reduction_per_correction() * node.eval.map_or(0, |eval| eval.doubt)
            + reduction_cut_node() * i32::from(node.expects_cutoff)
            + reduction_noisy_table_move() * i32::from(has_noisy_favourite)
            + reduction_easy_cutoffs() * i32::from(self.frame(0).cutoffs > 2);
        reduction / ONE_PLY
    }

    #[inline(always)]
    pub fn revise_depth<N: NodeKind>(&self, node: &mut Node) {
        if !N::ROOT && node.excluded.is_none() {
            node.depth += self.hindsight(node) - internal_reduction(node);
            node.depth = node.depth.max(1);
        }
    }

    /// Takes back some of the parent's reduction if its move turned out well, and adds to it
    /// if the move turned out badly.
    fn hindsight(&self, node: &Node) -> Depth {
        let parent = self.frame(-1);
        let (Some(now), Some(before)) = (node.eval, parent.eval) else { return 0 };
        let our_gain = now.corrected - -before;
        if parent.reduction >= hindsight_extension_reduction() && our_gain < 0 {
            1
        } else {
            -i32::from(parent.reduction >= 1 && our_gain > hindsight_reduction_margin())
        }
    }
}

/// A node that the table has no move for is new and badly ordered, or has never had a good one.
fn internal_reduction(node: &Node) -> Depth {
    i32::from(node.depth >= internal_reduction_depth() && node.table_move.is_none())
}

/// Once a move has raised alpha, the others are unlikely to raise it again.
pub fn reduction_after_best<N: NodeKind>(node: &Node, tally: &Tally) -> Depth {
    let is_fitting = (3..=settled_reduction_depth()).contains(&node.depth) && !N::ROOT;
    i32::from(N::PV && is_fitting && tally.best.is_some() && !tally.score.is_decisive())
}

/// The depth at which to confirm a move that beat the best one by `lead` at `reduced` depth.
pub fn depth_after_reduced_success(depth: Depth, reduced: Depth, lead: i32) -> Depth {
    let is_clear = reduced < depth && lead > deeper_margin() + depth;
    (depth + i32::from(is_clear) - i32::from(lead < shallower_margin())).max(1)
}
