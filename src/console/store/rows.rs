//! Games to and from their rows. Whatever is read back is checked, as any input is.

use std::time::Duration;

use jiff::Timestamp;
use rusqlite::types::FromSql;
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::error::StoreErrorKind;
use crate::board::notation::PieceLetters;
use crate::board::{GameRecord, Position};
use crate::console::clock::{TimeControl, Times};
use crate::console::rules::{GameEnd, Rules};
use crate::console::saved::{GameHeader, GameSetup, Player, SavedGame};
use crate::game::Level;

/// The stored spellings. A released one never changes.
const PLAYERS: [(Player, &str); 2] = [(Player::Human, "human"), (Player::Engine, "engine")];
const RULES: [(Rules, &str); 2] =
    [(Rules::Standard, "standard"), (Rules::KingCapture, "king-capture")];

fn stored_name<T: PartialEq>(names: [(T, &str); 2], value: T) -> &str {
    names.into_iter().find(|(known, _)| *known == value).expect("each value has a spelling").1
}

fn read_named<T>(
    names: [(T, &str); 2],
    row: &Row,
    column: &'static str,
) -> Result<T, StoreErrorKind> {
    let id = row.get("id")?;
    let text: String = row.get(column)?;
    let found = names.into_iter().find(|(_, stored_name)| *stored_name == text);
    found.map(|(value, _)| value).ok_or(damaged(id, column))
}

fn damaged(game: i64, what: &'static str) -> StoreErrorKind {
    StoreErrorKind::Impossible { game, what }
}

/// A column that schema 3 has added. An older file is read as it is, and so may lack it.
fn read_newer<T: FromSql>(row: &Row, column: &str) -> rusqlite::Result<Option<T>> {
    match row.get(column) {
        Err(rusqlite::Error::InvalidColumnName(_)) => Ok(None),
        value => value,
    }
}

/// Times are stored in milliseconds.
fn read_time(row: &Row, column: &str) -> rusqlite::Result<Option<Duration>> {
    let millis = read_newer::<i64>(row, column)?;
    Ok(millis.and_then(|millis| millis.try_into().ok()).map(Duration::from_millis))
}

fn stored_time(time: Duration) -> i64 {
    time.as_millis() as i64
}

pub fn header(row: &Row) -> Result<GameHeader, StoreErrorKind> {
    let id = row.get("id")?;
    let level =
        Level::parse(&row.get::<_, i64>("level")?.to_string()).map_err(|_| damaged(id, "level"))?;
    let words =
        row.get::<_, Option<String>>("result")?.zip(row.get::<_, Option<String>>("ending")?);
    let end = words.map(|(result, reason)| GameEnd::from_words(&result, &reason));
    let clock = read_newer::<u32>(row, "clock")?.zip(read_newer::<u32>(row, "increment")?);
    let clock =
        clock.map(|(initial, increment)| TimeControl::in_seconds(initial.into(), increment.into()));
    Ok(GameHeader {
        had_help: read_newer(row, "had_help")?,
        is_from_start: row.get::<_, String>("start_fen")? == Position::default().fen(),
        id,
        started: Timestamp::from_second(row.get("started")?)
            .map_err(|_| damaged(id, "start time"))?,
        setup: GameSetup {
            players: [read_named(PLAYERS, row, "white")?, read_named(PLAYERS, row, "black")?],
            level,
            rules: read_named(RULES, row, "rules")?,
            clock: clock.transpose().map_err(|_| damaged(id, "clock"))?,
        },
        end: end.map(|end| end.ok_or(damaged(id, "ending"))).transpose()?,
    })
}

