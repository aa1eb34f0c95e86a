//! One exercise at the prompt. A grade is stored before it is shown.

use std::ops::ControlFlow;

use jiff::Timestamp;

use super::card::{Card, Grade};
use super::{Flow, Practice, storage, time_until};
use crate::analysis::{Answer, Exercise};
use crate::board::notation::MoveError;
use crate::board::{GameRecord, Move, Position};
use crate::console::review::{numbered, translated};
use crate::console::{ConsoleError, command, diagram};
use crate::formats::text::one_line;

const HELP: &str = "Type a move, or hint, solution, skip, board or end.";

/// A card while the player is trying it.
struct Attempt {
    id: i64,
    card: Card,
    /// The turn that the player has reached.
    exercise: Exercise,
    /// How many hints were given at this turn.
    hints: usize,
    has_had_hint: bool,
    /// Set once the card is graded. The first wrong move does that.
    due: Option<Timestamp>,
}

impl Attempt {
    fn position(&self) -> &Position {
        self.exercise.record().position()
    }
}

impl Practice<'_> {
    pub(super) fn run_exercise(&mut self, id: i64, card: Card) -> Flow {
        if self.shown.is_empty() {
            self.terminal.say(HELP)?;
        }
        self.shown.insert(id);
        self.show_card(&card)?;
        let exercise = Exercise::of_position(
            self.engine,
            &self.settings.limits,
            &card.position,
            card.best,
            card.played,
        );
        let prompt = format!("{}> ", card.position.side_to_move());
        let mut attempt = Attempt { id, card, exercise, hints: 0, has_had_hint: false, due: None };
        while let Some(line) = self.terminal.ask(&prompt)? {
            match line.to_lowercase().as_str() {
                "end" | "quit" | "exit" => break,
                "skip" => return Ok(ControlFlow::Continue(())),
                "help" | "?" => self.terminal.say(HELP)?,
                "board" if attempt.exercise.record().plies() == 0 => {
                    self.show_card(&attempt.card)?
                }
                "board" => self.show_board(attempt.exercise.record())?,
                "hint" => self.hint(&mut attempt)?,
                "solution" => {
                    let solution = self.solution(&attempt);
                    return self.conclude(attempt, Grade::Failed, &solution);
                }
                _ => {
                    let Some(mv) = self.read_move(attempt.position(), &line)? else { continue };
                    if let Some(praise) = self.try_move(&mut attempt, mv)? {
                        let grade =
                            if attempt.has_had_hint { Grade::Hinted } else { Grade::Solved };
                        return self.conclude(attempt, grade, &praise);
                    }
                }
            }
        }
        Ok(ControlFlow::Break(()))
    }

    /// Says a text with moves in it, in the player's piece letters.
    fn say_moves(&mut self, text: &str) -> Result<(), ConsoleError> {
        Ok(self.terminal.say(translated(text, self.letters))?)
    }

    fn show_board(&mut self, record: &GameRecord) -> Result<(), ConsoleError> {
        Ok(self.terminal.say(diagram::draw(
            record,
            self.terminal.style,
            record.position().side_to_move(),
        ))?)
    }

    fn show_card(&mut self, card: &Card) -> Result<(), ConsoleError> {
        let position = &card.position;
        self.terminal.say(format!("\nFrom {}:", one_line(&card.origin)))?;
        self.show_board(&GameRecord::new(position.clone()))?;
        let played = format!("{} {}", position.move_label(), position.san(card.played));
        self.say_moves(&format!("{} played {played}. Find a better move.", position.side_to_move()))
    }

    /// The first hint names the piece. The second adds its square, and so counts as a failure.
    fn hint(&mut self, attempt: &mut Attempt) -> Result<(), ConsoleError> {
        let best = attempt.exercise.best_move();
        let kind = attempt.position().moved_piece(best).kind();
        attempt.hints += 1;
        attempt.has_had_hint = true;
        let mut hint = format!("Hint: move the {kind} on {}", best.from());
        if attempt.hints > 1 {
            self.grade(attempt, Grade::Failed)?;
            hint += &format!(" to {}", attempt.position().landing_square(best));
        }
        Ok(self.terminal.say(hint + ".")?)
    }

    /// The best move, and the rest of the line if there is more to it.
    fn solution(&mut self, attempt: &Attempt) -> String {
        let best = attempt.exercise.best_move();
        let answer = attempt.exercise.answer(self.engine, &self.settings.limits, best);
        let mut solution = format!("{} is best.", attempt.position().san(best));
        if answer.goes_on {
            let rest = numbered(&attempt.position().after(best), &answer.line.moves[1..]);
            solution += &format!(" It goes on {rest}.");
        }
        solution
    }

    /// Whatever is no legal move is answered here.
    fn read_move(&mut self, position: &Position, line: &str) -> Result<Option<Move>, ConsoleError> {
        let words = line.strip_prefix("move ").unwrap_or(line);
        let shown = one_line(words);
        let refusal =
            match position.parse_move_in(&command::move_text(words, self.letters), self.letters) {
                Ok(mv) => return Ok(Some(mv)),
                Err(MoveError::Unreadable) => {
                    format!("\"{shown}\" is neither a command nor a move. {HELP}")
                }
                Err(why) => format!("Cannot play {shown}: {why}{}.", why.advice()),
            };
        self.terminal.say(refusal)?;
        Ok(None)
    }

    /// Returns the praise for a move that ends the exercise. Any other move is answered here.
    fn try_move(
        &mut self,
        attempt: &mut Attempt,
        mv: Move,
    ) -> Result<Option<String>, ConsoleError> {
        let answer = attempt.exercise.answer(self.engine, &self.settings.limits, mv);
        let best = attempt.exercise.best_move();
        let san = attempt.position().san(mv);
        let is_first_turn = attempt.exercise.record().plies() == 0;
        if let Some(objection) = &answer.objection {
            self.grade(attempt, Grade::Failed)?;
            let refusal = if is_first_turn && mv == attempt.card.played {
                format!("No: {san} is the move of the game.")
            } else {
                format!("No, not {san}.")
            };
            self.say_moves(&format!(
                "{refusal} {objection}\nTry again, or type hint or solution."
            ))?;
            return Ok(None);
        }
        let praise = if mv == best {
            format!("Right: {san} is best.")
        } else if is_first_turn {
            format!("Right: {san} is about as good as {}.", attempt.position().san(best))
        } else {
            format!("Right: {san} will do too.")
        };
        if !answer.goes_on {
            return Ok(Some(praise));
        }
        self.say_moves(&praise)?;
        self.defend(attempt, &answer)?;
        Ok(None)
    }

    /// Plays the player's right move and the best defence against it.
    fn defend(&mut self, attempt: &mut Attempt, answer: &Answer) -> Result<(), ConsoleError> {
        let position = attempt.position().after(answer.line.moves[0]);
        let defence = position.san(answer.line.moves[1]);
        attempt.exercise = attempt.exercise.after(self.engine, &self.settings.limits, answer);
        attempt.hints = 0;
        self.show_board(attempt.exercise.record())?;
        self.say_moves(&format!("{} answers {defence}. Play on.", position.side_to_move()))
    }

    /// Only the first grade of an attempt counts. Returns when the card is due again.
    fn grade(&mut self, attempt: &mut Attempt, grade: Grade) -> Result<Timestamp, ConsoleError> {
        if let Some(due) = attempt.due {
            return Ok(due);
        }
        let due = self.store.write(|db| storage::grade(db, attempt.id, grade))?;
        self.graded += 1;
        self.solved += usize::from(grade == Grade::Solved);
        attempt.due = Some(due);
        Ok(due)
    }

    fn conclude(&mut self, mut attempt: Attempt, grade: Grade, words: &str) -> Flow {
        let wait = time_until(self.grade(&mut attempt, grade)?);
        let Card { position, played, reason, .. } = &attempt.card;
        let played = position.san(*played);
        self.say_moves(&format!(
            "{words}\nWhy not {played}? {reason}\nThis comes back in {wait}."
        ))?;
        Ok(ControlFlow::Continue(()))
    }
}
