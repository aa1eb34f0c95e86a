//! The clock of a terminal game.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use thiserror::Error;

const MAX_MINUTES: f64 = 1440.0;
const MAX_INCREMENT_SECONDS: u64 = 3600;

/// Each side's time for the game, and what it gains with each move. Both are whole seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    pub initial: Duration,
    pub increment: Duration,
}

#[derive(Debug, Error)]
#[error(
    "it takes minutes up to {MAX_MINUTES}, and perhaps seconds for each move up to \
     {MAX_INCREMENT_SECONDS}, such as 10+5, 3 or 0.5+0"
)]
pub struct TimeControlError;

impl TimeControl {
    pub fn in_seconds(initial: u64, increment: u64) -> Result<Self, TimeControlError> {
        let is_valid =
            (1..=60 * MAX_MINUTES as u64).contains(&initial) && increment <= MAX_INCREMENT_SECONDS;
        let [initial, increment] = [initial, increment].map(Duration::from_secs);
        is_valid.then_some(Self { initial, increment }).ok_or(TimeControlError)
    }

    /// The value of PGN's `TimeControl` tag.
    pub fn as_tag(self) -> String {
        format!("{}+{}", self.initial.as_secs(), self.increment.as_secs())
    }
}

impl FromStr for TimeControl {
    type Err = TimeControlError;

    fn from_str(text: &str) -> Result<Self, TimeControlError> {
        let (minutes, increment) = text.split_once(['+', '|']).unwrap_or((text, "0"));
        let minutes = minutes.trim().parse::<f64>().map_err(|_| TimeControlError)?;
        let increment = increment.trim().parse().map_err(|_| TimeControlError)?;
        Self::in_seconds((60.0 * minutes).round() as u64, increment)
    }
}

/// The times of a game.
#[derive(Clone, Debug, Default)]
pub struct Times {
    /// What the mover had left after each move, with the increment. It is empty without a clock.
    pub after_moves: Vec<Duration>,
    /// What the side to move has used of its turn.
    pub spent: Duration,
}

impl Times {
    /// The time of the side to move, or else of the side that waits.
    pub fn left(&self, control: TimeControl, is_to_move: bool) -> Duration {
        let after_own_move = self.after_moves.iter().nth_back(usize::from(is_to_move));
        let spent = if is_to_move { self.spent } else { Duration::ZERO };
        after_own_move.copied().unwrap_or(control.initial).saturating_sub(spent)
    }

    /// Ends the turn of the side to move.
    pub fn press(&mut self, control: TimeControl) {
        self.after_moves.push(self.left(control, true) + control.increment);
        self.spent = Duration::ZERO;
    }

    /// Goes back to the start of the turn after so many `plies`.
    pub fn rewind(&mut self, plies: usize) {
        self.after_moves.truncate(plies);
        self.spent = Duration::ZERO;
    }
}

/// A time as a clock shows it, such as `9:58`. The alternate form always has hours, as `[%clk]` does.
pub struct ClockFace(pub Duration);

impl fmt::Display for ClockFace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // It is rounded up, so that only a fallen flag shows 0:00.
        let all_seconds = self.0.as_millis().div_ceil(1000);
        let hours = all_seconds / 3600;
        let minutes = all_seconds / 60 % 60;
        let seconds = all_seconds % 60;
        if hours > 0 || f.alternate() {
            write!(f, "{hours}:{minutes:02}:{seconds:02}")
        } else {
            write!(f, "{minutes}:{seconds:02}")
        }
    }
}