/// Call it inside a transaction, so that the game and its moves agree.
pub fn load(connection: &Connection, id: i64) -> Result<SavedGame, StoreErrorKind> {
    let mut games = connection.prepare_cached("SELECT * FROM games WHERE id = ?")?;
    let mut found = games.query([id])?;
    let row = found.next()?.ok_or(StoreErrorKind::NoSuchGame(id))?;
    let header = header(row)?;
    let revision = row.get("revision")?;
    let start = Position::from_fen(&row.get::<_, String>("start_fen")?)
        .map_err(|_| damaged(id, "start"))?;

    let spent = read_time(row, "time_spent")?.unwrap_or_default();

    let rules = header.setup.rules;
    let mut times = Times { after_moves: Vec::new(), spent };
    let mut record = GameRecord::new(start);
    let mut moves = connection.prepare_cached("SELECT * FROM moves WHERE game = ? ORDER BY ply")?;
    let mut rows = moves.query([id])?;
    while let Some(row) = rows.next()? {
        let ply: i64 = row.get("ply")?;
        let text: String = row.get("move")?;
        if header.setup.clock.is_some() {
            times.after_moves.push(read_time(row, "time_left")?.ok_or(damaged(id, "time"))?);
        }
        let is_due = ply == record.plies() as i64 + 1 && rules.ending(&record).is_none();
        let mv = is_due
            .then(|| rules.parse_move(record.position(), &text, &PieceLetters::ENGLISH).ok())
            .flatten();
        rules.play(&mut record, mv.ok_or_else(|| damaged(id, "move"))?);
    }
    let is_playable = rules.ending(&record).is_none() && header.setup.is_playable();
    if header.end.is_none() && !is_playable {
        return Err(damaged(id, "state"));
    }
    Ok(SavedGame { header, record, times, revision })
}

pub fn unfinished(connection: &Connection) -> Result<Option<i64>, StoreErrorKind> {
    Ok(connection
        .query_one("SELECT id FROM games WHERE result IS NULL", [], |row| row.get(0))
        .optional()?)
}

pub fn insert(
    connection: &Connection,
    setup: GameSetup,
    start: &Position,
) -> Result<i64, StoreErrorKind> {
    let [white, black] = setup.players.map(|player| stored_name(PLAYERS, player));
    connection.execute(
        "INSERT INTO games (started, white, black, level, rules, start_fen, clock, increment, had_help)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, false)",
        params![
            Timestamp::now().as_second(),
            white,
            black,
            setup.level.number(),
            stored_name(RULES, setup.rules),
            start.fen(),
            setup.clock.map(|clock| clock.initial.as_secs() as i64),
            setup.clock.map(|clock| clock.increment.as_secs() as i64),
        ],
    )?;
    Ok(connection.last_insert_rowid())
}

/// Stores a changed `game`, of which the database has so many `stored_plies`.
pub fn update(
    connection: &Connection,
    game: &SavedGame,
    stored_plies: usize,
) -> Result<(), StoreErrorKind> {
    let SavedGame { header, record, times, revision } = game;
    let id = header.id;
    let changed = connection.execute(
        "UPDATE games SET revision = revision + 1, time_spent = ?, had_help = ?
         WHERE id = ? AND revision = ? AND result IS NULL",
        params![stored_time(times.spent), header.had_help, id, revision],
    )?;
    if changed == 0 {
        return Err(StoreErrorKind::ChangedElsewhere);
    }
    connection
        .execute("DELETE FROM moves WHERE game = ? AND ply > ?", [id, record.plies() as i64])?;
    for (index, (_, mv)) in record.history().iter().enumerate().skip(stored_plies) {
        let time_left = times.after_moves.get(index).copied().map(stored_time);
        connection.execute(
            "INSERT INTO moves (game, ply, move, time_left) VALUES (?, ?, ?, ?)",
            params![id, index as i64 + 1, mv.to_string(), time_left],
        )?;
    }
    header.end.map_or(Ok(()), |ending| finish(connection, id, ending))
}

pub fn finish(connection: &Connection, id: i64, ending: GameEnd) -> Result<(), StoreErrorKind> {
    let sql = "UPDATE games SET result = ?, ending = ? WHERE id = ?";
    connection.execute(sql, params![ending.result(), ending.reason(), id])?;
    Ok(())
}
