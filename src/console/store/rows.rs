//! Games to and from their rows. Whatever is read back is checked, as any input is.

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, Row, params};

use super::fault::Fault;
use crate::board::notation::PieceLetters;
use crate::board::{Position, Record};
use crate::console::rules::{Ending, Rules};
use crate::console::saved::{Heading, Lineup, Player, SavedGame};
use crate::game::Level;

/// The stored spellings. A released one never changes.
const PLAYERS: [(Player, &str); 2] = [(Player::Human, "human"), (Player::Engine, "engine")];
const RULES: [(Rules, &str); 2] =
    [(Rules::Standard, "standard"), (Rules::KingCapture, "king-capture")];

fn spelling<T: PartialEq>(spellings: [(T, &str); 2], value: T) -> &str {
    spellings.into_iter().find(|(known, _)| *known == value).expect("each value has a spelling").1
}

fn spelt<T>(spellings: [(T, &str); 2], row: &Row, column: &'static str) -> Result<T, Fault> {
    let (id, text) = (row.get("id")?, row.get::<_, String>(column)?);
    let found = spellings.into_iter().find(|(_, spelling)| *spelling == text);
    found.map(|(value, _)| value).ok_or(damaged(id, column))
}

fn damaged(game: i64, what: &'static str) -> Fault {
    Fault::Impossible { game, what }
}

pub fn heading(row: &Row) -> Result<Heading, Fault> {
    let id = row.get("id")?;
    let level =
        Level::parse(&row.get::<_, i64>("level")?.to_string()).map_err(|_| damaged(id, "level"))?;
    let words =
        row.get::<_, Option<String>>("result")?.zip(row.get::<_, Option<String>>("ending")?);
    let end = words.map(|(result, reason)| Ending::from_words(&result, &reason));
    Ok(Heading {
        id,
        started: Timestamp::from_second(row.get("started")?)
            .map_err(|_| damaged(id, "start time"))?,
        lineup: Lineup {
            players: [spelt(PLAYERS, row, "white")?, spelt(PLAYERS, row, "black")?],
            level,
            rules: spelt(RULES, row, "rules")?,
        },
        end: end.map(|end| end.ok_or(damaged(id, "ending"))).transpose()?,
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
    let [white, black] = lineup.players.map(|player| spelling(PLAYERS, player));
    connection.execute(
        "INSERT INTO games (started, white, black, level, rules, start_fen) VALUES (?, ?, ?, ?, ?, ?)",
        params![Timestamp::now().as_second(), white, black, lineup.level.number(), spelling(RULES, lineup.rules), start.fen()],
    )?;
    Ok(connection.last_insert_rowid())
}

pub fn finish(connection: &Connection, id: i64, ending: Ending) -> Result<(), Fault> {
    let sql = "UPDATE games SET result = ?, ending = ? WHERE id = ?";
    connection.execute(sql, params![ending.result(), ending.reason(), id])?;
    Ok(())
}
