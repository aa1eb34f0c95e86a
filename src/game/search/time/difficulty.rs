//! How much time a move deserves, as a factor on its soft limit.

use crate::board::{Move, Position};
use crate::game::score::Score;
use crate::game::search::params::*;
use crate::game::search::tables::TranspositionTable;
use crate::game::search::task::PvLine;

/// Holding for more iterations than this makes a move no surer.
const MAX_STABLE_ITERATIONS: u32 = 17;
/// A move's share of the clock grows up to this move number.
const LATE_MOVE_NUMBER: u32 = 70;

/// How hard the other moves have pressed the best one.
#[derive(Clone, Copy)]
pub struct Rivalry {
    /// The fraction of the search's nodes that went into the best move.
    pub node_share: f64,
    /// How often the best move changed during the last iteration.
    pub best_move_changes: u32,
}

/// What the iterations so far say of how hard the move is.
pub struct Difficulty {
    move_number: u32,
    /// The least that the last move's search expected of this position.
    expected_score: Option<Score>,
    average_score: Option<Score>,
    best_move: Option<Move>,
    stable_iterations: u32,
    /// The changes of the best move. Each counts half as much after every iteration.
    recent_changes: f64,
}

impl Difficulty {
    /// The `tt` must not yet hold anything from this search.
    pub fn new(root: &Position, tt: &TranspositionTable) -> Self {
        let expected = tt.probe(root, 0).filter(|entry| entry.bound.is_lower_or_exact());
        Self {
            move_number: root.move_number(),
            expected_score: expected.map(|entry| entry.score),
            average_score: None,
            best_move: None,
            stable_iterations: 0,
            recent_changes: 0.0,
        }
    }

    /// Takes in an iteration that found `best`, and returns the new factor.
    pub fn judge(&mut self, best: &PvLine, rivalry: Rivalry) -> f64 {
        self.lateness()
            * self.instability(best.moves[0], rivalry.best_move_changes)
            * closeness(rivalry.node_share)
            * self.decline(best.score)
    }

    /// The later it is in the game, the fewer moves are likely to need the rest of the clock.
    fn lateness(&self) -> f64 {
        let progress = (f64::from(self.move_number) / f64::from(LATE_MOVE_NUMBER)).min(1.0);
        percent(time_opening_percent()) + percent(time_growth_percent()) * progress
    }

    /// A move that has held for long will go on holding, and a choice that wavers will waver again.
    /// Stability counts fully only at long clocks, which leave time for so many iterations.
    fn instability(&mut self, best: Move, changes: u32) -> f64 {
        let has_held = self.best_move.replace(best) == Some(best);
        self.stable_iterations = if has_held { self.stable_iterations + 1 } else { 0 };
        // The first iteration displaces no move, but its choice is new all the same.
        let changes = changes.max((!has_held).into());
        self.recent_changes = self.recent_changes / 2.0 + f64::from(changes);

        let stability = f64::from(self.stable_iterations.min(MAX_STABLE_ITERATIONS))
            / f64::from(MAX_STABLE_ITERATIONS);
        (1.0 - percent(time_stability_percent()) * stability)
            * (1.0 + percent(time_change_percent()) * self.recent_changes)
    }

    /// A score that falls, since the last iterations or since the last move, warns of trouble.
    fn decline(&mut self, score: Score) -> f64 {
        let average = self.average_score.unwrap_or(score);
        self.average_score = Some(Score((2 * average.0 + score.0) / 3));
        let expected = self.expected_score.unwrap_or(score);
        let fall = f64::from(average - score) / f64::from(time_decline_divisor())
            + f64::from(expected - score) / f64::from(time_disappointment_divisor());
        (1.0 + fall).clamp(0.8, 1.6)
    }
}

/// A move that takes nearly all the nodes has no close rival, since the others were easily refuted.
fn closeness(node_share: f64) -> f64 {
    percent(time_rivalry_percent()) - percent(time_effort_percent()) * node_share
}

fn percent(value: i32) -> f64 {
    f64::from(value) / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::search::tables::TtEntry;
    use crate::game::search::window::Bound;

    const CALM: Rivalry = Rivalry { node_share: 0.8, best_move_changes: 0 };

    /// The factor after so many `iterations` that all find the same move and a level score.
    fn factor(move_number: u32, expected: i32, iterations: i32, rivalry: Rivalry) -> f64 {
        let root = Position::from_fen(&format!("r3k3/8/8/8/8/8/8/R3K3 w - - 0 {move_number}"));
        let root = root.unwrap();
        let tt = TranspositionTable::new(1).unwrap();
        let entry = TtEntry::only_eval(Score::DRAW, true);
        tt.store(&root, 0, TtEntry { score: Score(expected), bound: Bound::Exact, ..entry });
        let mut difficulty = Difficulty::new(&root, &tt);
        let line = |depth| PvLine { moves: vec![root.legal_moves()[0]], score: Score::DRAW, depth };
        (1..=iterations).fold(0.0, |_, depth| difficulty.judge(&line(depth), rivalry))
    }

    #[test]
    fn a_move_gets_more_time_if_it_is_late_disappointing_young_or_contested() {
        let usual = factor(20, 0, 14, CALM);
        assert!(factor(50, 0, 14, CALM) > usual);
        assert!(factor(20, 40, 14, CALM) > usual && factor(20, -40, 14, CALM) < usual);
        assert!(factor(20, 0, 10, CALM) > usual);
        assert!(factor(20, 0, 14, Rivalry { best_move_changes: 2, ..CALM }) > usual);
        assert!(factor(20, 0, 14, Rivalry { node_share: 0.4, ..CALM }) > usual);
    }
}
