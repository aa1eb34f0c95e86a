//! Games to and from their rows. Whatever is read back is checked, as any input is.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::error::StoreErrorKind;
use crate::board::notation::PieceLetters;
use crate::board::{GameRecord, Position};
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
    let (id, text) = (row.get("id")?, row.get::<_, String>(column)?);
    let found = names.into_iter().find(|(_, stored_name)| *stored_name == text);
    found.map(|(value, _)| value).ok_or(damaged(id, column))
}

fn damaged(game: i64, what: &'static str) -> StoreErrorKind {
    StoreErrorKind::Impossible { game, what }
}

pub fn header(row: &Row) -> Result<GameHeader, StoreErrorKind> {
    let id = row.get("id")?;
    let level =
        Level::parse(&row.get::<_, i64>("level")?.to_string()).map_err(|_| damaged(id, "level"))?;
    let words =
        row.get::<_, Option<String>>("result")?.zip(row.get::<_, Option<String>>("ending")?);
    let end = words.map(|(result, reason)| GameEnd::from_words(&result, &reason));
    Ok(GameHeader {
        id,
        started: Timestamp::from_second(row.get("started")?)
            .map_err(|_| damaged(id, "start time"))?,
        setup: GameSetup {
            players: [read_named(PLAYERS, row, "white")?, read_named(PLAYERS, row, "black")?],
            level,
            rules: read_named(RULES, row, "rules")?,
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

    let rules = header.setup.rules;
    let mut record = GameRecord::new(start);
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
    let is_playable = rules.ending(&record).is_none() && header.setup.is_playable();
    if header.end.is_none() && !is_playable {
        return Err(damaged(id, "state"));
    }
    Ok(SavedGame { header, record, revision })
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
        "INSERT INTO games (started, white, black, level, rules, start_fen) VALUES (?, ?, ?, ?, ?, ?)",
        params![Timestamp::now().as_second(), white, black, setup.level.number(), stored_name(RULES, setup.rules), start.fen()],
    )?;
    Ok(connection.last_insert_rowid())
}

pub fn finish(connection: &Connection, id: i64, ending: GameEnd) -> Result<(), StoreErrorKind> {
    let sql = "UPDATE games SET result = ?, ending = ? WHERE id = ?";
    connection.execute(sql, params![ending.result(), ending.reason(), id])?;
    Ok(())
}
