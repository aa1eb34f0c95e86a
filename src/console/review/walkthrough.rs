//! What a person can do at one marked move of a review: step through a line, or try a move.

use std::io;

use super::{TerminalReview, numbered, translated};
use crate::analysis::{Exercise, MoveReview};
use crate::board::notation::MoveError;
use crate::board::{GameRecord, Move};
use crate::console::{command, diagram};
use crate::formats::text::one_line;

const MENU: &str = "Press Enter to go on, or type better, refutation, a move to try, or q.";

fn is_quit(answer: &str) -> bool {
    ["q", "quit", "end"].contains(&answer)
}

impl TerminalReview<'_> {
    /// Returns whether the person wants to go on. A pipe is never asked.
    pub(super) fn linger(&mut self, review: &MoveReview) -> io::Result<bool> {
        if !self.terminal.is_interactive() {
            return Ok(true);
        }
        self.terminal.say(MENU)?;
        while let Some(answer) = self.terminal.read_line("review> ")? {
            match answer.to_lowercase().as_str() {
                "" | "next" => return Ok(true),
                "b" | "better" => self.step_through(review, review.best_line())?,
                "r" | "refutation" => {
                    let played = review.mv.as_slice();
                    self.step_through(review, &[played, review.refutation()].concat())?;
                }
                word if is_quit(word) => break,
                _ => self.try_move(review, &answer)?,
            }
        }
        Ok(false)
    }

    /// Shows the board after each move of a `line` that starts before the marked move.
    fn step_through(&mut self, review: &MoveReview, line: &[Move]) -> io::Result<()> {
        let mut made = 1;
        while (1..=line.len()).contains(&made) {
            self.show_line(review, &line[..made])?;
            let prompt = format!("{made} of {}: Enter, back or q> ", line.len());
            match self.terminal.read_line(&prompt)?.as_deref() {
                Some("b" | "back") => made -= 1,
                Some(answer) if !is_quit(answer) => made += 1,
                _ => break,
            }
        }
        self.terminal.say(MENU)
    }

    fn show_line(&mut self, review: &MoveReview, line: &[Move]) -> io::Result<()> {
        let mut record = GameRecord::new(review.position.clone());
        for &mv in line {
            record.play(mv);
        }
        let board = diagram::draw(&record, self.terminal.style, review.mover());
        let moves = translated(&numbered(&review.position, line), self.letters);
        self.terminal.say(format!("\n{board}\n{moves}"))
    }

    /// Judges a move in place of the marked one.
    fn try_move(&mut self, review: &MoveReview, words: &str) -> io::Result<()> {
        let position = &review.position;
        let shown = one_line(words);
        let mv =
            match position.parse_move_in(&command::move_text(words, self.letters), self.letters) {
                Ok(mv) => mv,
                Err(MoveError::Unreadable) => {
                    return self.terminal.say(format!("\"{shown}\" is not a move. {MENU}"));
                }
                Err(why) => return self.terminal.say(format!("Cannot play {shown}: {why}.")),
            };
        let Some((&best, played)) = review.best_line().first().zip(review.mv) else {
            return Ok(());
        };
        let limits = &self.settings.limits;
        let exercise = Exercise::of_position(self.engine, limits, position, best, played);
        let answer = exercise.answer(self.engine, limits, mv);
        self.show_line(review, &[mv])?;
        let verdict = match answer.objection {
            Some(objection) => objection,
            None if mv == best => "That is the best move.".to_owned(),
            None => format!("That is about as good as {}.", position.san(best)),
        };
        self.terminal.say(translated(&verdict, self.letters))
    }
}
