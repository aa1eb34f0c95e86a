//! How likely a quiet move is to be good, on one scale that orders, prunes and reduces it.
//!
//! The weights follow a logistic fit to how often such moves beat alpha. Some 25,000 more
//! promise multiplies the odds by e.

use super::node::Node;
use super::params::*;
use super::reduction::log;
use super::searcher::Searcher;
use super::threats::{Threats, harassing_squares};
use crate::board::{Move, Position};
use crate::game::score::Score;

/// A greater distance from alpha says no more, and must not hide a mate for ever.
const MAX_DISTANCE: i32 = 1600;

impl Searcher<'_> {
    /// Rates the quiet moves of the current node.
    #[inline(always)]
    pub fn promise(&self, position: &Position, threats: &Threats) -> impl Fn(Move) -> i32 {
        let history = self.quiet_history(position, threats.dangers.all);
        let (killer, countermove) = (self.frame(0).killer, self.countermove());
        let retraction = self.frame(-2).played.map(|ours| Move::new(ours.mv.to(), ours.mv.from()));
        let endangered = threats.dangers.victims(position, position.side_to_move());
        let harassing = harassing_squares(position);
        let neglect = promise_neglect() * i32::from(endangered.any() & !position.in_check());
        move |mv| {
            let kind = position.mover(mv).kind().index();
            let is_exposed = threats.dangers.by_cheaper[kind].has(mv.to());
            let checks = threats.is_checking(position, mv);
            history(mv) - neglect + promise_escape() * i32::from(endangered.has(mv.from()))
                - promise_exposure() * i32::from(is_exposed)
                + promise_check() * i32::from(checks)
                + promise_safe_check() * i32::from(checks & !threats.dangers.all.has(mv.to()))
                + promise_attack() * i32::from(harassing[kind].has(mv.to()) & !is_exposed)
                + promise_killer() * i32::from(Some(mv) == killer)
                + promise_countermove() * i32::from(Some(mv) == countermove)
                - promise_retraction() * i32::from(Some(mv) == retraction)
        }
    }
}

/// The promise that a quiet move needs in order to be searched as move `number`. It rises as moves
/// fail and as the evaluation falls short of alpha, and so does the work of both late move pruning
/// and futility pruning.
#[inline(always)]
pub fn least_promise(node: &Node, alpha: Score, number: i32) -> i32 {
    let shortfall = node.shortfall(alpha);
    let per_root = if shortfall > 0 { demand_per_shortfall() } else { -demand_per_surplus() };
    per_root * shortfall.abs().min(MAX_DISTANCE).cast_unsigned().isqrt().cast_signed()
        + demand_per_log_number() * log(number)
        - demand_improving() * i32::from(node.improving)
        - allowance(node)
}

/// The deeper a node, the more a mistake in it costs. One is likelier where the evaluation is in
/// doubt, or where some move is expected to succeed.
#[inline(always)]
fn allowance(node: &Node) -> i32 {
    allowance_base()
        + allowance_per_depth() * node.depth
        + allowance_per_doubt() * node.eval.map_or(0, |eval| eval.doubt)
        + allowance_cut_node() * i32::from(node.expects_cutoff)
}

/// How much likelier than usual a move is to succeed, given its place in the order.
pub fn regard(promise: i32, number: i32) -> i32 {
    regard_base() + promise - regard_per_log_number() * log(number)
}
