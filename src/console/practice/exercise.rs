//! Setting one card. A grade is stored before it is shown.

use std::ops::ControlFlow;

use jiff::Timestamp;

use super::card::{Card, Grade};
use super::{Flow, Practice, storage, when};
use crate::analysis::MoveReview;
use crate::board::notation::MoveError;
use crate::board::{GameRecord, Move};
use crate::console::review::translated;
use crate::console::{ConsoleError, command, diagram};
use crate::formats::text::one_line;

const HELP: &str = "Type a move, or hint, solution, skip, board or end.";

/// A card while it is being tried.
struct Exercise {
    id: i64,
    card: Card,
    hints: usize,
    /// Set once the card is graded, which the first try decides.
    due: Option<Timestamp>,
}

impl Practice {
    pub(super) fn set_exercise(&mut self, id: i64) -> Flow {
        let mut exercise = Exercise {
            id,
            card: self.store.read(|db| storage::load(db, id))?,
            hints: 0,
            due: None,
        };
        if self.shown.is_empty() {
            self.terminal.say(HELP)?;
        }
        self.shown.insert(id);
        self.show(&exercise.card)?;
        let prompt = format!("{}> ", exercise.card.position.side_to_move());
        while let Some(line) = self.terminal.ask(&prompt)? {
            match line.to_lowercase().as_str() {
                "end" | "quit" | "exit" => break,
                "skip" => return Ok(ControlFlow::Continue(())),
                "help" | "?" => self.terminal.say(HELP)?,
                "board" => self.show(&exercise.card)?,
                "hint" => self.hint(&mut exercise)?,
                "solution" => {
                    let best = exercise.card.position.san(exercise.card.best);
                    return self.conclude(exercise, Grade::Failed, &format!("{best} is best."));
                }
                _ => {
                    if let Some(praise) = self.try_move(&mut exercise, &line)? {
                        let grade = if exercise.hints > 0 { Grade::Hinted } else { Grade::Solved };
                        return self.conclude(exercise, grade, &praise);
                    }
                }
            }
        }
        Ok(ControlFlow::Break(()))
    }

    fn say_moves(&mut self, text: &str) -> Result<(), ConsoleError> {
        Ok(self.terminal.say(translated(text, &self.letters))?)
    }

    fn show(&mut self, card: &Card) -> Result<(), ConsoleError> {
        let (position, mover) = (&card.position, card.position.side_to_move());
        let board = diagram::draw(&GameRecord::new(position.clone()), self.terminal.style, mover);
        self.terminal.say(format!("\nFrom {}:\n{board}", one_line(&card.origin)))?;
        let played = format!("{} {}", position.move_label(), position.san(card.played));
        self.say_moves(&format!("{mover} played {played}. Find a better move."))
    }

    /// First the piece, and then its square. The second hint is as good as the solution.
    fn hint(&mut self, exercise: &mut Exercise) -> Result<(), ConsoleError> {
        let changes = exercise.card.position.changes(exercise.card.best);
        let (piece, from) = changes.removed;
        exercise.hints += 1;
        let mut hint = format!("Hint: move the {} on {from}", piece.kind());
        if exercise.hints > 1 {
            self.grade(exercise, Grade::Failed)?;
            hint += &format!(" to {}", changes.added.1);
        }
        Ok(self.terminal.say(hint + ".")?)
    }

    /// The praise for a move that solves the card. Any other is answered here.
    fn try_move(
        &mut self,
        exercise: &mut Exercise,
        line: &str,
    ) -> Result<Option<String>, ConsoleError> {
        let words = line.strip_prefix("move ").unwrap_or(line);
        let text = command::move_text(words, &self.letters);
        let shown = one_line(words);
        match exercise
            .card
            .position
            .parse_move_in(&text, &self.letters)
            .map(|mv| self.judge(&exercise.card, mv))
        {
            Ok(Ok(praise)) => return Ok(Some(praise)),
            Ok(Err(objection)) => {
                self.grade(exercise, Grade::Failed)?;
                self.say_moves(&format!("{objection}\nTry again, or type hint or solution."))?;
            }
            Err(MoveError::Unreadable) => {
                self.terminal
                    .say(format!("\"{shown}\" is neither a command nor a move. {HELP}"))?;
            }
            Err(why) => {
                self.terminal.say(format!("Cannot play {shown}: {why}{}.", why.advice()))?
            }
        }
        Ok(None)
    }

    /// Any move that would get no mark is good enough.
    fn judge(&mut self, card: &Card, mv: Move) -> Result<String, String> {
        let [san, best] = [mv, card.best].map(|mv| card.position.san(mv));
        if mv == card.best {
            return Ok(format!("Right: {san} is best."));
        } else if mv == card.played {
            return Err(format!(
                "No: {san} is the move of the game. {}",
                without_solution(&card.reason)
            ));
        }
        let review =
            MoveReview::of_try(&mut self.engine, &card.position, &self.limits, [mv, card.best]);
        match review.reason() {
            None => Ok(format!("Right: {san} is about as good as {best}.")),
            Some(reason) => Err(format!("No, not {san}. {}", without_solution(reason))),
        }
    }

    fn grade(&mut self, exercise: &mut Exercise, grade: Grade) -> Result<Timestamp, ConsoleError> {
        if let Some(due) = exercise.due {
            return Ok(due);
        }
        let due = self.store.write(|db| storage::grade(db, exercise.id, grade))?;
        self.graded += 1;
        self.solved += usize::from(grade == Grade::Solved);
        Ok(*exercise.due.insert(due))
    }

    fn conclude(&mut self, mut exercise: Exercise, grade: Grade, words: &str) -> Flow {
        let due = when(self.grade(&mut exercise, grade)?);
        let Card { position, played, reason, .. } = &exercise.card;
        let played = position.san(*played);
        self.say_moves(&format!("{words}\nWhy not {played}? {reason}\nThis comes back {due}."))?;
        Ok(ControlFlow::Continue(()))
    }
}

/// A sentence on what was missed would give the move away.
fn without_solution(reason: &str) -> String {
    let veiled = |sentence| match str::contains(sentence, " misses ") {
        true if str::contains(sentence, "mate") => " It misses a mate.",
        true => " It misses a gain of material.",
        false => sentence,
    };
    String::from_iter(reason.split_inclusive('.').map(veiled)).trim().to_owned()
}
