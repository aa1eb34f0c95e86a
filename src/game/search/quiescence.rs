//! Quiescence search: beyond the horizon, captures and answers to check, until the position is quiet.

use super::node::{Node, NodeKind, Searched};
use super::ordering::{MovePicker, Quiets, Threats, safe_quiet_checks};
use super::params::*;
use super::searcher::Searcher;
use super::tables::TtEntry;
use super::window::{Bound, Depth, Window};
use crate::board::{Move, Position};
use crate::game::score::Score;

/// Which moves a quiescence node tries. The values are the depths under which the TT files it.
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
        let attack_maps = self.survey(position);
        node.attack_maps = &attack_maps;
        if let Some(score) = self.probe_tt::<N>(&mut node) {
            return Ok(score);
        }
        self.static_eval(&mut node);
        // Stand pat: the side to move may decline every capture, but it may not stay in check.
        let standing = node.eval.map_or(Score::mated_at(self.ply()), |eval| eval.refined);
        if standing >= node.window.beta {
            return Ok(standing.towards(node.window.beta));
        }
        let (score, mv) = self.search_forcing_moves::<N>(&node, standing)?;
        let bound = if score >= node.window.beta { Bound::Lower } else { Bound::Upper };
        let eval = node.eval.map(|eval| eval.raw);
        let tt_pv = node.entry.is_some_and(|entry| entry.tt_pv);
        self.tt.store(
            position,
            self.ply(),
            TtEntry { mv, score, eval, depth: node.depth, bound, tt_pv },
        );
        Ok(score)
    }

    /// The `window` and the score are those of the side that has moved.
    #[inline(always)]
    pub fn quiesce_child<N: NodeKind>(&mut self, child: &Position, window: Window) -> Searched {
        Ok(-self.in_child(|it| it.quiesce::<N>(child, window.flipped(), Forcing::Captures))?)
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
            Some(_) => MovePicker::noisy_only(position, node.tt_move),
            None => MovePicker::new(node.tt_move),
        };
        let wants_checks = node.depth == Forcing::WithChecks as Depth && node.eval.is_some();
        let mut checks = wants_checks.then_some(position).into_iter().flat_map(safe_quiet_checks);
        while let Some(mv) =
            picker.next(&self.scorer(position, &Threats::UNKNOWN)).or_else(|| checks.next())
        {
            let must_defend = best_score.is_loss() || node.is_holding_draw(best_score);
            if !must_defend && self.skips_forcing_move(node, mv, window.alpha, searched) {
                continue;
            }
            self.tt.prefetch(position.likely_key_after(mv));
            searched += 1;
            let mut child = position.clone();
            self.make_move(&mut child, mv)?;
            let score = self.quiesce_child::<N>(&child, window)?;
            best_score = best_score.max(score);
            if !best_score.is_loss() && !node.is_holding_draw(best_score) {
                picker.quiets = Quiets::NONE;
            }
            if score > window.alpha {
                (best, window.alpha) = (Some(mv), score);
                if N::PV {
                    self.stack.update_pv(mv);
                }
                if score >= window.beta {
                    return Ok((score.towards(window.beta), best));
                }
            }
        }
        Ok((best_score, best))
    }

    /// Delta and SEE pruning: skips captures that lose material and, recaptures aside,
    /// late or too small ones.
    #[inline(always)]
    fn skips_forcing_move(&self, node: &Node, mv: Move, alpha: Score, searched: i32) -> bool {
        let (position, last) = (node.position, self.stack.last_move());
        if node.eval.is_some() && !position.is_noisy(mv) {
            // A check, which was generated only because it is safe.
            return false;
        }
        let is_urgent = last.is_some_and(|last| last.to() == mv.to()) || mv.promotion().is_some();
        let shortfall = node.shortfall(alpha);
        let needed = if shortfall > quiescence_futility() && node.is_bare_ending() {
            quiescence_see()
        } else if shortfall > quiescence_shortfall() && !self.root.is_hunting {
            (shortfall - quiescence_shortfall()) / 2
        } else if shortfall > quiescence_futility() && !is_urgent {
            1
        } else {
            quiescence_see()
        };
        (searched >= quiescence_moves() && !is_urgent) || !position.see_at_least(mv, needed)
    }
}
