//! The games that a command works on: those of a PGN file, or the stored ones.

use std::path::Path;

use super::failure::{CliError, Failure};
use super::source::Source;
use crate::analysis;
use crate::board::notation::PieceLetters;
use crate::console::{self, Store};
use crate::formats::pgn::{Damage, GameText, Games, Reading};

pub type GameStream<'a> = Box<dyn Iterator<Item = Result<GameText, Failure>> + Send + 'a>;

pub fn of_file<'a>(source: &'a Source, command: &'static str) -> Result<GameStream<'a>, Failure> {
    let games = Games::new(source.open(command)?);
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
        let mut game = Games::new(&pgn[..]).next().ok_or(CliError::NoStoredGame)??;
        game.number = id.unsigned_abs();
        Ok(game)
    })))
}

/// What we wrote is in English, whatever it was made from, unless the user has translated it.
pub fn read(text: &GameText, letters: &PieceLetters) -> Result<Reading, Damage> {
    let english = analysis::is_annotated(&text.text).then(|| text.parse(&PieceLetters::ENGLISH));
    match english {
        Some(Ok(reading)) if !reading.damage.iter().any(Damage::is_foreign_letter) => Ok(reading),
        _ => text.parse(letters),
    }
}
