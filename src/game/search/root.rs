//! The moves at the root: which are to be searched, and what is known of them.

use super::optimism::Optimism;
use super::params::hunting_score;
use super::task::{PvLine, SearchTask};
use super::window::{Depth, Window};
use crate::board::Move;
use crate::game::endgame::RootMove;
use crate::game::score::Score;

/// What one thread knows of the root.
pub struct RootState {
    /// The depth of the current iteration.
    pub depth: Depth,
    /// Whether the search is in tactical mode, which the names of its parameters call hunting. It
    /// then prunes less, tries checks at the horizon, and reduces checks and root moves less.
    /// In level positions that loses more depth than it gains, so the mode is on only when the
    /// game is all but won, or when a mate was asked for.
    pub is_tactical: bool,
    pub is_asked_for_mate: bool,
    pub optimism: Optimism,
    /// The move to search first.
    pub first_move: Option<Move>,
    /// The line of the last move to beat alpha in this iteration. That move was fully searched.
    pub best_line: Option<PvLine>,
    /// How often a move has displaced the best one in this iteration's first line.
    pub best_move_changes: u32,
    is_first_line: bool,
    /// For each line, the running average of its scores.
    average_scores: Vec<Score>,
    /// The moves that compete for the current line.
    candidates: Vec<Move>,
    /// The candidates that count only if they mate.
    must_mate: Vec<Move>,
    legal_count: usize,
}

impl RootState {
    pub fn new(task: &SearchTask) -> Self {
        Self {
            depth: 0,
            is_tactical: false,
            is_asked_for_mate: task.limits.mate.is_some(),
            optimism: Optimism::new(task.record.position()),
            first_move: None,
            best_line: None,
            best_move_changes: 0,
            is_first_line: true,
            average_scores: Vec::new(),
            candidates: Vec::new(),
            must_mate: Vec::new(),
            legal_count: task.record.position().legal_moves().len(),
        }
    }

    /// Starts on the line after the `finished` ones, among the best-ranked moves that are left.
    /// `previous` holds the lines of the last iteration.
    pub fn begin_line(&mut self, moves: &[RootMove], finished: &[PvLine], previous: &[PvLine]) {
        let has_line = |mv| finished.iter().any(|line| line.moves[0] == mv);
        let left = moves.iter().filter(|root_move| !has_line(root_move.mv));
        let best_rank = left.clone().map(|root_move| root_move.rank).max();
        self.candidates.clear();
        self.must_mate.clear();
        for root_move in left.filter(|root_move| Some(root_move.rank) == best_rank) {
            self.candidates.push(root_move.mv);
            if root_move.must_mate {
                self.must_mate.push(root_move.mv);
            }
        }
        // Some move has to be chosen, even if none mates.
        if self.must_mate.len() == self.candidates.len() {
            self.must_mate.clear();
        }
        self.first_move =
            previous.iter().map(|line| line.moves[0]).find(|&mv| self.is_candidate(mv));
        let is_winning = previous.first().is_some_and(|line| line.score >= Score(hunting_score()));
        self.is_tactical = is_winning || self.is_asked_for_mate;
        self.best_line = None;
        self.is_first_line = finished.is_empty();
        if self.is_first_line {
            self.best_move_changes = 0;
            self.optimism.follow(previous.first().map_or(Score::DRAW, |line| line.score));
        }
    }

    /// Takes the `last` score of a line into its running average, and returns that. Scores swing
    /// from depth to depth, so the average foretells the next one better than the last one does.
    pub fn average_score(&mut self, line: usize, last: Score) -> Score {
        if line == self.average_scores.len() {
            self.average_scores.push(last);
        }
        let average = &mut self.average_scores[line];
        *average = last.towards(*average);
        *average
    }

    pub fn is_candidate(&self, mv: Move) -> bool {
        self.candidates.contains(&mv)
    }

    /// A move that has to mate gets no upper bound, so that it is not cut off at a lesser score.
    pub fn window_for(&self, mv: Move, window: Window) -> Window {
        let beta = if self.must_mate.contains(&mv) { Score::INFINITE } else { window.beta };
        Window { beta, ..window }
    }

    /// The `score` of a root move, or the worst of all scores if the move has to mate and does not.
    pub fn effective_score(&self, mv: Move, score: Score) -> Score {
        let mates = score.is_win() && score.plies_to_mate().is_some();
        if mates || !self.must_mate.contains(&mv) { score } else { -Score::INFINITE }
    }

    /// Whether some legal moves are left out, or count only if they mate.
    pub fn is_partial(&self) -> bool {
        self.candidates.len() - self.must_mate.len() < self.legal_count
    }

    /// Notes that the first of the `moves` has beaten alpha with this `score`.
    pub fn set_best_line(&mut self, moves: Vec<Move>, score: Score) {
        let is_change = self.first_move.replace(moves[0]).is_some_and(|mv| mv != moves[0]);
        self.best_move_changes += u32::from(is_change && self.is_first_line);
        self.best_line = Some(PvLine { moves, score, depth: self.depth });
    }
}
