//! One run of `engine practice`: which of a player's mistakes are set, and in what order.

mod card;
mod exercise;
mod storage;

use std::collections::HashSet;
use std::ops::ControlFlow;

use jiff::Timestamp;

use self::card::{Card, Studies};
use super::review::people;
use super::{ConsoleError, Store, Terminal, export};
use crate::analysis::{GameReview, MoveReview};
use crate::board::Color;
use crate::board::notation::PieceLetters;
use crate::formats::pgn::Game;
use crate::formats::text::{counted, one_line};
use crate::game::{Engine, Limits};

/// A break means that the player has left.
type Flow = Result<ControlFlow<()>, ConsoleError>;

pub struct Practice {
    engine: Engine,
    limits: Limits,
    letters: PieceLetters,
    store: Store,
    terminal: Terminal,
    /// The cards that this run has set. One that is skipped does not come again with another game.
    shown: HashSet<i64>,
    graded: usize,
    solved: usize,
}

impl Practice {
    pub fn new(
        engine: Engine,
        limits: Limits,
        letters: PieceLetters,
        store: Store,
        terminal: Terminal,
    ) -> Self {
        Self {
            engine,
            limits,
            letters,
            store,
            terminal,
            shown: HashSet::new(),
            graded: 0,
            solved: 0,
        }
    }

    /// First whatever is due, and then the games that are new, from the latest.
    pub fn set_stored_games(&mut self) -> Result<(), ConsoleError> {
        if self.set_due(None)?.is_break() {
            return Ok(());
        }
        for id in self.store.ids()?.into_iter().rev() {
            let saved = self.store.load(id)?;
            let is_finished = saved.header.end.is_some();
            if is_finished && self.set_game(export::to_pgn(&saved), &people(&saved))?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Sets what is due of the mistakes that these `sides` made in a game.
    pub fn set_game(&mut self, game: Game, sides: &[Color]) -> Flow {
        let studies = Studies::new(&game, sides);
        if !game.main.turns.is_empty()
            && !self.store.read(|db| storage::is_studied(db, &studies))?
        {
            let origin = origin(&game);
            self.terminal.say(format!("Looking for mistakes in {origin}..."))?;
            let review = GameReview::new(&mut self.engine, game, &self.limits);
            let own = review.moves.iter().filter(|review| sides.contains(&review.mover()));
            let cards: Vec<_> = own.filter_map(|review| card(review, &origin)).collect();
            self.store.write(|db| storage::add_studies(db, &studies, &cards))?;
        }
        self.set_due(Some(&studies))
    }

    pub fn finish(mut self) -> Result<(), ConsoleError> {
        if self.graded > 0 {
            self.terminal.say(format!("You solved {} of {} unaided.", self.solved, self.graded))?;
        }
        Ok(self.terminal.say(match self.store.read(storage::next_due)? {
            None => "There is no mistake to practise. Play a game, or name a PGN file.".to_owned(),
            Some(due) if due <= Timestamp::now() => {
                "More is due; practice goes on with it.".to_owned()
            }
            Some(due) => format!("The next one is due {}.", when(due)),
        })?)
    }

    fn set_due(&mut self, studies: Option<&Studies>) -> Flow {
        for id in self.store.read(|db| storage::due(db, studies))? {
            if !self.shown.contains(&id) && self.set_exercise(id)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

/// A card holds only a position, so a draw by repetition or by the fifty-move rule makes none.
fn card(review: &MoveReview, origin: &str) -> Option<Card> {
    let explanation = review.explanation.as_ref().filter(|_| review.is_turning_point())?;
    (!explanation.needs_history).then_some(Card {
        origin: origin.to_owned(),
        position: review.position.clone(),
        played: review.mv?,
        best: *review.best_line.first()?,
        reason: explanation.reason.clone()?,
    })
}

fn origin(game: &Game) -> String {
    let known = |name: &str| game.tag(name).filter(|value| value.contains(char::is_alphanumeric));
    let players =
        known("White").zip(known("Black")).map(|(white, black)| format!("{white} - {black}"));
    let parts = [players.as_deref(), known("Event"), known("Date")].into_iter().flatten();
    let origin = Vec::from_iter(parts).join(", ");
    if origin.is_empty() { "a game".to_owned() } else { one_line(&origin) }
}

fn when(due: Timestamp) -> String {
    let hours = (due.as_second() - Timestamp::now().as_second()).max(0) as f64 / 3600.0;
    let rounded = |amount: f64| (amount.round() as usize).max(1);
    let wait = match hours {
        ..1.0 => counted(rounded(hours * 60.0), "minute", "minutes"),
        ..23.5 => counted(rounded(hours), "hour", "hours"),
        _ => counted(rounded(hours / 24.0), "day", "days"),
    };
    format!("in {wait}")
}
