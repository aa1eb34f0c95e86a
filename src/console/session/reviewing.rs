//! `review [GAME] [FILE.html]`.

use std::path::Path;

use super::{Done, Session};
use crate::analysis::{Format, REVIEW_NODES};
use crate::console::store::StoreErrorKind;
use crate::console::{ConsoleError, TerminalReview};
use crate::formats::text::split_word;
use crate::game::Limits;

impl Session {
    pub(super) fn review(&mut self, words: &str) -> Done {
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
            limits: Limits::nodes(REVIEW_NODES),
            letters: &self.letters,
        };
        match reviewer.run(id, report) {
            Err(ConsoleError::Store(error))
                if matches!(error.fault, StoreErrorKind::NoSuchGame(_)) =>
            {
                self.say("There is no game of that number; logs lists them.")
            }
            Err(error @ (ConsoleError::Report(..) | ConsoleError::NothingToReview)) => {
                self.say(format!("No review: {error}."))
            }
            outcome => outcome,
        }
    }
}
