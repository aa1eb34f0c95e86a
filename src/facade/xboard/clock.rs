//! The engine's clock. XBoard sends no moves-to-go, and a script may send no times at all.

use std::num::NonZeroU64;
use std::time::Duration;

use super::command::ClockCommand;
use crate::board::{Color, GameRecord};
use crate::game::{TimeLimit, TimeSource};

#[derive(Clone, Copy)]
enum TimeControl {
    /// Each period has this many `moves`. If that is 0, the whole game is one period.
    Periods {
        moves: u32,
        base: Duration,
        increment: Duration,
    },
    PerMove(Duration),
}

pub struct Clock {
    control: TimeControl,
    /// The time left. It is `None` until the client sends it, or the engine makes a move.
    remaining: Option<Duration>,
    /// The game's length in plies when the first period began.
    first_ply: usize,
    /// When Black begins a game, XBoard counts a move for White as well. Cute Chess does not.
    counts_missing_move: bool,
    /// The game's length in plies after the engine's last move. The client's next `time` clears it.
    charged_at: Option<usize>,
    pub time_source: TimeSource,
}

impl Default for Clock {
    fn default() -> Self {
        let control = TimeControl::Periods {
            moves: 40,
            base: Duration::from_secs(300),
            increment: Duration::ZERO,
        };
        Self {
            control,
            remaining: None,
            first_ply: 0,
            counts_missing_move: false,
            charged_at: None,
            time_source: TimeSource::Wall,
        }
    }
}

impl Clock {
    pub fn set(&mut self, command: ClockCommand, game: &GameRecord) {
        let control = match command {
            ClockCommand::Level { moves, base, increment } => {
                TimeControl::Periods { moves, base, increment }
            }
            ClockCommand::PerMove(time) => TimeControl::PerMove(time),
            ClockCommand::OwnTime(time) => return self.synchronise(time, game.plies()),
            ClockCommand::NodesPerSecond(rate) => {
                self.time_source =
                    NonZeroU64::new(rate).map_or(TimeSource::Processor, TimeSource::Nodes);
                return;
            }
        };
        *self = Self { control, time_source: self.time_source, ..Self::default() };
        self.begin_period(game);
    }

    pub fn begin_period(&mut self, game: &GameRecord) {
        self.first_ply = game.plies();
        self.charged_at = None;
        self.counts_missing_move =
            game.plies() == 0 && game.position().side_to_move() == Color::Black;
    }

    /// Takes the remaining `time` from the client. If it is far from what we expected, the client
    /// counts the periods differently, and we follow it.
    fn synchronise(&mut self, time: Duration, plies: usize) {
        let expected = self.remaining.replace(time);
        let charged_at = self.charged_at.take();
        let TimeControl::Periods { moves: 1.., base, .. } = self.control else { return };
        let next_turn = charged_at.map(|at| at + 1).filter(|&turn| plies <= turn);
        let Some((expected, next_turn)) = expected.zip(next_turn) else { return };
        if time > expected + base / 2 {
            // The client has begun a new period, and we had not.
            self.first_ply = next_turn;
            self.counts_missing_move = false;
        } else if time + base / 2 < expected {
            // We have begun a new period, and the client has not.
            self.counts_missing_move = false;
        }
    }

    pub fn new_game(&mut self) {
        *self = Self { control: self.control, ..Self::default() };
    }

    /// Follows a take-back that has cut the game to `plies`.
    pub fn rewind(&mut self, plies: usize) {
        self.first_ply = self.first_ply.min(plies);
        self.charged_at = None;
    }

    /// The limit for the engine's move after `plies`.
    pub fn limit(&self, plies: usize) -> TimeLimit {
        match self.control {
            TimeControl::Periods { moves, base, increment } => {
                let counted = plies + usize::from(self.counts_missing_move);
                let played = (counted.saturating_sub(self.first_ply) / 2) as u32;
                let moves_to_go = (moves > 0).then(|| moves - played % moves);
                TimeLimit::Clock {
                    remaining: self.remaining.unwrap_or(base),
                    increment,
                    moves_to_go,
                    max_per_move: None,
                }
            }
            // Cute Chess rounds a limit under a second down to 0, and sends the real one as `time`.
            TimeControl::PerMove(Duration::ZERO) => {
                TimeLimit::PerMove(self.remaining.unwrap_or_default())
            }
            TimeControl::PerMove(time) => {
                TimeLimit::PerMove(time.min(self.remaining.unwrap_or(time)))
            }
        }
    }

