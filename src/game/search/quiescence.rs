//! Quiescence search. Beyond the horizon, it tries only captures and answers to check, until the
//! position is quiet.

use super::invariants::{assert_all_moves_tried, assert_legal, assert_not_decisive};
use super::node::{Node, NodeKind, SearchResult};
use super::ordering::{MovePicker, Threats, WantedQuiets, safe_quiet_checks};
use super::params::*;
use super::searcher::Searcher;
use super::tables::TtEntry;
use super::window::{Bound, Depth, Window};
use crate::board::{Move, Position};
use crate::game::score::Score;

/// Which moves a quiescence node tries. Each value is the depth that its TT entry gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum QuiescenceMoves {
    /// Quiet checks too, which find the mates behind sacrifices.
    CapturesAndChecks = 0,
    Captures = -1,
}

impl Searcher<'_> {
    /// The moves for the first quiescence node of a line. Later ones try only captures.
    pub fn moves_at_horizon(&self) -> QuiescenceMoves {
        if self.root.is_tactical {
            QuiescenceMoves::CapturesAndChecks
        } else {
            QuiescenceMoves::Captures
        }
    }

    /// The score of a position beyond the horizon. It is exact inside the window, and outside it a
    /// bound.
    pub fn quiesce<N: NodeKind>(
        &mut self,
        position: &Position,
        window: Window,
        moves: QuiescenceMoves,
    ) -> SearchResult {
        let node = Node::new(position, window, moves as Depth, false);
        let at_entry = self.assert_entry::<N>(&node);
        let result = self.quiesce_node::<N>(node);
        self.assert_exit(at_entry, &result);
        result
    }

    #[inline(always)]
    fn quiesce_node<N: NodeKind>(&mut self, mut node: Node) -> SearchResult {
        let position = node.position;
        if let Some(score) = self.settle_by_rules::<N>(&mut node) {
            return Ok(score);
        }
        let attack_maps = &self.attack_maps(position);
        let mut node = Node { attack_maps, ..node };
        if let Some(score) = self.probe_tt::<N>(&mut node) {
            return Ok(score);
        }
        self.static_eval(&mut node);
        // Stand pat: the side to move may decline every capture, but it may not stay in check.
        let stand_pat = node.eval.map_or(Score::mated_at(self.ply()), |eval| eval.refined);
        if stand_pat >= node.window.beta {
            assert_not_decisive(stand_pat);
            return Ok(stand_pat.towards(node.window.beta));
        }
        let (score, mv) = self.quiesce_moves::<N>(&node, stand_pat)?;
        assert_legal(position, mv);
        let bound = if score >= node.window.beta { Bound::Lower } else { Bound::Upper };
        let eval = node.eval.map(|eval| eval.raw);
        let tt_pv = node.entry.is_some_and(|entry| entry.tt_pv);
        let entry = TtEntry { mv, score, eval, depth: node.depth, bound, tt_pv };
        self.tt.store(position, self.ply(), entry);
        Ok(score)
    }

    /// Searches the captures in the `child`. The `window` and the score are those of the side that
    /// has moved.
    #[inline(always)]
    pub fn quiesce_child<N: NodeKind>(&mut self, child: &Position, window: Window) -> SearchResult {
        let window = window.flipped();
        let moves = QuiescenceMoves::Captures;
        Ok(-self.in_child(|searcher| searcher.quiesce::<N>(child, window, moves))?)
    }

    /// Returns the best score, and the best move if one has beaten alpha.
    #[inline(always)]
    fn quiesce_moves<N: NodeKind>(
        &mut self,
        node: &Node,
        stand_pat: Score,
    ) -> SearchResult<(Score, Option<Move>)> {
        let position = node.position;
        let mut window = node.window;
        let mut best_score = stand_pat;
        let mut best_move = None;
        let mut searched = 0;
        window.alpha = window.alpha.max(stand_pat);
        let mut picker = match node.eval {
            Some(_) => MovePicker::noisy_only(position, node.tt_move),
            None => MovePicker::new(node.tt_move),
        };
        let wants_checks =
            node.depth == QuiescenceMoves::CapturesAndChecks as Depth && node.eval.is_some();
        // The checks are generated only if the picker runs out of moves.
        let mut checks = wants_checks.then_some(position).into_iter().flat_map(safe_quiet_checks);
        while let Some(mv) =
            picker.next(&self.scorer(position, &Threats::UNKNOWN)).or_else(|| checks.next())
        {
            let must_defend = best_score.is_loss() || node.needs_drawing_move(best_score);
            if !must_defend && self.quiescence_skips(node, mv, window.alpha, searched) {
                best_score = best_score.max(skipped_move_score(node, window.alpha));
                continue;
            }
            self.tt.prefetch(position.likely_key_after(mv));
            searched += 1;
            let mut child = position.clone();
            self.make_move(&mut child, mv)?;
            let score = self.quiesce_child::<N>(&child, window)?;
            best_score = best_score.max(score);
            if !best_score.is_loss() && !node.needs_drawing_move(best_score) {
                picker.quiets = WantedQuiets::NONE;
            }
            if score > window.alpha {
                best_move = Some(mv);
                window.alpha = score;
                if N::PV {
                    self.stack.update_pv(mv);
                }
                if score >= window.beta {
                    return Ok((score.towards(window.beta), best_move));
                }
            }
        }
        if best_score.is_loss() {
            assert_all_moves_tried(position, searched);
        }
        Ok((best_score, best_move))
    }

    /// Delta and SEE pruning. It skips captures that lose material. It also skips those that come
    /// late or gain too little, unless they recapture or promote.
    #[inline(always)]
    fn quiescence_skips(&self, node: &Node, mv: Move, alpha: Score, searched: i32) -> bool {
        let position = node.position;
        let last = self.stack.last_move();
        if node.eval.is_some() && !position.is_noisy(mv) {
            // This is a quiet check, which was generated only because it is safe.
            return false;
        }
        let is_urgent = last.is_some_and(|last| last.to() == mv.to()) || mv.promotion().is_some();
        let shortfall = node.shortfall(alpha);
        let needed = if shortfall > quiescence_futility() && node.is_small_ending() {
            quiescence_see()
        } else if shortfall > quiescence_shortfall() && !self.root.is_tactical {
            (shortfall - quiescence_shortfall()) / 2
        } else if shortfall > quiescence_futility() && !is_urgent {
            1
        } else {
            quiescence_see()
        };
        (searched >= quiescence_moves() && !is_urgent) || !position.see_at_least(mv, needed)
    }
}

/// What a skipped capture is assumed to reach. Far below `alpha`, it might still gain the futility
/// margin, so the bound that goes into the TT must not be as low as the stand pat.
#[inline(always)]
fn skipped_move_score(node: &Node, alpha: Score) -> Score {
    let hoped_for = node.eval.map(|eval| Score::estimate(eval.corrected.0 + quiescence_futility()));
    hoped_for.filter(|&score| score <= alpha).unwrap_or(-Score::INFINITE)
}
