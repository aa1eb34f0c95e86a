//! Proves short mates by trying every move, which finds the quiet sacrifices that pruning hides.
//!
//! It needs no evaluation, so its nodes are cheap. Proofs go into the TT, and the next
//! iteration finds them there.

use super::node::SearchResult;
use super::ordering::Checks;
use super::params::{prover_longest_mate, prover_node_limit, prover_node_percent};
use super::searcher::Searcher;
use super::tables::TtEntry;
use super::window::Bound;
use crate::board::{Move, Position};
use crate::game::score::{MAX_PLY, Ply, Score};

/// The prover keeps its place, so that it can go on after the next iteration.
pub struct MateProver {
    /// The length of the mate that is sought; there is no shorter one.
    plies: Ply,
    refuted_root_moves: usize,
    nodes: u64,
    /// For each ply, the defence that last held there.
    defences: [Option<Move>; MAX_PLY],
    pub mating_move: Option<Move>,
}

impl Default for MateProver {
    fn default() -> Self {
        let defences = [None; MAX_PLY];
        Self { plies: 1, refuted_root_moves: 0, nodes: 0, defences, mating_move: None }
    }
}

impl MateProver {
    /// Spends the prover's share of the nodes on looking for a mate that beats `best`.
    pub fn seek_short_mate(&mut self, searcher: &mut Searcher, best: Score) -> SearchResult<()> {
        while self.is_worth_proving(searcher, best) {
            let Some(root_move) = searcher.task.moves.get(self.refuted_root_moves) else {
                // No move mates so soon, so look for a mate that takes one move more.
                self.plies += 2;
                self.refuted_root_moves = 0;
                continue;
            };
            let nodes_before = searcher.nodes;
            if self.mates_by(searcher, searcher.task.record.position(), root_move.mv)? {
                self.mating_move = Some(root_move.mv);
            } else {
                self.refuted_root_moves += 1;
            }
            self.nodes += searcher.nodes - nodes_before;
        }
        Ok(())
    }

    fn is_worth_proving(&self, searcher: &Searcher, best: Score) -> bool {
        self.mating_move.is_none()
            && best < Score::mate_at(self.plies)
            // The search has to be deep enough to follow the proof.
            && (self.plies as i32) < searcher.root.depth.min(2 * prover_longest_mate())
            && self.nodes * 100 < searcher.nodes * prover_node_percent() as u64
            // A long search finds short mates by itself, and has better uses for its nodes.
            && (self.nodes < prover_node_limit() as u64 || searcher.root.is_asked_for_mate)
    }

    /// Whether the attacker's move `mv` mates in time.
    fn mates_by(
        &mut self,
        searcher: &mut Searcher,
        position: &Position,
        mv: Move,
    ) -> SearchResult<bool> {
        after(searcher, position, mv, |searcher, child| self.is_mated(searcher, child))
    }

    /// Whether the attacker, who is to move, mates in time.
    fn can_mate(&mut self, searcher: &mut Searcher, position: &Position) -> SearchResult<bool> {
        if searcher.stack.is_draw(position) {
            return Ok(false);
        }
        let checks = Checks::of_mover(position);
        let must_check = searcher.ply() + 1 == self.plies;
        for mv in position.legal_moves() {
            let is_pointless = must_check && mv.is_plain() && !checks.include(position, mv);
            if !is_pointless && self.mates_by(searcher, position, mv)? {
                Self::store_proof(searcher, position, mv, Score::mate_at(self.plies), Bound::Lower);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the defender, who is to move, is mated in time whatever the move.
    fn is_mated(&mut self, searcher: &mut Searcher, position: &Position) -> SearchResult<bool> {
        if searcher.ply() == self.plies {
            return Ok(position.is_checkmate());
        }
        let likeliest = self.defences[searcher.ply()].filter(|&mv| position.is_legal(mv));
        if searcher.stack.is_draw(position) {
            return Ok(false);
        }
        if let Some(mv) = likeliest
            && self.holds(searcher, position, mv)?
        {
            return Ok(false);
        }
        let checks = Checks::of_mover(position);
        let mut moves = position.legal_moves();
        // Checks and captures are the likeliest to hold, so they come first.
        moves.sort_by_key(|&mv| (!checks.include(position, mv), !position.is_noisy(mv)));
        for &mv in moves.iter().filter(|&&mv| Some(mv) != likeliest) {
            if self.holds(searcher, position, mv)? {
                self.defences[searcher.ply()] = Some(mv);
                return Ok(false);
            }
        }
        let Some(&first) = moves.first() else { return Ok(position.in_check()) };
        Self::store_proof(searcher, position, first, Score::mated_at(self.plies), Bound::Upper);
        Ok(true)
    }

    /// Whether the `defence` escapes the mate, or puts it off for too long.
    fn holds(
        &mut self,
        searcher: &mut Searcher,
        position: &Position,
        defence: Move,
    ) -> SearchResult<bool> {
        Ok(!after(searcher, position, defence, |searcher, child| self.can_mate(searcher, child))?)
    }

    /// A proof holds at any depth, so it is stored with one that coming iterations will accept.
    fn store_proof(searcher: &Searcher, position: &Position, mv: Move, score: Score, bound: Bound) {
        let depth = 2 * searcher.root.depth;
        let entry = TtEntry { mv: Some(mv), score, eval: None, depth, bound, tt_pv: false };
        searcher.tt.store(position, searcher.ply(), entry);
    }
}

/// Asks the `question` in the position after `mv`.
fn after(
    searcher: &mut Searcher,
    position: &Position,
    mv: Move,
    question: impl FnOnce(&mut Searcher, &Position) -> SearchResult<bool>,
) -> SearchResult<bool> {
    let mut child = position.clone();
    searcher.make_move(&mut child, mv)?;
    searcher.in_child(|searcher| question(searcher, &child))
}
