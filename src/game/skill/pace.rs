//! How long a person would think about a move.

use std::time::Duration;

use rand::{Rng, RngExt};

use crate::board::{GameRecord, Move};
use crate::game::request::TimeLimit;

/// Even a move that needs no thought takes this long to make.
const REFLEX: Duration = Duration::from_millis(500);
/// The time for a choice of middling difficulty, in a game without a clock.
const USUAL_TIME: Duration = Duration::from_millis(2500);
/// With a clock, it is half of the move's share of the time, since most choices count as harder
/// than middling. It is never more than this, because nobody likes to wait.
const MAX_USUAL_TIME: Duration = Duration::from_secs(6);
/// To take back is this much easier than the position would make it seem.
const RECAPTURE_FACTOR: f64 = 0.2;

/// The time for `mv`, a choice with this `difficulty` from 0 to 1. It stays well within the `limit`.
pub fn thinking_time(
    record: &GameRecord,
    mv: Move,
    difficulty: f32,
    limit: Option<TimeLimit>,
    overhead: Duration,
    rng: &mut impl Rng,
) -> Duration {
    let budget = limit.map(|limit| limit.budget(overhead));
    let share = budget.map(|budget| budget.soft.unwrap_or(budget.hard / 2).min(budget.hard / 2));
    let usual = share.map_or(USUAL_TIME, |share| (share / 2).min(MAX_USUAL_TIME));
    let ease = if record.is_recapture(mv) { RECAPTURE_FACTOR } else { 1.0 };
    let thought = usual.mul_f64(2.0 * f64::from(difficulty) * ease * rng.random_range(0.6..1.4));
    let wanted = REFLEX.min(usual / 2) + thought;
    share.map_or(wanted, |share| wanted.min(share.mul_f64(1.5)))
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;
    use crate::board::Position;

    const OVERHEAD: Duration = Duration::from_millis(10);

    fn time(moves: &str, difficulty: f32, limit: Option<TimeLimit>) -> Duration {
        let mut record = GameRecord::new(Position::default());
        for san in moves.split(' ') {
            record.play(record.position().parse_move(san).unwrap());
        }
        let (_, last) = *record.history().last().unwrap();
        record.undo();
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        thinking_time(&record, last, difficulty, limit, OVERHEAD, rng)
    }

    #[test]
    fn a_hard_choice_takes_longer_than_a_recapture_and_that_longer_than_a_book_move() {
        let recapture = time("e4 d5 exd5 Qxd5", 0.6, None);
        assert!(time("e4 d5 exd5 Nf6", 0.6, None) > 2 * recapture);
        assert!(recapture > time("e4", 0.0, None));
    }

    #[test]
    fn three_hundred_hard_choices_fit_into_a_minute() {
        let mut remaining = Duration::from_secs(60);
        for _ in 0..300 {
            let increment = Duration::ZERO;
            let clock =
                TimeLimit::Clock { remaining, increment, moves_to_go: None, max_per_move: None };
            remaining = remaining.saturating_sub(time("e4", 1.0, Some(clock)));
        }
        assert!(remaining > Duration::from_millis(100), "{remaining:?}");
    }
}
