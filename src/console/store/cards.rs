//! Cards to and from their rows. A study is a game whose mistakes have been made into cards.

use fsrs::MemoryState;
use jiff::Timestamp;
use rusqlite::{Connection, params};

use super::fault::Fault;
use crate::board::Position;
use crate::console::card::{self, Card, Grade, Recall};

pub fn is_studied(connection: &Connection, study: &str) -> Result<bool, Fault> {
    Ok(connection.prepare("SELECT 1 FROM studies WHERE key = ?")?.exists([study])?)
}

/// A mistake that is made again is due again at once.
pub fn add_study(connection: &Connection, study: &str, cards: &[Card]) -> Result<(), Fault> {
    if connection.execute("INSERT OR IGNORE INTO studies VALUES (?)", [study])? == 0 {
        return Ok(());
    }
    let sql = "INSERT INTO cards (study, origin, fen, played, best, reason, due)
               VALUES (?, ?, ?, ?, ?, ?, unixepoch())
               ON CONFLICT DO UPDATE
               SET study = excluded.study, origin = excluded.origin, due = min(due, excluded.due)";
    for Card { origin, position, played, best, reason } in cards {
        let [played, best] = [played, best].map(ToString::to_string);
        connection.execute(sql, params![study, origin, position.fen(), played, best, reason])?;
    }
    Ok(())
}

pub fn due(connection: &Connection, study: Option<&str>) -> Result<Vec<i64>, Fault> {
    let of_study = if study.is_some() { "study = ?" } else { "? IS NULL" };
    let sql =
        format!("SELECT id FROM cards WHERE {of_study} AND due <= unixepoch() ORDER BY due, id");
    Ok(connection.prepare(&sql)?.query_map([study], |row| row.get(0))?.collect::<Result<_, _>>()?)
}

pub fn next_due(connection: &Connection) -> Result<Option<Timestamp>, Fault> {
    let due: Option<i64> =
        connection.query_one("SELECT min(due) FROM cards", [], |row| row.get(0))?;
    Ok(due.and_then(|due| Timestamp::from_second(due).ok()))
}

pub fn load(connection: &Connection, id: i64) -> Result<Card, Fault> {
    let sql = "SELECT origin, fen, played, best, reason FROM cards WHERE id = ?";
    let (origin, fen, played, best, reason): (_, String, String, String, _) =
        connection.query_one(sql, [id], |row| row.try_into())?;
    let card = Position::from_fen(&fen).ok().and_then(|position| {
        let (played, best) = (position.parse_move(&played).ok()?, position.parse_move(&best).ok()?);
        Some(Card { origin, position, played, best, reason })
    });
    card.ok_or(Fault::ImpossibleCard(id))
}

pub fn grade(connection: &Connection, id: i64, grade: Grade) -> Result<Timestamp, Fault> {
    let sql = "SELECT seen, stability, difficulty FROM cards WHERE id = ?";
    let last = match connection.query_one(sql, [id], |row| row.try_into())? {
        (Some(seen), Some(stability), Some(difficulty)) => {
            Some(Recall { seen, memory: MemoryState { stability, difficulty } })
        }
        _ => None,
    };
    let (Recall { seen, memory }, due) =
        card::schedule(last, grade, Timestamp::now()).ok_or(Fault::ImpossibleCard(id))?;
    connection.execute(
        "UPDATE cards SET due = ?, seen = ?, stability = ?, difficulty = ? WHERE id = ?",
        params![due, seen, memory.stability, memory.difficulty, id],
    )?;
    Timestamp::from_second(due).map_err(|_| Fault::ImpossibleCard(id))
}
