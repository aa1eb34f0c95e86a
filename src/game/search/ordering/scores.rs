//! How likely a move is to be good. A quiet move's score orders, prunes and reduces it.
//!
//! The quiet weights follow a logistic fit to how often such moves beat alpha. A score that is
//! higher by about 25,000 multiplies the odds by e.

use super::threats::{Threats, threatening_squares};
use crate::board::{Move, Position};
use crate::game::search::params::*;
use crate::game::search::stack::Stack;
use crate::game::search::tables::Histories;

/// Scores the moves of the node at the top of the `stack`.
#[derive(Clone, Copy)]
pub struct MoveScorer<'a> {
    pub position: &'a Position,
    pub threats: &'a Threats,
    pub histories: &'a Histories,
    pub stack: &'a Stack,
}

impl MoveScorer<'_> {
    /// The most valuable victim (MVV) first, adjusted by capture history and for a check.
    #[inline(always)]
    pub fn noisy(&self, mv: Move) -> i32 {
        noisy_order_victim() * self.position.immediate_gain(mv)
            + self.histories.noisy_score(self.position, mv)
            + noisy_order_check() * i32::from(self.threats.checks.include(self.position, mv))
    }

    #[inline(always)]
    pub fn prefetch_quiets(&self) {
        self.histories.prefetch_quiet_scores(self.position, self.stack.continuations(0));
    }

    #[inline(always)]
    pub fn quiet_history(&self) -> impl Fn(Move) -> i32 {
        let earlier = self.stack.continuations(0);
        self.histories.quiet_scores(self.position, self.threats.unsafe_squares.all, earlier)
    }

    /// Scores a quiet move by its histories, by whether it is the killer, and by what it attacks
    /// and leaves attacked.
    #[inline(always)]
    pub fn quiets(&self) -> impl Fn(Move) -> i32 {
        let Self { position, threats, stack, .. } = *self;
        let history = self.quiet_history();
        let killer = stack.here().killer;
        let endangered = threats.unsafe_squares.threatened_pieces;
        let threatening = threatening_squares(position);
        // While a piece is threatened, every move pays this, and only an escape makes up for it.
        let neglect = quiet_order_neglect() * i32::from(endangered.any() & !position.in_check());
        move |mv| {
            let kind = position.moved_piece(mv).kind().index();
            let is_exposed = threats.unsafe_squares.by_cheaper[kind].has(mv.to());
            let checks = threats.checks.include(position, mv);
            history(mv) - neglect + quiet_order_escape() * i32::from(endangered.has(mv.from()))
                - quiet_order_exposure() * i32::from(is_exposed)
                + quiet_order_check() * i32::from(checks)
                + quiet_order_safe_check()
                    * i32::from(checks & !threats.unsafe_squares.all.has(mv.to()))
                + quiet_order_attack() * i32::from(threatening[kind].has(mv.to()) & !is_exposed)
                + quiet_order_killer() * i32::from(Some(mv) == killer)
        }
    }
}
