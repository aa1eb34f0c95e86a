//! Negamax with alpha-beta pruning, as a principal variation search (PVS).

use arrayvec::ArrayVec;

use super::extensions::Singularity;
use super::node::{Candidate, Node, NodeKind, NonPv, Pv, Searched, Tally};
use super::ordering::{MovePicker, Threats};
use super::reductions::{lmr, re_search_depth, reduction_after_best, revised_depth};
use super::searcher::Searcher;
use super::smp::{Abdada, Team};
use super::window::{Depth, Window};
use crate::board::Position;
use crate::game::control::Progress;
use crate::game::score::Score;

/// The most moves of a node that wait for other threads.
const MAX_POSTPONED: usize = 8;

impl Searcher<'_> {
    /// The score of a node. It is exact inside the window, and outside it a bound.
    pub fn search<N: NodeKind>(&mut self, mut node: Node) -> Searched {
        if node.depth <= 0 {
            return self.quiesce::<N>(node.position, node.window, self.forcing_at_horizon());
        }
        if let Some(score) = self.settle_by_rules::<N>(&mut node) {
            return Ok(score);
        }
        let attack_maps = &self.survey(node.position);
        let mut node = Node { attack_maps, ..node };
        if let Some(score) = self.probe_tt::<N>(&mut node) {
            return Ok(score);
        }
        if let Some(score) = self.probe_tablebase::<N>(&mut node) {
            return Ok(score);
        }
        self.static_eval(&mut node);
        self.learn_from_eval(&node);
        node.depth = revised_depth::<N>(&node, self.stack.parent());
        if let Some(score) = self.prune_node::<N>(&node)? {
            return Ok(score);
        }
        let extension = match self.singular_extension::<N>(&node)? {
            Singularity::Cutoff(score) => return Ok(score),
            Singularity::Extend(plies) => plies,
        };
        let mut tally = self.search_moves::<N>(&node, extension)?;
        if N::PV {
            tally.score = tally.score.clamp(node.proven.alpha, node.proven.beta);
        }
        self.learn::<N>(&node, &tally);
        Ok(tally.score)
    }

    /// Searches the `child` with a null window, and scores it for the side that has moved.
    #[inline(always)]
    pub fn scout(
        &mut self,
        child: &Position,
        beta: Score,
        depth: Depth,
        cut_node: bool,
    ) -> Searched {
        let node = Node::new(child, Window::null(beta).flipped(), depth, cut_node);
        Ok(-self.in_child(|searcher| searcher.search::<NonPv>(node))?)
    }

    /// Tries the moves in turn until one reaches beta. The TT move gets the `extension`.
    fn search_moves<N: NodeKind>(&mut self, node: &Node, extension: Depth) -> Searched<Tally> {
        let (position, mut window) = (node.position, node.window);
        let mut tally =
            Tally { score: -Score::INFINITE, best: None, moves_seen: 0, failures: ArrayVec::new() };
        let threats = Threats::against_mover(position, node.attack_maps);
        self.stack.here_mut().threatened = threats.dangers.all;
        self.stack.below_mut(2).cutoffs = 0;
        self.stack.below_mut(1).killer = None;
        let mut picker = MovePicker::new(node.tt_move);
        let mut postponed = ArrayVec::<Candidate, MAX_POSTPONED>::new();
        loop {
            let fresh = self.next_candidate::<N>(node, &threats, &mut picker, window, &mut tally);
            let claims = fresh.as_ref().and_then(|it| claims_to_heed::<N>(self.team, node, it));
            let Some(candidate) = fresh.or_else(|| postponed.pop_at(0)) else { break };
            let mv = candidate.mv;
            // Another thread's move goes last, when its result should be in the TT (ABDADA).
            if claims.is_some_and(|claims| claims.is_claimed(position, mv)) && !postponed.is_full()
            {
                postponed.push(candidate);
                continue;
            }
            let _claim = claims.map(|claims| claims.claim(position, mv));

            let depth = node.depth - 1 + if Some(mv) == node.tt_move { extension } else { 0 }
                - reduction_after_best::<N>(node, &tally);
            let (nodes_before, mut child) = (self.nodes, position.clone());
            self.begin_move::<N>(&candidate);
            self.make_move(&mut child, mv)?;
            let asked = if N::ROOT { self.root.window_for(mv, window) } else { window };
            let score = self.pvs::<N>(node, &candidate, &child, asked, depth, tally.score)?;
            let score = if N::ROOT { self.root.weigh(mv, score) } else { score };
            tally.score = tally.score.max(score);
            if N::PV && score > window.alpha {
                self.stack.update_pv(mv);
            }
            if N::ROOT {
                self.root.add_effort(mv, self.nodes - nodes_before);
                if score > window.alpha {
                    self.root.set_leader(self.stack.pv(), score);
                }
            }
            if score <= window.alpha {
                // Beyond the list's capacity a failure simply goes unpunished.
                let _ = tally.failures.try_push(mv);
                continue;
            }
            (tally.best, window.alpha) = (Some(mv), score);
            if score >= window.beta {
                self.stack.here_mut().cutoffs += 1;
                if !N::ROOT {
                    tally.score = tempered(score, window.beta, node.depth);
                }
                break;
            }
        }
        if tally.score == -Score::INFINITE {
            tally.score = self.score_without_moves(node, tally.moves_seen);
        }
        Ok(tally)
    }

    /// The picker's next move that is neither left out nor pruned.
    #[inline(always)]
    fn next_candidate<N: NodeKind>(
        &self,
        node: &Node,
        threats: &Threats,
        picker: &mut MovePicker,
        window: Window,
        tally: &mut Tally,
    ) -> Option<Candidate> {
        let scorer = self.scorer(node.position, threats);
        loop {
            picker.quiets = self.wanted_quiets::<N>(node, window.alpha, tally);
            let mv = picker.next(&scorer)?;
            self.tt.prefetch(node.position.likely_key_after(mv));
            if Some(mv) == node.excluded || (N::ROOT && !self.root.admits(mv)) {
                continue;
            }
            tally.moves_seen += 1;
            let candidate = Candidate::new(
                node,
                &scorer,
                (mv, picker.quiet_score),
                tally.moves_seen,
                self.thoroughness,
            );
            if !self.prunes_move::<N>(node, &candidate, picker.quiets, window.alpha, tally) {
                return Some(candidate);
            }
        }
    }

    fn begin_move<N: NodeKind>(&mut self, candidate: &Candidate) {
        let frame = self.stack.here_mut();
        (frame.moves_before, frame.confidence) = (candidate.number - 1, candidate.confidence());
        if N::PV {
            self.stack.clear_pv(1);
        }
        if N::ROOT && self.timer.is_some() {
            self.task.control.set_progress(Progress {
                depth: self.root.depth as u32,
                moves_begun: candidate.number as usize,
                current: Some(candidate.mv),
            });
        }
    }

    /// Only the first move gets the full window. The others are expected to fail low, which a null
    /// window proves more cheaply, at first also with LMR.
    #[inline(always)]
    fn pvs<N: NodeKind>(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        child: &Position,
        window: Window,
        mut depth: Depth,
        best_score: Score,
    ) -> Searched {
        let (is_first, to_beat) = (candidate.number == 1, window.alpha + 1);
        let mut score = to_beat;
        if !is_first && node.depth >= 2 {
            let reduction = lmr::<N>(node, &self.stack, candidate, child, self.root.is_hunting);
            let reduced = (depth - reduction).clamp(1, depth + 1);
            self.stack.here_mut().reduction = depth - reduced;
            let result = self.scout(child, to_beat, reduced, true);
            self.stack.here_mut().reduction = 0;
            score = result?;
            if score >= to_beat {
                depth = re_search_depth(depth, reduced, score - best_score);
                if depth > reduced {
                    score = self.scout(child, to_beat, depth, !node.cut_node)?;
                    self.learn_from_re_search(depth, score >= to_beat);
                }
            }
        } else if !is_first || !N::PV {
            score = self.scout(child, to_beat, depth, !node.cut_node)?;
        }
        if N::PV && score >= to_beat {
            let node = Node::new(child, window.flipped(), depth, false);
            score = -self.in_child(|searcher| searcher.search::<Pv>(node))?;
        }
        Ok(score)
    }

    /// Having searched nothing means mate or stalemate only if there was nothing to search.
    fn score_without_moves(&self, node: &Node, moves_seen: i32) -> Score {
        match node.eval {
            _ if node.excluded.is_some() => node.window.alpha,
            None => Score::mated_at(self.ply()),
            Some(eval) if moves_seen > 0 => eval.corrected,
            Some(_) => Score::DRAW,
        }
    }
}

/// A first move that should raise alpha cannot wait, since it decides how the others are searched.
fn claims_to_heed<'a, N: NodeKind>(
    team: &'a Team,
    node: &Node,
    candidate: &Candidate,
) -> Option<&'a Abdada> {
    team.abdada.as_ref().filter(|_| candidate.number > 1 || !(N::PV || node.cut_node))
}

/// The shallower a cutoff, the less of its margin over beta is believed.
fn tempered(score: Score, beta: Score, depth: Depth) -> Score {
    if score.is_decisive() || beta.is_decisive() {
        return score;
    }
    score - (score - beta) / (depth + 1)
}
