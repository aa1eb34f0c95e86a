//! The list of finished games.

use std::io::Write;

use super::saved::GameHeader;
use super::{ConsoleError, Store};
use crate::board::Color;

pub const PAGE: u32 = 20;

fn row([id, started, white, black, result, ending]: [&str; 6]) -> String {
    format!("{id:>6}  {started:<16}  {white:<15}  {black:<15}  {result:<7}  {ending}")
}

pub fn header() -> String {
    row(["Game", "Started", "White", "Black", "Result", "Ending"])
}

pub fn entry(game: &GameHeader) -> String {
    let (result, ending) = game.end.map_or(("", ""), |end| (end.result(), end.reason()));
    let [white, black] = Color::ALL.map(|color| game.setup.name(color));
    row([&game.id.to_string(), &game.started_as("%Y-%m-%d %H:%M"), &white, &black, result, ending])
}

/// Prints the whole log. It is read in parts, so that a slow reader keeps no lock on the file.
pub fn print_log(store: &Store, out: &mut impl Write) -> Result<(), ConsoleError> {
    writeln!(out, "{}", header())?;
    let mut before = i64::MAX;
    loop {
        let games = store.finished(before, 0, 1000)?;
        let Some(oldest) = games.last() else { break };
        before = oldest.id;
        games.iter().try_for_each(|game| writeln!(out, "{}", entry(game)))?;
    }
    let estimate = store.estimate()?;
    if estimate.games > 0 {
        writeln!(out, "{estimate}")?;
    }
    Ok(out.flush()?)
}
