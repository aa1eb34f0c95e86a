//! Help during a game: `hint`, `threat`, `eval`, and the coach. A game that had any is marked so.

use super::{CommandResult, Session};
use crate::analysis::{REVIEW_NODES, advice};
use crate::board::{GameRecord, Move, PieceKind};
use crate::console::review::translated;
use crate::game::{Engine, Limits};

/// A question gets a quicker search than a review, since the player is waiting.
const QUESTION_NODES: u64 = 50_000;

/// One of the questions that `advice` answers in a sentence.
type Question = fn(&mut Engine, &GameRecord, &Limits) -> String;

impl Session {
    fn mark_help(&mut self) -> CommandResult {
        if self.game().header.had_help == Some(true) {
            return Ok(());
        }
        self.change(|game| game.header.had_help = Some(true))
    }

    fn say_moves(&mut self, text: &str) -> CommandResult {
        self.say(translated(text, &self.letters))
    }

    /// The engine knows only standard chess, where no king can be taken.
    fn king_capture(&self) -> Option<Move> {
        let position = self.game().record.position();
        let moves = self.game().header.setup.rules.moves(position);
        moves.into_iter().find(|&mv| position.captured(mv) == Some(PieceKind::King))
    }

    pub(super) fn answer(&mut self, question: Question) -> CommandResult {
        self.mark_help()?;
        if self.king_capture().is_some() {
            return self.say("The king can be taken.");
        }
        let record = self.game().record.clone();
        let answer = question(&mut self.engine, &record, &Limits::nodes(QUESTION_NODES));
        self.say_moves(&answer)
    }

    /// The first hint in a position gives the idea, and the next the move.
    pub(super) fn hint(&mut self) -> CommandResult {
        self.mark_help()?;
        let record = self.game().record.clone();
        let position = record.position();
        let hinted = self.hinted_move.filter(|&(key, _)| key == position.key());
        let mv = match hinted.map(|(_, mv)| mv).or(self.king_capture()) {
            Some(mv) => mv,
            None => match advice::hint(&mut self.engine, &record, &Limits::nodes(QUESTION_NODES)) {
                Some(hint) => {
                    self.hinted_move = Some((position.key(), hint.mv));
                    let idea = translated(&hint.idea, &self.letters);
                    return self.say(format!("Hint: {idea} Type hint again for the move."));
                }
                // Under king-capture rules, a side that is mated still has to move.
                None => self.game().header.setup.rules.moves(position)[0],
            },
        };
        let san = self.san(position, mv);
        self.say(format!("Hint: {san} ({} to {})", mv.from(), position.landing_square(mv)))
    }

    /// If the player's last move is a blunder, says why and offers to take it back.
    pub(super) fn coach_last_move(&mut self) -> CommandResult {
        let record = self.game().record.clone();
        let limits = Limits::nodes(REVIEW_NODES);
        let Some(reason) = advice::blunder(&mut self.engine, &record, &limits) else {
            return Ok(());
        };
        self.offers_takeback = true;
        self.say_moves(&format!("Coach: that is a blunder. {reason}"))?;
        self.say("Take it back? Type yes or no.")
    }

    /// Returns whether the `line` has settled the coach's offer.
    pub(super) fn settle_takeback(&mut self, line: &str) -> Result<bool, super::ConsoleError> {
        match line.to_lowercase().as_str() {
            "y" | "yes" | "undo" => self.take_back(1)?,
            "n" | "no" => {}
            _ => return Ok(false),
        }
        self.offers_takeback = false;
        Ok(true)
    }
}
