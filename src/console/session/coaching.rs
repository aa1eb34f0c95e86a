//! The commands `review [GAME] [FILE.html]` and `practice [THEME]`.

use std::path::Path;

use super::{CommandResult, Session};
use crate::analysis::{Format, REVIEW_NODES, ReviewSettings};
use crate::console::store::StoreErrorKind;
use crate::console::{ConsoleError, Practice, TerminalReview, Theme};
use crate::formats::text::split_word;
use crate::game::Limits;

impl Session {
    pub(super) fn review(&mut self, words: &str) -> CommandResult {
        let (first, rest) = split_word(words);
        let (id, file) = first.parse().map_or((None, words), |id| (Some(id), rest));
        let report = Some(Path::new(file)).filter(|_| !file.is_empty());
        if report.is_some_and(|path| !matches!(Format::of_file(path), Format::Html)) {
            return self.say("review takes a game's number, a name that ends in .html, or both.");
        }
        let id = id.or(self.game.as_ref().map(|game| game.header.id));
        let reviewer = TerminalReview {
            store: &self.store,
            terminal: &mut self.terminal,
            engine: &mut self.engine,
            settings: review_settings(),
            letters: &self.letters,
        };
        match reviewer.run(id, report) {
            Err(ConsoleError::Store(error))
                if matches!(error.kind, StoreErrorKind::NoSuchGame(_)) =>
            {
                self.say("There is no game of that number; logs lists them.")
            }
            Err(error @ (ConsoleError::Report(..) | ConsoleError::NothingToReview)) => {
                self.say(format!("No review: {error}."))
            }
            outcome => outcome,
        }
    }

    pub(super) fn practise(&mut self, theme: &str) -> CommandResult {
        let themes = match theme.parse::<Theme>() {
            _ if theme.is_empty() => Vec::new(),
            Ok(theme) => vec![theme],
            Err(error) => return self.say(format!("practice can be limited to a theme: {error}.")),
        };
        let Self { store, terminal, engine, letters, .. } = self;
        let mut practice =
            Practice::new(store, terminal, engine, letters, review_settings(), themes);
        practice.practise_stored_games()?;
        practice.finish()
    }
}

fn review_settings() -> ReviewSettings {
    ReviewSettings { limits: Limits::nodes(REVIEW_NODES), rating: None }
}
