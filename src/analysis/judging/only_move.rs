//! The only move: one that takes some finding, where any other would be a blunder.

use super::judgement::{Judgement, winning_chances};
use super::scored_line::{ScoredLine, fraction};
use crate::board::{GameRecord, Move};
use crate::game::{Engine, Limits, ReportedScore};

/// A move that leaves fewer winning chances than this saves nothing.
const MIN_CHANCES: f64 = 35.0;
/// A short search for the next best move clears most positions, and a longer one confirms the rest.
const SEARCH_DIVISORS: [u32; 2] = [16, 2];

/// The next best move, if the `best` one is the only move.
pub fn runner_up_to_only_move(
    engine: &mut Engine,
    record: &GameRecord,
    limits: &Limits,
    best: &ScoredLine,
) -> Option<ScoredLine> {
    if winning_chances(best.score) < MIN_CHANCES
        || record.outcome().is_some()
        || is_obvious(record, best)
    {
        return None;
    }
    let mut runner_up = None;
    for divisor in SEARCH_DIVISORS {
        let limits = fraction(limits, divisor);
        let other = ScoredLine::without(engine, record, &limits, Some(best.moves[0]));
        // A move that merely wins by less is good enough.
        let still_wins = winning_chances(other.score) > 100.0 - MIN_CHANCES;
        if still_wins || Judgement::of_loss(other.loss_against(best)) != Some(Judgement::Blunder) {
            return None;
        }
        runner_up = Some(other);
    }
    runner_up
}

/// Nobody is praised for taking back, taking what is offered, or stepping out of check or attack.
fn is_obvious(record: &GameRecord, best: &ScoredLine) -> bool {
    let position = record.position();
    let mv = best.moves[0];
    let takes_back = record.history().last().is_some_and(|(_, last)| last.to() == mv.to());
    let wins_the_piece = |reply: &Move| {
        reply.to() == mv.from() && position.after_null_move().see_at_least(*reply, 1)
    };
    position.in_check()
        || position.legal_moves().len() < 3
        || takes_back
        || best.score == ReportedScore::Mates(1)
        || (position.is_noisy(mv) && position.see_at_least(mv, 0))
        || position.after_null_move().legal_moves().iter().any(wins_the_piece)
}
