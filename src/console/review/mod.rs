//! Going through the mistakes of a stored game.

mod walkthrough;

use std::io::{self, Write};
use std::path::Path;

use super::saved::SavedGame;
use super::{ConsoleError, Store, Terminal, diagram, export};
use crate::analysis::{self, Format, GameContext, GameReview, MoveReview, ReviewSettings};
use crate::board::notation::{PieceLetters, looks_like_move};
use crate::board::{Color, GameRecord, Move, Position};
use crate::formats::files::AtomicFile;
use crate::formats::pgn::Movetext;
use crate::formats::text::counted;
use crate::game::Engine;

/// The review of a stored game, shown one marked move at a time.
pub struct TerminalReview<'a> {
    pub store: &'a Store,
    pub terminal: &'a mut Terminal,
    pub engine: &'a mut Engine,
    pub settings: ReviewSettings,
    pub letters: &'a PieceLetters,
}

impl TerminalReview<'_> {
    /// Without an `id` it takes the last finished game.
    pub fn run(mut self, id: Option<i64>, report: Option<&Path>) -> Result<(), ConsoleError> {
        let last = || Ok::<_, ConsoleError>(self.store.finished(i64::MAX, 0, 1)?.pop());
        let id = match id {
            Some(id) => id,
            None => last()?.ok_or(ConsoleError::NothingToReview)?.id,
        };
        let saved = self.store.load(id)?;
        let unwritable = |path: &Path, error| ConsoleError::Report(path.to_owned(), error);
        let begin = |path| {
            AtomicFile::begin_new(path).map(|it| (path, it)).map_err(|it| unwritable(path, it))
        };
        let draft = report.map(begin).transpose()?;

        let [white, black] = Color::ALL.map(|color| saved.header.setup.name(color));
        let game = export::to_pgn(&saved);
        self.terminal.say(format!("Game {id}: {white} against {black}, {}.", game.result()))?;
        let plies = counted(game.main.turns.len(), "half-move", "half-moves");
        self.terminal.say(format!("Analysing {plies}..."))?;
        let format = if draft.is_some() { Format::Html } else { Format::Pgn };
        let review = format.review(self.engine, game, &self.settings, reader(&saved));
        if let Some((path, draft)) = draft {
            write_report(draft, &saved, &review).map_err(|error| unwritable(path, error))?;
            self.terminal.say(format!("The report is in {}.", path.display()))?;
        }
        Ok(self.go_through(&saved, &review)?)
    }

    fn go_through(&mut self, saved: &SavedGame, review: &GameReview) -> io::Result<()> {
        if let Some(opening) = &review.opening {
            self.terminal.say(format!("Opening: {opening}."))?;
        }
        for summary in Color::ALL.map(|it| analysis::summary_in_words(review, it)).iter().flatten()
        {
            self.terminal.say(format!("Accuracy of {summary}."))?;
        }
        let human_sides = saved.human_sides();
        let is_wanted =
            |it: &&MoveReview| human_sides.is_empty() || human_sides.contains(&it.mover());
        let marked: Vec<_> =
            review.moves.iter().filter(is_wanted).filter(|it| it.reason().is_some()).collect();
        if !marked.iter().any(|review| review.is_criticised()) {
            self.terminal.say("There is no mistake to show.")?;
        }
        for review in marked {
            self.terminal.say(format!("\n{}", self.page(review)))?;
            if !self.linger(review)? {
                break;
            }
        }
        Ok(())
    }

    /// The board after a marked move, and all that is said of it.
    fn page(&self, review: &MoveReview) -> String {
        let mut record = GameRecord::new(review.position.clone());
        if let Some(mv) = review.mv {
            record.play(mv);
        }
        let label = review.position.move_label();
        let verdict = review.verdict().unwrap_or_default();
        let mut lines = vec![format!("{label} {}{}: {verdict}.", review.san, review.sign())];
        lines.extend(review.reason().map(str::to_owned));
        lines.extend(review.advice());
        if !review.refutation().is_empty() {
            let line = numbered(record.position(), review.refutation());
            lines.push(format!("Refutation ({}): {line}", review.eval.in_words()));
        }
        if review.is_criticised() {
            let line = numbered(&review.position, review.best_line());
            lines.push(format!("Better ({}): {line}", review.best_eval.in_words()));
        }
        let board = diagram::draw(&record, self.terminal.style, review.mover());
        format!("{board}\n{}", translated(&lines.join("\n"), self.letters))
    }
}

/// The `moves` with their numbers.
pub fn numbered(start: &Position, moves: &[Move]) -> String {
    Movetext::of(moves.iter().copied()).to_text(start)
}

/// Our `text`, with the moves in it in the player's `letters`.
pub fn translated(text: &str, letters: &PieceLetters) -> String {
    let word =
        |word: &str| match looks_like_move(word.trim_end_matches(|it| " \n.,:;!?".contains(it))) {
            true => letters.translate(word),
            false => word.to_owned(),
        };
    text.split_inclusive([' ', '\n']).map(word).collect()
}

/// The side of the person, in a game against the engine.
fn reader(saved: &SavedGame) -> Option<Color> {
    <[Color; 1]>::try_from(saved.human_sides()).ok().map(|[color]| color)
}

fn write_report(mut draft: AtomicFile, saved: &SavedGame, review: &GameReview) -> io::Result<()> {
    let html = Format::Html;
    let id = saved.header.id;
    let reader = reader(saved);
    let game = html
        .game(review, &GameContext { number: id.unsigned_abs(), reader, ..GameContext::default() });
    write!(draft, "{}{game}{}", html.opening(&format!("game {id}")), html.closing())?;
    draft.finish()
}
