//! The engine's clock. XBoard sends no moves-to-go, and a script may send no times at all.

use std::num::NonZeroU64;
use std::time::Duration;

use super::command::ClockCommand;
use crate::game::{Pace, TimeLimit};

#[derive(Clone, Copy)]
enum Control {
    /// So many moves in each period, or with 0 the whole game.
    Periods {
        moves: u32,
        base: Duration,
        increment: Duration,
    },
    PerMove(Duration),
}

pub struct Clock {
    control: Control,
    /// `None` until the client says, or a move is made.
    remaining: Option<Duration>,
    /// The game's length in plies when the first period began.
    first_ply: usize,
    pub pace: Pace,
}

impl Default for Clock {
    fn default() -> Self {
        let control = Control::Periods {
            moves: 40,
            base: Duration::from_secs(300),
            increment: Duration::ZERO,
        };
        Self { control, remaining: None, first_ply: 0, pace: Pace::Wall }
    }
}

impl Clock {
    /// Obeys `command` in a game that is `plies` long.
    pub fn set(&mut self, command: ClockCommand, plies: usize) {
        let control = match command {
            ClockCommand::Level { moves, base, increment } => {
                Control::Periods { moves, base, increment }
            }
            ClockCommand::PerMove(time) => Control::PerMove(time),
            ClockCommand::OwnTime(time) => return self.remaining = Some(time),
            ClockCommand::NodesPerSecond(rate) => {
                return self.pace = NonZeroU64::new(rate).map_or(Pace::Processor, Pace::Nodes);
            }
        };
        *self = Self { control, remaining: None, first_ply: plies, pace: self.pace };
    }

    pub fn new_game(&mut self) {
        *self = Self { control: self.control, ..Self::default() };
    }

    /// The game has been cut back to `plies`, or replaced.
    pub fn rewind(&mut self, plies: usize) {
        self.first_ply = self.first_ply.min(plies);
    }

    /// The limit for the engine's move after `plies`.
    pub fn limit(&self, plies: usize) -> TimeLimit {
        match self.control {
            Control::Periods { moves, base, increment } => {
                let played = (plies.saturating_sub(self.first_ply) / 2) as u32;
                let moves_to_go = (moves > 0).then(|| moves - played % moves);
                TimeLimit::Clock {
                    remaining: self.remaining.unwrap_or(base),
                    increment,
                    moves_to_go,
                }
            }
            // Cute Chess rounds a limit under a second down to 0, and sends the real one as `time`.
            Control::PerMove(Duration::ZERO) => {
                TimeLimit::PerMove(self.remaining.unwrap_or_default())
            }
            Control::PerMove(time) => TimeLimit::PerMove(time.min(self.remaining.unwrap_or(time))),
        }
    }

    /// Charges the move after `plies`, which took `wall` time and so many `nodes`.
    pub fn charge(&mut self, plies: usize, wall: Duration, nodes: u64) {
        let used = match self.pace {
            Pace::Nodes(rate) => Duration::from_secs_f64(nodes as f64 / rate.get() as f64),
            Pace::Wall | Pace::Processor => wall,
        };
        self.remaining = match (self.control, self.limit(plies)) {
            (
                Control::Periods { base, .. },
                TimeLimit::Clock { remaining, increment, moves_to_go },
            ) => {
                let refill = if moves_to_go == Some(1) { base } else { Duration::ZERO };
                Some(
                    remaining
                        .saturating_sub(used)
                        .saturating_add(increment + refill)
                        .min(MAX_CLOCK),
                )
            }
            _ => None,
        };
    }
}

/// Keeps an absurd increment from growing the clock without bound.
const MAX_CLOCK: Duration = Duration::from_secs(1 << 46);

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn state(clock: &Clock, plies: usize) -> (u64, Option<u32>) {
        match clock.limit(plies) {
            TimeLimit::Clock { remaining, moves_to_go, .. } => (remaining.as_secs(), moves_to_go),
            TimeLimit::PerMove(time) => (time.as_secs(), None),
        }
    }

    #[test]
    fn the_default_is_forty_moves_in_five_minutes() {
        assert_eq!(state(&Clock::default(), 1), (300, Some(40)));
    }

    #[test]
    fn periods_count_from_level_and_refill_and_wind_back() {
        let mut clock = Clock::default();
        clock.set(ClockCommand::Level { moves: 2, base: 10 * SECOND, increment: SECOND }, 7);
        assert_eq!(state(&clock, 8), (10, Some(2)));
        clock.charge(8, 4 * SECOND, 0);
        assert_eq!(state(&clock, 10), (7, Some(1)));
        clock.charge(10, 5 * SECOND, 0);
        assert_eq!(state(&clock, 12), (13, Some(2)));
        clock.rewind(4);
        assert_eq!(state(&clock, 6).1, Some(1));
    }

    #[test]
    fn fixed_time_carries_nothing_over() {
        let mut clock = Clock::default();
        clock.set(ClockCommand::PerMove(5 * SECOND), 0);
        clock.set(ClockCommand::OwnTime(2 * SECOND), 0);
        assert_eq!(state(&clock, 0), (2, None));
        clock.charge(0, SECOND, 0);
        assert_eq!(state(&clock, 2), (5, None));
    }
}
