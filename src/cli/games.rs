//! The games that a command works on: those of a PGN file, or the stored ones.

use std::path::Path;

use super::failure::{CliError, Failure};
use super::source::{BAD_BYTES, Source};
use crate::analysis;
use crate::board::notation::PieceLetters;
use crate::console::{self, Store};
use crate::formats::pgn::{Damage, GameReader, GameText, Namesakes, ParsedGame, PlayerName};

pub type GameStream<'a> = Box<dyn Iterator<Item = Result<GameText, Failure>> + Send + 'a>;

pub fn of_file<'a>(source: &'a Source, command: &'static str) -> Result<GameStream<'a>, Failure> {
    let games = GameReader::new(source.open(command)?);
    Ok(Box::new(games.map(|game| game.map_err(|error| source.unreadable(error)))))
}

/// One game or all, as `export` writes them, each with its number in the log.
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

/// Opens the games of the `source`, and refuses a `name` that fits two people in them. That is
/// found out before any work is done, unless the games can be read only once.
pub fn select<'a>(
    source: &'a Source,
    name: Option<&str>,
    open: impl Fn() -> Result<GameStream<'a>, Failure>,
) -> Result<SelectedGames<'a>, Failure> {
    let Some(player) = name.map(PlayerName::new) else {
        return Ok(SelectedGames { games: open()?, player: None });
    };
    let mut namesakes = Namesakes::new(player.clone());
    if source.is_given() && source.size().is_none() {
        let checked = open()?.map(move |game| {
            let game = game?;
            namesakes.add(&game);
            namesakes.check()?;
            Ok(game)
        });
        return Ok(SelectedGames { games: Box::new(checked), player: Some(player) });
    }
    for game in open()? {
        namesakes.add(&game?);
    }
    Ok(SelectedGames { player: Some(namesakes.resolve()?), games: open()? })
}

/// What the user should hear of a game: its bad bytes, and the damage that its `reading` met.
pub fn problems(text: &GameText, reading: &Result<ParsedGame, Damage>) -> Vec<String> {
    let bad_bytes = text.lines_with_bad_bytes().into_iter();
    let warnings = bad_bytes.map(|line| format!("line {line}: {BAD_BYTES}"));
    let problems = warnings.chain(damage(reading).iter().map(Damage::to_string));
    problems.map(|problem| format!("game {}, {problem}", text.number)).collect()
}

pub fn damage(reading: &Result<ParsedGame, Damage>) -> &[Damage] {
    reading.as_ref().map_or_else(std::slice::from_ref, |reading| &reading.damage)
}

/// What we wrote is in English, whatever it was made from, unless the user has translated it.
pub fn read(text: &GameText, letters: &PieceLetters) -> Result<ParsedGame, Damage> {
    let english = analysis::is_annotated(&text.text).then(|| text.parse(&PieceLetters::ENGLISH));
    match english {
        Some(Ok(reading)) if !reading.damage.iter().any(Damage::is_foreign_letter) => Ok(reading),
        _ => text.parse(letters),
    }
}
