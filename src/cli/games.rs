//! The games that a command works on: those of PGN files, or the stored ones.

use std::fmt::Display;
use std::iter;
use std::path::Path;
use std::sync::Arc;

use indicatif::ProgressBar;

use super::failure::{CliError, Failure};
use super::messages::print_message;
use super::source::{BAD_BYTES, Source, Sources, about_file};
use crate::analysis;
use crate::board::notation::PieceLetters;
use crate::console::{self, Store};
use crate::formats::pgn::{Damage, GameReader, GameText, NameMatches, ParsedGame, PlayerName};

/// A game's text, which is numbered through all the files, and where it came from.
pub struct InputGame {
    pub text: GameText,
    file_name: Arc<str>,
    number_in_file: u64,
}

impl InputGame {
    fn new(text: GameText, file_name: Arc<str>) -> Self {
        Self { number_in_file: text.number, text, file_name }
    }

    /// A message that names the file and the game, and goes on with the `rest`.
    pub fn message(&self, rest: impl Display) -> String {
        about_file(&self.file_name, format_args!("game {}{rest}", self.number_in_file))
    }

    /// The messages on its lines with bad bytes, and on the damage found in parsing it.
    pub fn problems(&self, parsed: &Result<ParsedGame, Damage>) -> Vec<String> {
        let bad_bytes = self.text.lines_with_bad_bytes().into_iter();
        let warnings = bad_bytes.map(|line| format!("line {line}: {BAD_BYTES}"));
        let problems = warnings.chain(damage(parsed).iter().map(Damage::to_string));
        problems.map(|problem| self.message(format_args!(", {problem}"))).collect()
    }
}

pub type GameStream<'a> = Box<dyn Iterator<Item = Result<InputGame, Failure>> + Send + 'a>;

/// The games of all files in turn. A file that is of no use is found before any work is done.
pub fn of_files<'a>(
    sources: &'a Sources,
    command: &'static str,
) -> Result<GameStream<'a>, Failure> {
    for source in sources.each().skip(1).filter(|source| !source.is_stream()) {
        of_file(source, command).next().transpose()?;
    }
    let mut games = sources.each().flat_map(move |source| of_file(source, command));
    let first = games.next().transpose()?;
    let numbered = (1..).zip(first.map(Ok).into_iter().chain(games)).map(|(number, game)| {
        let mut game = game?;
        game.text.number = number;
        Ok(game)
    });
    Ok(Box::new(numbered))
}

fn of_file<'a>(source: Source<'a>, command: &'static str) -> GameStream<'a> {
    let input = match source.open(command) {
        Ok(input) => input,
        Err(error) => return Box::new(iter::once(Err(error))),
    };
    let name = Arc::<str>::from(source.name());
    Box::new(GameReader::new(input).map(move |game| match game {
        Ok(text) => Ok(InputGame::new(text, Arc::clone(&name))),
        Err(error) => Err(source.unreadable(error)),
    }))
}

/// The stored game with this `id`, or all stored games, in the PGN that `export` writes. Each keeps
/// its number in the log.
pub fn of_database(path: &Path, id: Option<i64>) -> Result<GameStream<'static>, Failure> {
    let store = Store::open_to_read(path)?;
    let ids = id.map_or_else(|| store.ids(), |id| Ok(vec![id]))?;
    if ids.is_empty() {
        let name = path.display().to_string();
        return Err(CliError::Read { name, reason: CliError::NoStoredGame.into() }.into());
    }
    Ok(Box::new(ids.into_iter().map(move |id| {
        let mut pgn = Vec::new();
        console::export(&store, Some(id), &mut pgn)?;
        let mut game = GameReader::new(&pgn[..]).next().ok_or(CliError::NoStoredGame)??;
        game.number = id.unsigned_abs();
        Ok(InputGame::new(game, "stored games".into()))
    })))
}

/// The games to work on, and the player whom `--player` names.
pub struct SelectedGames<'a> {
    pub games: GameStream<'a>,
    pub player: Option<PlayerName>,
}

/// Opens the games of the `sources`, and refuses a `name` that matches two people in them. The names
/// are checked in a first pass, before any work is done. A pipe can be read only once, so there
/// they are checked as the games arrive.
pub fn select<'a>(
    sources: &'a Sources,
    name: Option<&str>,
    open: impl Fn() -> Result<GameStream<'a>, Failure>,
) -> Result<SelectedGames<'a>, Failure> {
    let Some(player) = name.map(PlayerName::new) else {
        return Ok(SelectedGames { games: open()?, player: None });
    };
    let mut matches = NameMatches::new(player.clone());
    if sources.each().any(|source| source.is_stream()) {
        let checked = open()?.map(move |game| {
            let game = game?;
            matches.add(&game.text);
            matches.check()?;
            Ok(game)
        });
        return Ok(SelectedGames { games: Box::new(checked), player: Some(player) });
    }
    for game in open()? {
        matches.add(&game?.text);
    }
    Ok(SelectedGames { player: Some(matches.resolve()?), games: open()? })
}

/// Prints the `messages` on stderr, above the `progress` bar.
pub fn report(progress: &ProgressBar, messages: &[String]) {
    for message in messages {
        progress.suspend(|| print_message(message));
    }
}

pub fn damage(parsed: &Result<ParsedGame, Damage>) -> &[Damage] {
    match parsed {
        Ok(game) => &game.damage,
        Err(damage) => std::slice::from_ref(damage),
    }
}

/// Parses a game in the language of `letters`. A game that we annotated is tried in English first,
/// because we write English whatever the input was. The user may have translated it since.
pub fn read(text: &GameText, letters: &PieceLetters) -> Result<ParsedGame, Damage> {
    let english = analysis::is_annotated(&text.text).then(|| text.parse(&PieceLetters::ENGLISH));
    match english {
        Some(Ok(parsed)) if !parsed.damage.iter().any(Damage::is_foreign_letter) => Ok(parsed),
        _ => text.parse(letters),
    }
}
