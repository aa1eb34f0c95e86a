//! Cards to and from their rows. A study is one side of a game, whose mistakes have become cards.

use fsrs::MemoryState;
use jiff::{Timestamp, ZonedDateTime};
use rusqlite::{Connection, params, params_from_iter};

use super::card::{self, CLOCK_SLACK, Card, Grade, Progress, Studies};
use crate::analysis::{GamePhase, Motif};
use crate::board::Position;
use crate::console::store::StoreErrorKind;

pub fn is_studied(connection: &Connection, studies: &Studies) -> Result<bool, StoreErrorKind> {
    let mut statement = connection.prepare("SELECT 1 FROM studies WHERE key = ?")?;
    for key in studies.keys() {
        if !statement.exists([key])? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Stores the `studies` of one game's sides, with their `cards`. A mistake that has a card already
/// keeps that card and its schedule.
pub fn add_studies(
    connection: &Connection,
    studies: &Studies,
    cards: &[Card],
) -> Result<(), StoreErrorKind> {
    for key in studies.keys() {
        connection.execute("INSERT OR IGNORE INTO studies VALUES (?)", [key])?;
    }
    for Card { origin, position, played, best, reason, phase, motifs, solving_share } in cards {
        let motifs: Vec<_> = motifs.iter().map(|motif| motif.lichess_name()).collect();
        let [played, best] = [played, best].map(ToString::to_string);
        connection.execute(
            "INSERT INTO cards (origin, fen, played, best, reason, phase, motifs, solving_share, due)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, unixepoch())
             ON CONFLICT DO UPDATE SET solving_share = ifnull(excluded.solving_share, solving_share)",
            params![origin, position.fen(), played, best, reason, phase.name(), motifs.join(" "), solving_share],
        )?;
        connection.execute(
            "INSERT OR IGNORE INTO study_cards
             SELECT ?, id FROM cards WHERE position = ? AND played = ?",
            params![studies.key(position.side_to_move()), position.epd(), played],
        )?;
    }
    Ok(())
}

/// When a card is due, in SQL. If the clock was ahead when the card was made or graded, it is due
/// now.
fn due_time() -> String {
    format!("iif(seen IS NULL OR seen > unixepoch() + {CLOCK_SLACK}, min(due, unixepoch()), due)")
}

/// In SQL: whether a card is in use. A new one is left out if hardly anybody of the player's rating
/// would solve it.
const IS_IN_USE: &str = "(seen IS NOT NULL OR ifnull(solving_share, 1) >= 0.03)";

/// The ids of the cards that are due, of these `studies` or else of all. First come those that were
/// practised before, and then the new ones that are easiest to find.
pub fn due(connection: &Connection, studies: Option<&Studies>) -> Result<Vec<i64>, StoreErrorKind> {
    let keys = studies.map(Studies::keys).unwrap_or_default();
    let marks = vec!["?"; keys.len()].join(", ");
    let is_wanted = match studies {
        Some(_) => format!("id IN (SELECT card FROM study_cards WHERE study IN ({marks}))"),
        None => "true".to_owned(),
    };
    let due = due_time();
    let sql = format!(
        "SELECT id FROM cards WHERE {is_wanted} AND {IS_IN_USE} AND {due} <= unixepoch()
         ORDER BY iif(seen IS NULL, NULL, due) NULLS LAST, solving_share DESC NULLS LAST, id"
    );
    let mut statement = connection.prepare(&sql)?;
    let ids = statement.query_map(params_from_iter(keys), |row| row.get(0))?;
    Ok(ids.collect::<Result<_, _>>()?)
}

pub fn next_due(connection: &Connection) -> Result<Option<Timestamp>, StoreErrorKind> {
    let sql = format!("SELECT min({}) FROM cards WHERE {IS_IN_USE}", due_time());
    let due: Option<i64> = connection.query_one(&sql, [], |row| row.get(0))?;
    Ok(due.and_then(|due| Timestamp::from_second(due).ok()))
}

pub fn load(connection: &Connection, id: i64) -> Result<Card, StoreErrorKind> {
    let mut statement = connection.prepare("SELECT * FROM cards WHERE id = ?")?;
    let mut rows = statement.query([id])?;
    let impossible = || StoreErrorKind::ImpossibleCard(id);
    let row = rows.next()?.ok_or_else(impossible)?;
    let text = |column| row.get::<_, String>(column);
    let position = Position::from_fen(&text("fen")?).map_err(|_| impossible())?;
    let motifs = text("motifs")?;
    // A card from before schema 3 has no phase.
    let phase: Option<String> = row.get("phase")?;
    let phase = GamePhase::ALL.into_iter().find(|it| phase.as_deref() == Some(it.name()));
    Ok(Card {
        origin: text("origin")?,
        played: position.parse_move(&text("played")?).map_err(|_| impossible())?,
        best: position.parse_move(&text("best")?).map_err(|_| impossible())?,
        reason: text("reason")?,
        phase: phase.unwrap_or(GamePhase::of(&position)),
        motifs: Motif::ALL
            .into_iter()
            .filter(|it| motifs.split(' ').any(|name| name == it.lichess_name()))
            .collect(),
        solving_share: row.get("solving_share")?,
        position,
    })
}

/// Returns when the card is due again.
pub fn grade(connection: &Connection, id: i64, grade: Grade) -> Result<Timestamp, StoreErrorKind> {
    let sql = "SELECT seen, stability, difficulty FROM cards WHERE id = ?";
    let last = match connection.query_one(sql, [id], |row| row.try_into())? {
        (Some(seen), Some(stability), Some(difficulty)) => {
            Some(Progress { seen, memory: MemoryState { stability, difficulty } })
        }
        _ => None,
    };
    let (Progress { seen, memory }, due) = card::schedule(last, grade, &ZonedDateTime::now())
        .ok_or(StoreErrorKind::ImpossibleCard(id))?;
    connection.execute(
        "UPDATE cards SET due = ?, seen = ?, stability = ?, difficulty = ? WHERE id = ?",
        params![due, seen, memory.stability, memory.difficulty, id],
    )?;
    Timestamp::from_second(due).map_err(|_| StoreErrorKind::ImpossibleCard(id))
}
