//! How much of the clock one move may use.

use std::time::Duration;

use crate::game::request::TimeLimit;

/// The rest of the clock is shared out as if at most this many moves were left.
const HORIZON: u32 = 22;
/// In sudden death, the overhead is kept back for this many moves.
const RESERVED_MOVES: u32 = 80;
/// The soft limit, as a fraction of a move's share of the clock. It is less than the whole share,
/// because an iteration that starts near the limit overruns it.
const SOFT_FRACTION: f64 = 0.75;
/// Counting on less than the whole increment leaves a cushion against lag in long games.
const INCREMENT_FRACTION: f64 = 0.75;
/// The hard limit is so many times the soft one.
const HARD_PER_SOFT: u32 = 5;
/// The largest fraction of the clock that one move may take.
const MAX_FRACTION: f64 = 0.6;
/// The same for the last move of a period, after which the clock is refilled.
const MAX_FRACTION_BEFORE_REFILL: f64 = 0.85;

/// The time that one move may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeBudget {
    /// No iteration starts after this. The timer scales it by how hard the move is.
    pub soft: Option<Duration>,
    /// The search is aborted here.
    pub hard: Duration,
}

impl TimeLimit {
    /// `overhead` is what each move loses on its way to the client's clock.
    pub(in crate::game) fn budget(self, overhead: Duration) -> TimeBudget {
        match self {
            Self::PerMove(time) => TimeBudget::for_fixed_time(time, overhead),
            Self::Clock { remaining, increment, moves_to_go, max_per_move } => {
                let mut budget = TimeBudget::for_clock(remaining, increment, moves_to_go, overhead);
                if let Some(time) = max_per_move {
                    budget.hard = budget.hard.min(TimeBudget::for_fixed_time(time, overhead).hard);
                }
                budget
            }
        }
    }
}

impl TimeBudget {
    /// The overhead takes at most half of the `time`.
    fn for_fixed_time(time: Duration, overhead: Duration) -> Self {
        Self { soft: None, hard: time - overhead.min(time / 2) }
    }

    fn for_clock(
        remaining: Duration,
        increment: Duration,
        moves_to_go: Option<u32>,
        overhead: Duration,
    ) -> Self {
        let moves = moves_to_go.map_or(HORIZON, |moves| moves.clamp(1, HORIZON));
        let usable = remaining.saturating_sub(overhead);
        // Later moves bring their increments and pay their overheads.
        let reserved_moves = moves_to_go.unwrap_or(RESERVED_MOVES).clamp(1, RESERVED_MOVES) - 1;
        let gains = increment.saturating_sub(overhead).mul_f64(INCREMENT_FRACTION) * (moves - 1);
        let losses = overhead.saturating_sub(increment) * reserved_moves;
        let total = (usable + gains).saturating_sub(losses).max(usable / 16);

        let max_fraction = if moves == 1 { MAX_FRACTION_BEFORE_REFILL } else { MAX_FRACTION };
        let max_time = usable.mul_f64(max_fraction);
        let soft = (total / moves).mul_f64(SOFT_FRACTION).min(max_time);
        Self { soft: Some(soft), hard: (soft * HARD_PER_SOFT).min(max_time) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const OVERHEAD: Duration = Duration::from_millis(10);

    /// Plays 200 moves that each take `spend(budget)` and half the overhead. Returns the time
    /// that is left after each.
    fn clocks(
        base: u64,
        increment: u64,
        period: u32,
        spend: fn(TimeBudget) -> Duration,
    ) -> Vec<Duration> {
        let base = Duration::from_millis(base);
        let increment = Duration::from_millis(increment);
        let mut remaining = base;
        let mut clocks = Vec::new();
        for played in 0..200 {
            let moves_to_go = (period > 0).then(|| period - played % period);
            let budget = TimeLimit::Clock { remaining, increment, moves_to_go, max_per_move: None }
                .budget(OVERHEAD);
            let left =
                remaining.checked_sub(spend(budget) + OVERHEAD / 2).expect("the flag stays up");
            clocks.push(left);
            remaining = left + increment;
            if moves_to_go == Some(1) {
                remaining += base;
            }
        }
        clocks
    }

    #[test]
    fn no_control_runs_out_even_if_every_move_takes_its_hard_limit() {
        for (base, increment, period) in
            [(2000, 20, 0), (10_000, 0, 40), (1000, 0, 1), (500, 30_000, 0)]
        {
            assert_eq!(clocks(base, increment, period, |budget| budget.hard).len(), 200);
        }
    }

    #[test]
    fn ordinary_moves_last_through_sudden_death_and_use_up_each_period() {
        let ordinary = |budget: TimeBudget| budget.soft.unwrap().mul_f64(1.3).min(budget.hard);
        assert!(clocks(60_000, 0, 0, ordinary)[59] > Duration::from_secs(3));
        let left = clocks(300_000, 0, 40, ordinary);
        assert!(left[19] > Duration::from_secs(100) && left[39] < Duration::from_secs(5));
    }

    #[test]
    fn the_nearer_of_the_clock_and_the_limit_for_the_move_holds() {
        let hard = |max_per_move: Option<u64>| {
            let remaining = Duration::from_secs(8);
            let max_per_move = max_per_move.map(Duration::from_millis);
            let increment = Duration::ZERO;
            TimeLimit::Clock { remaining, increment, moves_to_go: None, max_per_move }
                .budget(OVERHEAD)
                .hard
        };
        assert_eq!(hard(Some(20_000)), hard(None));
        assert_eq!(hard(Some(100)), Duration::from_millis(90));
    }

    #[test]
    fn an_overhead_beyond_the_clock_leaves_no_time() {
        let remaining = Duration::from_millis(5);
        let increment = Duration::from_secs(30);
        let budget =
            TimeLimit::Clock { remaining, increment, moves_to_go: Some(0), max_per_move: None }
                .budget(OVERHEAD);
        assert_eq!(budget, TimeBudget { soft: Some(Duration::ZERO), hard: Duration::ZERO });
    }
}
