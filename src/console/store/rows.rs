//! Games to and from their rows. Whatever is read back is checked, as any input is.

use clap::ValueEnum;
use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::Fault;
use crate::board::notation::PieceLetters;
use crate::board::{Position, Record};
use crate::console::rules::Ending;
use crate::console::saved::{Heading, Lineup, SavedGame};
use crate::formats::text::one_line;
use crate::game::Level;

/// Players and rules are stored as the command line spells them.
fn name_of(value: impl ValueEnum) -> String {
    value.to_possible_value().expect("every value has a name").get_name().to_owned()
}

fn damaged(id: i64, what: &str) -> Fault {
    Fault::Damaged(format!("game {id} has an impossible {what}"))
}

fn named<T: ValueEnum>(row: &Row, column: &str) -> Result<T, Fault> {
    T::from_str(&row.get::<_, String>(column)?, false)
        .map_err(|_| damaged(row.get("id").unwrap_or(0), column))
}

pub fn heading(row: &Row) -> Result<Heading, Fault> {
    let id = row.get("id")?;
    let level =
        Level::parse(&row.get::<_, i64>("level")?.to_string()).map_err(|_| damaged(id, "level"))?;
    let text =
        |column| row.get::<_, Option<String>>(column).map(|text| text.as_deref().map(one_line));
    Ok(Heading {
        id,
        started: Timestamp::from_second(row.get("started")?)
            .map_err(|_| damaged(id, "start time"))?,
        lineup: Lineup {
            players: [named(row, "white")?, named(row, "black")?],
            level,
            rules: named(row, "rules")?,
        },
        end: text("result")?.zip(text("ending")?),
    })
}

/// Call it inside a transaction, so that the game and its moves agree.
pub fn load(connection: &Connection, id: i64) -> Result<SavedGame, Fault> {
    let mut games = connection.prepare_cached("SELECT * FROM games WHERE id = ?")?;
    let mut found = games.query([id])?;
    let row = found.next()?.ok_or(Fault::NoSuchGame(id))?;
    let (heading, revision) = (heading(row)?, row.get("revision")?);
    let start = Position::from_fen(&row.get::<_, String>("start_fen")?)
        .map_err(|_| damaged(id, "start"))?;

    let (rules, mut record) = (heading.lineup.rules, Record::new(start));
    let mut moves =
        connection.prepare_cached("SELECT ply, move FROM moves WHERE game = ? ORDER BY ply")?;
    for row in moves.query_map([id], |row| <(i64, String)>::try_from(row))? {
        let (ply, text) = row?;
        let is_due = ply == record.plies() as i64 + 1 && rules.ending(&record).is_none();
        let mv = is_due
            .then(|| rules.parse_move(record.position(), &text, &PieceLetters::ENGLISH).ok())
            .flatten();
        rules.play(&mut record, mv.ok_or_else(|| damaged(id, "move"))?);
    }
    let is_playable = rules.ending(&record).is_none() && heading.lineup.is_playable();
    if heading.end.is_none() && !is_playable {
        return Err(damaged(id, "state"));
    }
    Ok(SavedGame { heading, record, revision })
}

pub fn unfinished(connection: &Connection) -> Result<Option<i64>, Fault> {
    Ok(connection
        .query_one("SELECT id FROM games WHERE result IS NULL", [], |row| row.get(0))
        .optional()?)
}

pub fn insert(connection: &Connection, lineup: Lineup, start: &Position) -> Result<i64, Fault> {
    let [white, black] = lineup.players.map(name_of);
    connection.execute(
        "INSERT INTO games (started, white, black, level, rules, start_fen) VALUES (?, ?, ?, ?, ?, ?)",
        params![Timestamp::now().as_second(), white, black, lineup.level.number(), name_of(lineup.rules), start.fen()],
    )?;
    Ok(connection.last_insert_rowid())
}

pub fn finish(connection: &Connection, id: i64, ending: Ending) -> Result<(), Fault> {
    let sql = "UPDATE games SET result = ?, ending = ? WHERE id = ?";
    connection.execute(sql, params![ending.result(), ending.reason(), id])?;
    Ok(())
}
