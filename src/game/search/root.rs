//! The moves at the root: which are to be searched, and what is known of them.

use super::params::hunting_score;
use super::task::{PvLine, Task};
use super::window::{Depth, Window};
use crate::board::Move;
use crate::game::endgame::RootMove;
use crate::game::score::Score;

pub struct RootMoves {
    /// The depth of the current iteration.
    pub depth: Depth,
    /// False between iterations, when the prover works.
    pub is_iterating: bool,
    /// Whether the search hunts for a combination: it prunes less, tries checks at the horizon,
    /// and reduces less at the root. In level positions that loses more depth than it gains, so it
    /// hunts only when the game is all but won, or when it was asked for a mate.
    pub is_hunting: bool,
    is_asked_for_mate: bool,
    /// The move to search first.
    pub favourite: Option<Move>,
    /// The last move to beat alpha in this iteration, which is always fully searched.
    pub leader: Option<PvLine>,
    /// The moves that compete for the current line.
    admitted: Vec<Move>,
    /// Those of them that count only if they mate.
    must_mate: Vec<Move>,
    legal_count: usize,
    /// The nodes spent on each move.
    effort: Vec<(Move, u64)>,
}

impl RootMoves {
    pub fn new(task: &Task) -> Self {
        Self {
            depth: 0,
            is_iterating: false,
            is_hunting: false,
            is_asked_for_mate: task.limits.mate.is_some(),
            favourite: None,
            leader: None,
            admitted: Vec::new(),
            must_mate: Vec::new(),
            legal_count: task.record.position().legal_moves().len(),
            effort: task.moves.iter().map(|ranked| (ranked.mv, 0)).collect(),
        }
    }

    /// Starts on the line after the `finished` ones, among the best-ranked moves that are left.
    pub fn begin_line(&mut self, moves: &[RootMove], finished: &[PvLine], earlier: &[PvLine]) {
        let left =
            moves.iter().filter(|ranked| finished.iter().all(|line| line.moves[0] != ranked.mv));
        let best_tier = left.clone().map(|ranked| ranked.tier).max();
        let rivals = left.filter(|ranked| Some(ranked.tier) == best_tier);
        self.admitted = rivals.clone().map(|ranked| ranked.mv).collect();
        self.must_mate = rivals.filter(|ranked| ranked.must_mate).map(|it| it.mv).collect();
        if self.must_mate.len() == self.admitted.len() {
            self.must_mate.clear();
        }
        self.favourite = earlier.iter().map(|line| line.moves[0]).find(|&mv| self.admits(mv));
        let is_winning = earlier.first().is_some_and(|line| line.score >= Score(hunting_score()));
        self.is_hunting = is_winning || self.is_asked_for_mate;
        self.leader = None;
    }

    pub fn admits(&self, mv: Move) -> bool {
        self.admitted.contains(&mv)
    }

    /// A move that has to mate must not be cut off at a lesser score.
    pub fn window_for(&self, mv: Move, window: Window) -> Window {
        let beta = if self.must_mate.contains(&mv) { Score::INFINITE } else { window.beta };
        Window { beta, ..window }
    }

    /// What the `score` of a root move counts for.
    pub fn weigh(&self, mv: Move, score: Score) -> Score {
        let mates = score.is_win() && score.plies_to_mate().is_some();
        if mates || !self.must_mate.contains(&mv) { score } else { -Score::INFINITE }
    }

    pub fn is_partial(&self) -> bool {
        self.admitted.len() - self.must_mate.len() < self.legal_count
    }

    /// The part of all nodes that went into `mv`.
    pub fn effort_share(&self, mv: Move) -> f64 {
        let total: u64 = self.effort.iter().map(|&(_, nodes)| nodes).sum();
        let own =
            self.effort.iter().find(|&&(other, _)| other == mv).map_or(0, |&(_, nodes)| nodes);
        own as f64 / total.max(1) as f64
    }

    pub fn add_effort(&mut self, mv: Move, spent: u64) {
        if let Some((_, nodes)) = self.effort.iter_mut().find(|(other, _)| *other == mv) {
            *nodes += spent;
        }
    }

    /// The first move of the `pv` has beaten alpha with this `score`.
    pub fn set_leader(&mut self, pv: &[Move], score: Score) {
        self.leader = Some(PvLine { moves: pv.to_vec(), score, depth: self.depth });
        self.favourite = Some(pv[0]);
    }
}
