//! One run of `engine practice`: which of a player's mistakes become exercises, and in what order.

mod card;
mod exercise;
mod storage;
mod theme;

pub use theme::Theme;

use std::collections::HashSet;
use std::ops::ControlFlow;

use jiff::Timestamp;

use self::card::{Card, Studies};
use super::{ConsoleError, Store, Terminal, export};
use crate::analysis::{GameReview, ReviewSettings};
use crate::board::Color;
use crate::board::notation::PieceLetters;
use crate::formats::pgn::Game;
use crate::formats::text::{counted, one_line};
use crate::game::Engine;

/// A break means that the player has left.
type Flow = Result<ControlFlow<()>, ConsoleError>;

pub struct Practice<'a> {
    store: &'a Store,
    terminal: &'a mut Terminal,
    engine: &'a mut Engine,
    letters: &'a PieceLetters,
    settings: ReviewSettings,
    /// An exercise has to have all of these.
    themes: Vec<Theme>,
    /// The cards of this run. One that is skipped does not come again with another game.
    shown: HashSet<i64>,
    graded: usize,
    solved: usize,
}

impl<'a> Practice<'a> {
    pub fn new(
        store: &'a Store,
        terminal: &'a mut Terminal,
        engine: &'a mut Engine,
        letters: &'a PieceLetters,
        settings: ReviewSettings,
        themes: Vec<Theme>,
    ) -> Self {
        Self {
            store,
            terminal,
            engine,
            letters,
            settings,
            themes,
            shown: HashSet::new(),
            graded: 0,
            solved: 0,
        }
    }

    /// First comes whatever is due, and then the games that are new, from the latest.
    pub fn practise_stored_games(&mut self) -> Result<(), ConsoleError> {
        if self.practise_due(None)?.is_break() {
            return Ok(());
        }
        for id in self.store.ids()?.into_iter().rev() {
            let saved = self.store.load(id)?;
            let is_finished = saved.header.end.is_some();
            if is_finished
                && self.practise_game(export::to_pgn(&saved), &saved.human_sides())?.is_break()
            {
                break;
            }
        }
        Ok(())
    }

    /// Goes through what is due of the mistakes that these `sides` made in a game.
    pub fn practise_game(&mut self, game: Game, sides: &[Color]) -> Flow {
        let studies = Studies::new(&game, sides, self.settings.rating);
        if !game.main.turns.is_empty()
            && !self.store.read(|db| storage::is_studied(db, &studies))?
        {
            let origin = origin(&game);
            self.terminal.say(format!("Looking for mistakes in {origin}..."))?;
            let review = GameReview::new(self.engine, game, &self.settings);
            let own_plies =
                (0..review.moves.len()).filter(|&ply| sides.contains(&review.moves[ply].mover()));
            let cards: Vec<_> =
                own_plies.filter_map(|ply| self.card(&review, ply, &origin)).collect();
            self.store.write(|db| storage::add_studies(db, &studies, &cards))?;
        }
        self.practise_due(Some(&studies))
    }

    pub fn finish(self) -> Result<(), ConsoleError> {
        if self.graded > 0 {
            self.terminal.say(format!("You solved {} of {} unaided.", self.solved, self.graded))?;
        }
        let next_due = self.store.read(storage::next_due)?;
        if self.shown.is_empty() && !self.themes.is_empty() && next_due.is_some() {
            self.terminal.say("No exercise of that kind is due.")?;
        }
        Ok(self.terminal.say(match next_due {
            None => "There is no mistake to practise. Play a game, or name a PGN file.".to_owned(),
            Some(due) if due <= Timestamp::now() => {
                "More is due; practice goes on with it.".to_owned()
            }
            Some(due) => format!("The next one is due in {}.", time_until(due)),
        })?)
    }

    fn practise_due(&mut self, studies: Option<&Studies>) -> Flow {
        for id in self.store.read(|db| storage::due(db, studies))? {
            let card = self.store.read(|db| storage::load(db, id))?;
            let is_wanted =
                !self.shown.contains(&id) && self.themes.iter().all(|it| it.includes(&card));
            if is_wanted && self.run_exercise(id, card)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn card(&mut self, game: &GameReview, ply: usize, origin: &str) -> Option<Card> {
        let review = &game.moves[ply];
        let explanation = review.puzzle_explanation()?;
        let sentences: Vec<_> =
            explanation.reason.clone().into_iter().chain(review.advice()).collect();
        Some(Card {
            origin: origin.to_owned(),
            position: review.position.clone(),
            played: review.mv?,
            best: *review.best_line().first()?,
            reason: sentences.join(" "),
            phase: review.phase,
            motifs: explanation.allowed_motifs.union(&explanation.missed_motifs).copied().collect(),
            solving_share: game.solving_share(self.engine, &self.settings.limits, ply),
        })
    }
}

/// The players, the event and the date of a game, where they are known.
fn origin(game: &Game) -> String {
    let known = |name: &str| game.known_tag(name);
    let players =
        known("White").zip(known("Black")).map(|(white, black)| format!("{white} - {black}"));
    let parts: Vec<_> =
        [players.as_deref(), known("Event"), known("Date")].into_iter().flatten().collect();
    if parts.is_empty() { "a game".to_owned() } else { one_line(&parts.join(", ")) }
}

/// Such as `5 hours`.
fn time_until(due: Timestamp) -> String {
    let hours = (due.as_second() - Timestamp::now().as_second()).max(0) as f64 / 3600.0;
    let rounded = |amount: f64| (amount.round() as usize).max(1);
    match hours {
        ..1.0 => counted(rounded(hours * 60.0), "minute", "minutes"),
        ..23.5 => counted(rounded(hours), "hour", "hours"),
        _ => counted(rounded(hours / 24.0), "day", "days"),
    }
}
