//! Proves short mates by trying every move, which finds the quiet sacrifices that pruning hides.
//!
//! It needs no evaluation, so its nodes are cheap. Proofs go into the table, and the next
//! iteration finds them there.

use super::node::Searched;
use super::params::{prover_longest_mate, prover_node_percent};
use super::searcher::Searcher;
use super::table::{Bound, Entry};
use super::threats::Threats;
use crate::board::{Move, Position};
use crate::game::score::{MAX_PLY, Ply, Score};

/// How far the work has come, so that it can go on after the next iteration.
pub struct Prover {
    /// The length of the mate that is sought; there is no shorter one.
    plies: Ply,
    refuted_root_moves: usize,
    nodes: u64,
    /// For each ply, the defence that last held there.
    defences: [Option<Move>; MAX_PLY],
    pub mating_move: Option<Move>,
}

impl Default for Prover {
    fn default() -> Self {
        let defences = [None; MAX_PLY];
        Self { plies: 1, refuted_root_moves: 0, nodes: 0, defences, mating_move: None }
    }
}

impl Searcher<'_> {
    /// Spends the prover's share of the nodes on looking for a mate that beats `best`.
    pub fn seek_short_mate(&mut self, best: Score) -> Searched<()> {
        while self.is_worth_proving(best) {
            let Some(ranked) = self.task.moves.get(self.prover.refuted_root_moves) else {
                (self.prover.plies, self.prover.refuted_root_moves) = (self.prover.plies + 2, 0);
                continue;
            };
            let nodes_before = self.nodes;
            if self.mates_by(self.task.record.position(), ranked.mv)? {
                self.prover.mating_move = Some(ranked.mv);
            } else {
                self.prover.refuted_root_moves += 1;
            }
            self.prover.nodes += self.nodes - nodes_before;
        }
        Ok(())
    }

    fn is_worth_proving(&self, best: Score) -> bool {
        let prover = &self.prover;
        prover.mating_move.is_none()
            && best < Score::mate_at(prover.plies)
            // The search has to be deep enough to follow the proof.
            && (prover.plies as i32) < self.root.depth.min(2 * prover_longest_mate())
            && prover.nodes * 100 < self.nodes * prover_node_percent() as u64
    }

    fn mates_by(&mut self, position: &Position, mv: Move) -> Searched<bool> {
        self.descend(position, mv, |searcher, next| searcher.is_doomed(next))
    }

    /// Whether the attacker, who is to move, mates in time.
    fn can_mate(&mut self, position: &Position) -> Searched<bool> {
        if self.is_draw(position) {
            return Ok(false);
        }
        let (threats, last) = (Threats::against_mover(position), self.frame(-1).played);
        let must_check = self.ply + 1 == self.prover.plies;
        for mv in position.legal_moves() {
            let is_pointless = must_check && mv.is_plain() && !threats.is_checking(position, mv);
            if !is_pointless
                && !self.task.lapses.overlooks(position, mv, last.map(|last| last.mv))
                && self.mates_by(position, mv)?
            {
                self.store_proof(position, mv, Score::mate_at(self.prover.plies), Bound::Lower);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the defender, who is to move, is mated in time whatever he does.
    fn is_doomed(&mut self, position: &Position) -> Searched<bool> {
        if self.ply == self.prover.plies {
            return Ok(position.in_check() && !position.has_legal_move());
        }
        let likeliest = self.prover.defences[self.ply].filter(|&mv| position.is_legal(mv));
        if self.is_draw(position) || likeliest.map_or(Ok(false), |mv| self.holds(position, mv))? {
            return Ok(false);
        }
        let (threats, mut moves) = (Threats::against_mover(position), position.legal_moves());
        moves.sort_by_key(|&mv| (!threats.is_checking(position, mv), !position.is_noisy(mv)));
        for &mv in moves.iter().filter(|&&mv| Some(mv) != likeliest) {
            if self.holds(position, mv)? {
                self.prover.defences[self.ply] = Some(mv);
                return Ok(false);
            }
        }
        let Some(&first) = moves.first() else { return Ok(position.in_check()) };
        self.store_proof(position, first, Score::mated_at(self.prover.plies), Bound::Upper);
        Ok(true)
    }

    fn holds(&mut self, position: &Position, defence: Move) -> Searched<bool> {
        Ok(!self.descend(position, defence, |searcher, next| searcher.can_mate(next))?)
    }

    /// A proof holds at any depth, so it is filed under one that coming iterations will accept.
    fn store_proof(&self, position: &Position, mv: Move, score: Score, bound: Bound) {
        let depth = 2 * self.root.depth;
        let entry = Entry { mv: Some(mv), score, eval: None, depth, bound, was_pv: false };
        self.task.table.store(position, self.ply, entry);
    }
}