    /// Deducts the time `used` for the move after `plies`, and adds any increment or new period.
    pub fn charge(&mut self, plies: usize, used: Duration) {
        self.charged_at = Some(plies + 1);
        self.remaining = match (self.control, self.limit(plies)) {
            (
                TimeControl::Periods { base, .. },
                TimeLimit::Clock { remaining, increment, moves_to_go, .. },
            ) => {
                let refill = if moves_to_go == Some(1) { base } else { Duration::ZERO };
                let left = remaining.saturating_sub(used);
                Some(left.saturating_add(increment + refill).min(MAX_CLOCK))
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

    fn seconds_and_moves_to_go(clock: &Clock, plies: usize) -> (u64, Option<u32>) {
        match clock.limit(plies) {
            TimeLimit::Clock { remaining, moves_to_go, .. } => (remaining.as_secs(), moves_to_go),
            TimeLimit::PerMove(time) => (time.as_secs(), None),
        }
    }

    fn game(first_mover: &str, plies: usize) -> GameRecord {
        let fen = format!("4k2r/8/8/8/8/8/8/R3K3 {first_mover}");
        let mut record = GameRecord::new(crate::board::Position::from_fen(&fen).unwrap());
        for _ in 0..plies {
            record.play(record.position().legal_moves()[0]);
        }
        record
    }

    /// White's moves to go after each of four moves, at three moves a minute. Each move takes a
    /// second, and the client then sends the next of the `times`.
    fn whites_moves_to_go(first_mover: &str, times: [u32; 4]) -> [Option<u32>; 4] {
        let mut clock = Clock::default();
        let start = game(first_mover, 0);
        let base = 60 * SECOND;
        let increment = Duration::ZERO;
        clock.set(ClockCommand::Level { moves: 3, base, increment }, &start);
        let mut plies = (usize::from(first_mover == "b")..).step_by(2);
        times.map(|seconds| {
            let plies = plies.next().unwrap();
            clock.charge(plies, SECOND);
            clock.set(ClockCommand::OwnTime(seconds * SECOND), &start);
            let (_, moves_to_go) = seconds_and_moves_to_go(&clock, plies + 2);
            moves_to_go
        })
    }

    #[test]
    fn periods_follow_xboard_when_black_begins_and_any_client_whose_time_jumps() {
        assert_eq!(whites_moves_to_go("b", [59, 118, 117, 116]), [1, 3, 2, 1].map(Some));
        assert_eq!(whites_moves_to_go("b", [59, 58, 117, 116]), [1, 1, 3, 2].map(Some));
        assert_eq!(whites_moves_to_go("w", [119, 118, 117, 176]), [3, 2, 1, 3].map(Some));
    }

    #[test]
    fn the_default_is_forty_moves_in_five_minutes() {
        assert_eq!(seconds_and_moves_to_go(&Clock::default(), 1), (300, Some(40)));
    }

    #[test]
    fn periods_count_from_level_and_refill_and_wind_back() {
        let mut clock = Clock::default();
        clock.set(
            ClockCommand::Level { moves: 2, base: 10 * SECOND, increment: SECOND },
            &game("w", 7),
        );
        assert_eq!(seconds_and_moves_to_go(&clock, 8), (10, Some(2)));
        clock.charge(8, 4 * SECOND);
        assert_eq!(seconds_and_moves_to_go(&clock, 10), (7, Some(1)));
        clock.charge(10, 5 * SECOND);
        assert_eq!(seconds_and_moves_to_go(&clock, 12), (13, Some(2)));
        clock.rewind(4);
        let (_, moves_to_go) = seconds_and_moves_to_go(&clock, 6);
        assert_eq!(moves_to_go, Some(1));
    }

    #[test]
    fn fixed_time_carries_nothing_over() {
        let mut clock = Clock::default();
        clock.set(ClockCommand::PerMove(5 * SECOND), &game("w", 0));
        clock.set(ClockCommand::OwnTime(2 * SECOND), &game("w", 0));
        assert_eq!(seconds_and_moves_to_go(&clock, 0), (2, None));
        clock.charge(0, SECOND);
        assert_eq!(seconds_and_moves_to_go(&clock, 2), (5, None));
    }
}
