//! The clock in a session. It runs only while a player or the engine is choosing a move.

use std::time::Duration;

use super::{CommandResult, Session};
use crate::console::ConsoleError;
use crate::console::clock::ClockFace;
use crate::console::rules::GameEnd;
use crate::game::can_mate;

impl Session {
    /// The time of the side to move, while a clock runs.
    pub(super) fn time_left(&self) -> Option<Duration> {
        let game = self.playing().filter(|_| !self.offers_takeback)?;
        game.time_left(game.record.position().side_to_move())
    }

    /// Asks for a line on the player's time.
    pub(super) fn ask_on_clock(&mut self) -> Result<Option<String>, ConsoleError> {
        let left = self.time_left();
        let prompt = match self.playing() {
            Some(_) if self.offers_takeback => "Take it back? ".to_owned(),
            Some(game) => {
                let time = left.map_or(String::new(), |left| format!(" {}", ClockFace(left)));
                format!("{}{time}> ", game.record.position().side_to_move())
            }
            None => "> ".to_owned(),
        };
        let _alarm =
            left.map(|left| self.terminal.set_alarm(left, "Your time is up. Press Enter."));
        let deadline = left.map(|left| self.terminal.stopwatch.elapsed() + left);
        self.on_clock(|session| session.terminal.ask_until(&prompt, deadline)).map_err(Into::into)
    }

    /// Charges the time that `work` takes to the side to move.
    pub(super) fn on_clock<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let started = self.terminal.stopwatch.elapsed();
        let outcome = work(self);
        if self.time_left().is_some()
            && let Some(game) = &mut self.game
        {
            game.times.spent += self.terminal.stopwatch.elapsed() - started;
        }
        outcome
    }

    pub(super) fn has_flag_fallen(&self) -> bool {
        self.time_left() == Some(Duration::ZERO)
    }

    pub(super) fn end_on_time(&mut self) -> CommandResult {
        let position = self.game().record.position();
        let loser = position.side_to_move();
        let winner = Some(!loser).filter(|&color| can_mate(position, color));
        self.say(format!("{loser}'s flag has fallen."))?;
        self.finish(GameEnd::OutOfTime { winner })
    }

    /// Stores the time that the player has used of this turn.
    pub(super) fn stop_clock(&mut self) -> CommandResult {
        if self.time_left().is_some() { self.change(|_| {}) } else { Ok(()) }
    }
}
