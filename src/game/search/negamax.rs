//! Negamax with alpha-beta pruning and null-window scouting (NegaScout).

use arrayvec::ArrayVec;

use super::claims::Claims;
use super::extension::Singularity;
use super::node::{Depth, Node, NodeKind, NonPv, Pv, Searched, Window};
use super::picker::Picker;
use super::promise::regard;
use super::reduction::{Candidate, depth_after_reduced_success, reduction_after_best};
use super::searcher::Searcher;
use super::team::Team;
use super::threats::Threats;
use crate::board::{Move, Position};
use crate::game::score::Score;

/// The most moves of a node that wait for other threads.
const MAX_POSTPONED: usize = 8;

/// What the moves of a node have yielded.
pub struct Tally {
    pub score: Score,
    /// The best move, if one has beaten alpha.
    pub best: Option<Move>,
    /// Legal moves seen, whether searched or pruned.
    pub moves_seen: i32,
    /// Moves that were searched and did not beat alpha.
    pub failures: ArrayVec<Move, 32>,
}

impl Searcher<'_> {
    /// The score of a node. It is exact inside the window, and outside it a bound.
    pub fn search<N: NodeKind>(&mut self, mut node: Node) -> Searched {
        if node.depth <= 0 {
            return self.quiesce::<N>(node.position, node.window, self.forcing_at_horizon());
        }
        if let Some(score) = self.settle_by_rules::<N>(&mut node) {
            return Ok(score);
        }
        if let Some(score) = self.consult_table::<N>(&mut node) {
            return Ok(score);
        }
        if let Some(score) = self.consult_tablebase::<N>(&mut node) {
            return Ok(score);
        }
        self.assess(&mut node);
        self.learn_from_eval(&node);
        self.revise_depth::<N>(&mut node);
        if let Some(score) = self.prune_node::<N>(&node)? {
            return Ok(score);
        }
        let extension = match self.test_singularity::<N>(&node)? {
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

    /// Searches the position after a move with a null window, and scores it for the mover.
    pub fn scout(
        &mut self,
        next: &Position,
        beta: Score,
        depth: Depth,
        expects_cutoff: bool,
    ) -> Searched {
        let window = Window::reaching(beta).flipped();
        Ok(-self.search::<NonPv>(Node::new(next, window, depth, expects_cutoff))?)
    }

    /// Tries the moves in turn until one reaches beta. The table's move gets the `extension`.
    fn search_moves<N: NodeKind>(&mut self, node: &Node, extension: Depth) -> Searched<Tally> {
        let (position, mut window) = (node.position, node.window);
        let mut tally =
            Tally { score: -Score::INFINITE, best: None, moves_seen: 0, failures: ArrayVec::new() };
        let threats = Threats::against_mover(position);
        self.frame_mut(0).threatened = threats.dangers.all;
        self.frame_mut(2).cutoffs = 0;
        self.frame_mut(1).killer = None;
        let mut picker = Picker::new(node.table_move);
        let mut postponed = ArrayVec::<Candidate, MAX_POSTPONED>::new();
        loop {
            let fresh = self.next_candidate::<N>(node, &threats, &mut picker, window, &mut tally);
            let claims = fresh.as_ref().and_then(|it| claims_to_heed::<N>(self.team, node, it));
            let Some(candidate) = fresh.or_else(|| postponed.pop_at(0)) else { break };
            let mv = candidate.mv;
            // Another thread's move goes last, when its result should be in the table (ABDADA).
            if claims.is_some_and(|claims| claims.is_claimed(position, mv)) && !postponed.is_full()
            {
                postponed.push(candidate);
                continue;
            }
            let _claim = claims.map(|claims| claims.claim(position, mv));

            let depth = node.depth - 1 + if Some(mv) == node.table_move { extension } else { 0 }
                - reduction_after_best::<N>(node, &tally);
            let nodes_before = self.begin_move::<N>(&candidate);
            let score = self.descend(position, mv, |searcher, next| {
                let window = if N::ROOT { searcher.root.window_for(mv, window) } else { window };
                searcher.search_child::<N>(node, &candidate, next, window, depth, tally.score)
            })?;
            let score = if N::ROOT { self.root.weigh(mv, score) } else { score };
            tally.score = tally.score.max(score);
            if N::PV && score > window.alpha {
                self.extend_variation(mv);
            }
            if N::ROOT {
                self.finish_root_move(mv, score, window, nodes_before);
            }
            if score <= window.alpha {
                // Beyond the list's capacity a failure simply goes unpunished.
                let _ = tally.failures.try_push(mv);
                continue;
            }
            (tally.best, window.alpha) = (Some(mv), score);
            if score >= window.beta {
                self.frame_mut(0).cutoffs += 1;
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
        picker: &mut Picker,
        window: Window,
        tally: &mut Tally,
    ) -> Option<Candidate> {
        loop {
            picker.quiets = self.wanted_quiets::<N>(node, window.alpha, tally);
            let mv = picker.next(self, node.position, threats)?;
            if Some(mv) == node.excluded || (N::ROOT && !self.root.admits(mv)) {
                continue;
            }
            tally.moves_seen += 1;
            let candidate = self.candidate(node, threats, (mv, picker.promise), tally.moves_seen);
            if !self.prunes_move::<N>(node, &candidate, picker.quiets, window.alpha, tally) {
                return Some(candidate);
            }
        }
    }

    /// Notes the move about to be searched, and returns the nodes used so far.
    fn begin_move<N: NodeKind>(&mut self, candidate: &Candidate) -> u64 {
        self.frame_mut(0).moves_before = candidate.number - 1;
        self.frame_mut(0).regard = regard(candidate.promise, candidate.number);
        if N::PV {
            self.variations[self.ply + 1].clear();
        }
        if N::ROOT {
            self.announce_root_move(candidate);
        }
        self.nodes
    }

    /// NegaScout: only the first move gets the full window. The others are expected to fail low,
    /// which a null window, at first also at reduced depth, proves more cheaply.
    #[inline(always)]
    fn search_child<N: NodeKind>(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        next: &Position,
        window: Window,
        mut depth: Depth,
        best_score: Score,
    ) -> Searched {
        let (is_first, to_beat) = (candidate.number == 1, window.alpha + 1);
        let mut score = to_beat;
        if !is_first && node.depth >= 2 {
            let reduction = self.late_move_reduction::<N>(node, candidate, next);
            let reduced = (depth - reduction).clamp(1, depth + 1);
            self.frame_mut(-1).reduction = depth - reduced;
            let result = self.scout(next, to_beat, reduced, true);
            self.frame_mut(-1).reduction = 0;
            score = result?;
            if score >= to_beat {
                depth = depth_after_reduced_success(depth, reduced, score - best_score);
                if depth > reduced {
                    score = self.scout(next, to_beat, depth, !node.expects_cutoff)?;
                    self.learn_from_research(depth, score >= to_beat);
                }
            }
        } else if !is_first || !N::PV {
            score = self.scout(next, to_beat, depth, !node.expects_cutoff)?;
        }
        if N::PV && score >= to_beat {
            score = -self.search::<Pv>(Node::new(next, window.flipped(), depth, false))?;
        }
        Ok(score)
    }

    /// Having searched nothing means mate or stalemate only if there was nothing to search.
    fn score_without_moves(&self, node: &Node, moves_seen: i32) -> Score {
        match node.eval {
            _ if node.excluded.is_some() => node.window.alpha,
            None => Score::mated_at(self.ply),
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
) -> Option<&'a Claims> {
    team.claims.as_ref().filter(|_| candidate.number > 1 || !(N::PV || node.expects_cutoff))
}

/// The shallower a cutoff, the less of its margin over beta is believed.
fn tempered(score: Score, beta: Score, depth: Depth) -> Score {
    if score.is_decisive() || beta.is_decisive() {
        return score;
    }
    score - (score - beta) / (depth + 1)
}
