//! The games that a command works on: those of a PGN file, or the stored ones.

use std::path::Path;

use super::failure::{CliError, Failure};
use super::source::{BAD_BYTES, Source};
use crate::analysis;
use crate::board::notation::PieceLetters;
use crate::console::{self, Store};
use crate::formats::pgn::{Damage, GameReader, GameText, NameMatches, ParsedGame, PlayerName};

pub type GameStream<'a> = Box<dyn Iterator<Item = Result<GameText, Failure>> + Send + 'a>;

pub fn of_file<'a>(source: &'a Source, command: &'static str) -> Result<GameStream<'a>, Failure> {
    let games = GameReader::new(source.open(command)?);
    Ok(Box::new(games.map(|game| game.map_err(|error| source.unreadable(error)))))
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
        Ok(game)
    })))
}

/// The games to work on, and the player whom `--player` names.
pub struct SelectedGames<'a> {
    pub games: GameStream<'a>,
    pub player: Option<PlayerName>,
}

/// Opens the games of the `source`, and refuses a `name` that matches two people in them. The names
/// are checked in a first pass, before any work is done. A pipe can be read only once, so there
/// they are checked as the games arrive.
pub fn select<'a>(
    source: &'a Source,
    name: Option<&str>,
    open: impl Fn() -> Result<GameStream<'a>, Failure>,
) -> Result<SelectedGames<'a>, Failure> {
    let Some(player) = name.map(PlayerName::new) else {
        return Ok(SelectedGames { games: open()?, player: None });
    };
    let mut matches = NameMatches::new(player.clone());
    if source.is_given() && source.size().is_none() {
        let checked = open()?.map(move |game| {
            let game = game?;
            matches.add(&game);
            matches.check()?;
            Ok(game)
        });
        return Ok(SelectedGames { games: Box::new(checked), player: Some(player) });
    }
    for game in open()? {
        matches.add(&game?);
    }
    Ok(SelectedGames { player: Some(matches.resolve()?), games: open()? })
}

/// The messages to report for a game: its lines with bad bytes, and the damage found in parsing it.
pub fn problems(text: &GameText, parsed: &Result<ParsedGame, Damage>) -> Vec<String> {
    let bad_bytes = text.lines_with_bad_bytes().into_iter();
    let warnings = bad_bytes.map(|line| format!("line {line}: {BAD_BYTES}"));
    let problems = warnings.chain(damage(parsed).iter().map(Damage::to_string));
    problems.map(|problem| format!("game {}, {problem}", text.number)).collect()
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
