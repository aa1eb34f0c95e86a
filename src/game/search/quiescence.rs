//! The search beyond the horizon: captures and answers to check, until the position is quiet.

use super::node::{Depth, Node, NodeKind, Searched, Window};
use super::params::*;
use super::picker::{Picker, Quiets};
use super::searcher::Searcher;
use super::table::{Bound, Entry};
use super::threats::{Threats, safe_quiet_checks};
use crate::board::{Move, Position};
use crate::game::score::Score;

/// Which moves a quiescence node tries. The values are the depths under which the table files it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Forcing {
    /// Quiet checks too, which find the mates behind sacrifices.
    WithChecks = 0,
    Captures = -1,
}

impl Searcher<'_> {
    pub fn forcing_at_horizon(&self) -> Forcing {
        if self.root.is_hunting { Forcing::WithChecks } else { Forcing::Captures }
    }

    pub fn quiesce<N: NodeKind>(
        &mut self,
        position: &Position,
        window: Window,
        forcing: Forcing,
    ) -> Searched {
        let mut node = Node::new(position, window, forcing as Depth, false);
        if let Some(score) = self.settle_by_rules::<N>(&mut node) {
            return Ok(score);
        }
        if let Some(score) = self.consult_table::<N>(&mut node) {
            return Ok(score);
        }
        self.assess(&mut node);
        // The side to move may decline every capture, but it may not stay in check.
        let standing = node.eval.map_or(Score::mated_at(self.ply), |eval| eval.refined);
        if standing >= node.window.beta {
            return Ok(standing.towards(node.window.beta));
        }
        let (score, mv) = self.search_forcing_moves::<N>(&node, standing)?;
        let bound = if score >= node.window.beta { Bound::Lower } else { Bound::Upper };
        let eval = node.eval.map(|eval| eval.raw);
        let was_pv = node.entry.is_some_and(|entry| entry.was_pv);
        self.task.table.store(
            position,
            self.ply,
            Entry { mv, score, eval, depth: node.depth, bound, was_pv },
        );
        Ok(score)
    }

    #[inline(always)]
    fn search_forcing_moves<N: NodeKind>(
        &mut self,
        node: &Node,
        standing: Score,
    ) -> Searched<(Score, Option<Move>)> {
        let (position, mut window) = (node.position, node.window);
        let (mut best_score, mut best, mut searched) = (standing, None, 0);
        window.alpha = window.alpha.max(standing);
        let mut picker = match node.eval {
            Some(_) => Picker::noisy_only(position, node.table_move),
            None => Picker::new(node.table_move),
        };
        let wants_checks = node.depth == Forcing::WithChecks as Depth && node.eval.is_some();
        let mut checks = wants_checks.then_some(position).into_iter().flat_map(safe_quiet_checks);
        while let Some(mv) =
            picker.next(self, position, &Threats::UNKNOWN).or_else(|| checks.next())
        {
            if !best_score.is_loss() && self.skips_forcing_move(node, mv, window.alpha, searched) {
                continue;
            }
            searched += 1;
            let score = -self.descend(position, mv, |searcher, next| {
                searcher.quiesce::<N>(next, window.flipped(), Forcing::Captures)
            })?;
            best_score = best_score.max(score);
            if !best_score.is_loss() {
                picker.quiets = Quiets::NONE;
            }
            if score > window.alpha {
                (best, window.alpha) = (Some(mv), score);
                if N::PV {
                    self.extend_variation(mv);
                }
                if score >= window.beta {
                    return Ok((score.towards(window.beta), best));
                }
            }
        }
        Ok((best_score, best))
    }

    /// Skips captures that lose material and, recaptures aside, late or too small ones.
    #[inline(always)]
    fn skips_forcing_move(&self, node: &Node, mv: Move, alpha: Score, searched: i32) -> bool {
        let (position, last) = (node.position, self.frame(-1).played.map(|last| last.mv));
        if self.task.lapses.overlooks(position, mv, last) {
            return true;
        }
        if node.eval.is_some() && !position.is_noisy(mv) {
            // A check, which was generated only because it is safe.
            return false;
        }
        let is_urgent = last.is_some_and(|last| last.to() == mv.to()) || mv.promotion().is_some();
        let shortfall = node.shortfall(alpha);
        let needed = if shortfall > quiescence_shortfall() && !self.root.is_hunting {
            (shortfall - quiescence_shortfall()) / 2
        } else if shortfall > quiescence_futility() && !is_urgent {
            1
        } else {
            quiescence_exchange()
        };
        (searched >= quiescence_moves() && !is_urgent) || !position.exchange_wins(mv, needed)
    }
}
