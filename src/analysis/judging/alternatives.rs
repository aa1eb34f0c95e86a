//! What else could have been played.

use super::judgement::{Judgement, winning_chances};
use super::scored_line::{ScoredLine, share};
use crate::board::{GameRecord, Move};
use crate::game::{Engine, Limits, ReportedScore};

/// Below these winning chances, a move holds nothing.
const HOLDING_CHANCES: f64 = 35.0;
/// The parts of the effort for a glance at the next best move, and for confirming it.
const RUNNER_UP_PARTS: [u32; 2] = [16, 2];
/// The same for each of the legal moves.
const EACH_MOVE_PARTS: [u32; 2] = [128, 16];

/// The next best move, if the `best` one takes some finding and any other would be a blunder.
pub fn runner_up_to_only_move(
    engine: &mut Engine,
    record: &GameRecord,
    limits: &Limits,
    best: &ScoredLine,
) -> Option<ScoredLine> {
    let mv = best.line[0];
    if winning_chances(best.score) < HOLDING_CHANCES
        || record.outcome().is_some()
        || is_obvious(record, best)
    {
        return None;
    }
    let mut runner_up = None;
    for parts in RUNNER_UP_PARTS {
        let other = ScoredLine::without(engine, record, &share(limits, parts), Some(mv));
        // A move that merely wins by less has held too.
        let still_wins = winning_chances(other.score) > 100.0 - HOLDING_CHANCES;
        if still_wins || Judgement::of(other.shortfall(best)) != Some(Judgement::Blunder) {
            return None;
        }
        runner_up = Some(other);
    }
    runner_up
}

/// Nobody is praised for taking back, taking what is offered, or stepping out of check or attack.
fn is_obvious(record: &GameRecord, best: &ScoredLine) -> bool {
    let (position, mv) = (record.position(), best.line[0]);
    let last = record.history().last();
    let takes_back = last.is_some_and(|(_, last)| last.to() == mv.to());
    let is_threat = |reply: &Move| {
        reply.to() == mv.from() && position.after_null_move().see_at_least(*reply, 1)
    };
    position.in_check()
        || position.legal_moves().len() < 3
        || takes_back
        || best.score == ReportedScore::Mates(1)
        || (position.is_noisy(mv) && position.see_at_least(mv, 0))
        || position.after_null_move().legal_moves().iter().any(is_threat)
}

/// Every legal move but the `known` ones, with a closer look at those that come near the `best`.
pub fn all_other_moves(
    engine: &mut Engine,
    record: &GameRecord,
    limits: &Limits,
    best: &ScoredLine,
    known: [Move; 2],
) -> Vec<ScoredLine> {
    let [quick_look, closer] = EACH_MOVE_PARTS.map(|parts| share(limits, parts));
    let rate = |mv| match ScoredLine::of_move(engine, record, &quick_look, mv) {
        poor if Judgement::of(poor.shortfall(best)) >= Some(Judgement::Mistake) => poor,
        _ => ScoredLine::of_move(engine, record, &closer, mv),
    };
    record.position().legal_moves().into_iter().filter(|mv| !known.contains(mv)).map(rate).collect()
}
