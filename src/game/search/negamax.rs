//! Negamax with alpha-beta pruning, as a principal variation search (PVS).

use super::extensions::Singularity;
use super::invariants::assert_move_results;
use super::node::{Candidate, MoveResults, Node, NodeKind, NonPv, Pv, SearchResult};
use super::ordering::{MovePicker, Threats};
use super::reductions::{lmr, re_search_depth, reduction_after_best, revised_depth};
use super::searcher::Searcher;
use super::window::{Depth, Window};
use crate::board::Position;
use crate::game::score::Score;

impl Searcher<'_> {
    /// The score of a node. It is exact inside the window, and outside it a bound.
    pub fn search<N: NodeKind>(&mut self, node: Node) -> SearchResult {
        if node.depth <= 0 {
            return self.quiesce::<N>(node.position, node.window, self.moves_at_horizon());
        }
        let at_entry = self.assert_entry::<N>(&node);
        let result = self.search_node::<N>(node);
        self.assert_exit(at_entry, &result);
        result
    }

    /// Every step of a node, in order.
    #[inline(always)]
    fn search_node<N: NodeKind>(&mut self, mut node: Node) -> SearchResult {
        if let Some(score) = self.settle_by_rules::<N>(&mut node) {
            return Ok(score);
        }
        let attack_maps = &self.attack_maps(node.position);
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
            Singularity::Extend(0) => self.recapture_extension::<N>(&node),
            Singularity::Extend(plies) => plies,
        };
        let mut results = self.search_moves::<N>(&node, extension)?;
        if N::PV {
            results.best_score = results.best_score.clamp(node.proven.alpha, node.proven.beta);
        }
        self.learn::<N>(&node, &results);
        Ok(results.best_score)
    }

    /// Tries the moves in turn until one reaches beta. The TT move gets the `tt_extension`.
    fn search_moves<N: NodeKind>(
        &mut self,
        node: &Node,
        tt_extension: Depth,
    ) -> SearchResult<MoveResults> {
        let mut window = node.window;
        let mut results = MoveResults::new();
        let threats = Threats::against_mover(node.position, node.attack_maps);
        self.stack.begin_move_loop(threats.unsafe_squares.all);
        let mut picker = MovePicker::new(node.tt_move);

        while let Some(candidate) =
            self.next_candidate::<N>(node, &threats, &mut picker, window, &mut results)
        {
            let mv = candidate.mv;
            let extension = if Some(mv) == node.tt_move { tt_extension } else { 0 };
            let depth = node.depth - 1 + extension - reduction_after_best::<N>(node, &results);
            let score = if N::ROOT {
                self.search_root_move(node, &candidate, window, depth, results.best_score)?
            } else {
                self.search_move::<N>(node, &candidate, window, depth, results.best_score)?
            };

            results.best_score = results.best_score.max(score);
            if score <= window.alpha {
                results.add_failed_move(mv);
                continue;
            }
            results.best_move = Some(mv);
            window.alpha = score;
            if N::PV {
                self.stack.update_pv(mv);
            }
            if score >= window.beta {
                self.stack.here_mut().cutoffs += 1;
                if !N::ROOT {
                    results.best_score = shrink_towards_beta(score, window.beta, node.depth);
                }
                break;
            }
        }

        assert_move_results::<N>(node, &results);
        if results.best_score == -Score::INFINITE {
            results.best_score = self.score_without_moves(node, results.moves_seen);
        }
        Ok(results)
    }

    /// The picker's next move that is neither left out nor pruned.
    #[inline(always)]
    fn next_candidate<N: NodeKind>(
        &self,
        node: &Node,
        threats: &Threats,
        picker: &mut MovePicker,
        window: Window,
        results: &mut MoveResults,
    ) -> Option<Candidate> {
        let scorer = self.scorer(node.position, threats);
        loop {
            picker.quiets = self.wanted_quiets::<N>(node, window.alpha, results);
            let mv = picker.next(&scorer)?;
            self.tt.prefetch(node.position.likely_key_after(mv));
            if Some(mv) == node.excluded || (N::ROOT && !self.root.is_candidate(mv)) {
                continue;
            }
            results.moves_seen += 1;
            let number = results.moves_seen;
            let discount = self.diversity.lmr_discount;
            let candidate = Candidate::new(node, &scorer, mv, picker.quiet_score, number, discount);
            if !self.prunes_move::<N>(node, &candidate, picker.quiets, window.alpha, results) {
                return Some(candidate);
            }
        }
    }

    /// Makes a move and searches it. Only the first move of a PV node gets the full window at once.
    /// The others are expected to fail low, which a null window proves more cheaply, at first also
    /// with LMR. A move that beats alpha after all is searched again.
    #[inline(always)]
    pub fn search_move<N: NodeKind>(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        window: Window,
        mut depth: Depth,
        best_score: Score,
    ) -> SearchResult {
        let child = &mut node.position.clone();
        self.begin_move::<N>(candidate);
        self.make_move(child, candidate.mv)?;

        let is_first = candidate.number == 1;
        let above_alpha = window.alpha + 1;
        let reduction =
            |searcher: &Self| lmr::<N>(node, &searcher.stack, candidate, searcher.root.is_tactical);
        let mut score = above_alpha;
        if !is_first && node.depth >= 2 {
            let reduced = reduction(self).for_late_move(depth);
            self.stack.here_mut().reduction = depth - reduced;
            let result = self.scout(child, above_alpha, reduced, true);
            self.stack.here_mut().reduction = 0;
            score = result?;
            if score >= above_alpha {
                depth = re_search_depth(depth, reduced, score - best_score);
                if depth > reduced {
                    score = self.scout(child, above_alpha, depth, !node.cut_node)?;
                    self.learn_from_re_search(depth, score >= above_alpha);
                }
            }
        } else if !is_first || !N::PV {
            if depth >= 2 && Some(candidate.mv) != node.tt_move {
                depth = reduction(self).for_first_move(depth);
            }
            score = self.scout(child, above_alpha, depth, !node.cut_node)?;
        }
        if N::PV && score >= above_alpha {
            let node = Node::new(child, window.flipped(), depth, false);
            score = -self.in_child(|searcher| searcher.search::<Pv>(node))?;
        }
        Ok(score)
    }

    /// Leaves on the stack what the child needs to know about the move that leads to it.
    fn begin_move<N: NodeKind>(&mut self, candidate: &Candidate) {
        self.stack.here_mut().moves_before = candidate.number - 1;
        if N::PV {
            self.stack.clear_pv(1);
        }
    }

    /// Searches the `child` with a null window, and scores it for the side that has moved.
    #[inline(always)]
    pub fn scout(
        &mut self,
        child: &Position,
        beta: Score,
        depth: Depth,
        cut_node: bool,
    ) -> SearchResult {
        let node = Node::new(child, Window::null(beta).flipped(), depth, cut_node);
        Ok(-self.in_child(|searcher| searcher.search::<NonPv>(node))?)
    }

    /// The score of a node that has searched no move. That is mate or stalemate only if it had no
    /// move to search.
    fn score_without_moves(&self, node: &Node, moves_seen: i32) -> Score {
        if node.excluded.is_some() {
            return node.window.alpha;
        }
        match node.eval {
            None => Score::mated_at(self.ply()),
            Some(eval) if moves_seen > 0 => eval.corrected,
            Some(_) => Score::DRAW,
        }
    }
}

/// The shallower a cutoff, the less of its margin over beta is believed.
fn shrink_towards_beta(score: Score, beta: Score, depth: Depth) -> Score {
    if score.is_decisive() || beta.is_decisive() {
        return score;
    }
    score - (score - beta) / (depth + 1)
}
