//! Opening a database, and bringing its schema up to date.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use super::error::StoreErrorKind;
use super::rows;

/// "Rcda", which tells our files from other programs' databases.
const APPLICATION_ID: i32 = 0x5263_6461;
const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";
/// How long another terminal may hold the lock; ours hold it for milliseconds.
const LOCK_TIMEOUT: Duration = Duration::from_secs(2);

/// Step `n` leads from version `n` to `n + 1`. A released step never changes.
#[rustfmt::skip]
const MIGRATIONS: [&str; 3] = ["
    CREATE TABLE games (
        id        INTEGER PRIMARY KEY,
        started   INTEGER NOT NULL,
        white     TEXT NOT NULL,
        black     TEXT NOT NULL,
        level     INTEGER NOT NULL,
        rules     TEXT NOT NULL,
        start_fen TEXT NOT NULL,
        result    TEXT,
        ending    TEXT,
        revision  INTEGER NOT NULL DEFAULT 0,
        CHECK ((result IS NULL) = (ending IS NULL))
    ) STRICT;
    CREATE UNIQUE INDEX one_unfinished_game ON games (ifnull(result, '')) WHERE result IS NULL;
    CREATE TABLE moves (
        game INTEGER NOT NULL REFERENCES games (id),
        ply  INTEGER NOT NULL,
        move TEXT NOT NULL,
        PRIMARY KEY (game, ply)
    ) STRICT, WITHOUT ROWID;
", "
    CREATE TABLE studies (key TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
    CREATE TABLE cards (
        id         INTEGER PRIMARY KEY,
        study      TEXT NOT NULL REFERENCES studies (key),
        origin     TEXT NOT NULL,
        fen        TEXT NOT NULL,
        played     TEXT NOT NULL,
        best       TEXT NOT NULL,
        reason     TEXT NOT NULL,
        due        INTEGER NOT NULL,
        seen       INTEGER,
        stability  REAL,
        difficulty REAL,
        UNIQUE (fen, played),
        CHECK ((seen IS NULL) = (stability IS NULL) AND (seen IS NULL) = (difficulty IS NULL))
    ) STRICT;
    CREATE INDEX cards_of_study ON cards (study);
", "
    ALTER TABLE games ADD COLUMN clock INTEGER;
    ALTER TABLE games ADD COLUMN increment INTEGER;
    ALTER TABLE games ADD COLUMN time_spent INTEGER;
    ALTER TABLE games ADD COLUMN had_help INTEGER;
    ALTER TABLE moves ADD COLUMN time_left INTEGER;

    ALTER TABLE cards RENAME TO old_cards;
    ALTER TABLE studies RENAME TO old_studies;
    CREATE TABLE studies (key TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
    CREATE TABLE cards (
        id         INTEGER PRIMARY KEY,
        origin     TEXT NOT NULL,
        fen        TEXT NOT NULL,
        -- The FEN without its two counters.
        position   TEXT AS (rtrim(rtrim(rtrim(rtrim(fen, '0123456789')), '0123456789'))),
        played     TEXT NOT NULL,
        best       TEXT NOT NULL,
        reason     TEXT NOT NULL,
        due        INTEGER NOT NULL,
        seen       INTEGER,
        stability  REAL,
        difficulty REAL,
        phase      TEXT,
        motifs     TEXT NOT NULL,
        solving_share REAL,
        UNIQUE (position, played),
        CHECK ((seen IS NULL) = (stability IS NULL) AND (seen IS NULL) = (difficulty IS NULL))
    ) STRICT;
    CREATE TABLE study_cards (
        study TEXT NOT NULL REFERENCES studies (key),
        card  INTEGER NOT NULL REFERENCES cards (id) ON DELETE CASCADE,
        PRIMARY KEY (study, card)
    ) STRICT, WITHOUT ROWID;

    -- An old key has the checksum of the moves, that of the date, and one side or both.
    INSERT OR IGNORE INTO studies
        SELECT substr(key, 1, 8) || ' ' || side
        FROM old_studies, (SELECT 'White' AS side UNION SELECT 'Black')
        WHERE instr(key, side);
    -- Of several cards for one mistake, the one that was graded last keeps its progress.
    -- An old card's motifs are known only from the words of its reason.
    INSERT OR IGNORE INTO cards (id, origin, fen, played, best, reason, due, seen, stability, difficulty, motifs)
        SELECT id, origin, fen, played, best, reason, due, seen, stability, difficulty, concat_ws(' ',
            iif(reason LIKE '%undefended%' AND reason NOT LIKE '%the pawn on __ undefended%', 'hangingPiece', NULL),
            iif(reason LIKE '%forks%', 'fork', NULL),
            iif(reason LIKE '%skewers%', 'skewer', NULL),
            iif(reason LIKE '%uncovers%', 'discoveredAttack', NULL),
            iif(reason LIKE '% pin%', 'pin', NULL),
            iif(reason LIKE '%traps%', 'trappedPiece', NULL),
            iif(reason LIKE '%back rank%', 'backRankMate', NULL),
            iif(reason LIKE '%a new queen%', 'promotion', NULL))
        FROM old_cards ORDER BY seen DESC NULLS LAST, id;
    INSERT OR IGNORE INTO study_cards
        SELECT studies.key, cards.id
        FROM old_cards AS old
        JOIN studies ON studies.key = substr(old.study, 1, 8) || iif(instr(old.fen, ' w '), ' White', ' Black')
        JOIN cards ON cards.played = old.played
            AND cards.position = rtrim(rtrim(rtrim(rtrim(old.fen, '0123456789')), '0123456789'));
    DROP TABLE old_cards;
    DROP TABLE old_studies;
"];

/// Opens the database to play in, creating or migrating it if need be.
pub fn open_to_write(path: &Path) -> Result<Connection, StoreErrorKind> {
    if check_file(path)? {
        if fs::metadata(path)?.permissions().readonly() {
            return Err(StoreErrorKind::ReadOnly);
        }
    } else if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut connection = connect(path, OpenFlags::SQLITE_OPEN_CREATE)?;
    // Taking the write lock finds a locked or read-only file before any game begins.
    migrate(&mut connection)?;
    Ok(connection)
}

/// Opens the database to list or export games. One that does not exist yet reads as empty.
/// An older one is not migrated, since it may be read-only.
pub fn open_to_read(path: &Path) -> Result<Connection, StoreErrorKind> {
    let stored = check_file(path)?.then(|| connect(path, OpenFlags::empty())).transpose()?;
    if let Some(connection) = stored
        && version(&connection)? > 0
    {
        return Ok(connection);
    }
    let mut empty = Connection::open_in_memory()?;
    migrate(&mut empty)?;
    Ok(empty)
}

/// Whether the file exists. SQLite would take a very short file for an empty one and overwrite it.
fn check_file(path: &Path) -> Result<bool, StoreErrorKind> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(false),
        Ok(metadata) if !metadata.is_file() => return Err(StoreErrorKind::NotAFile),
        other => other?,
    };
    let mut head = Vec::new();
    File::open(path)?.take(SQLITE_MAGIC.len() as u64).read_to_end(&mut head)?;
    if head.is_empty() || head == SQLITE_MAGIC { Ok(true) } else { Err(StoreErrorKind::NotSqlite) }
}

/// Even a reader asks to write, because it may have to undo what a killed writer left half done.
fn connect(path: &Path, flags: OpenFlags) -> Result<Connection, StoreErrorKind> {
    let connection = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    connection.busy_timeout(LOCK_TIMEOUT)?;
    Ok(connection)
}

fn version(connection: &Connection) -> Result<usize, StoreErrorKind> {
    let facts = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                 FROM pragma_application_id, pragma_user_version";
    match connection.query_one(facts, [], |row| <(i32, i32, i32)>::try_from(row))? {
        (0, 0, 0) => Ok(0),
        (APPLICATION_ID, version @ 1.., _) if version as usize <= MIGRATIONS.len() => {
            Ok(version as usize)
        }
        (APPLICATION_ID, version @ 1.., _) => Err(StoreErrorKind::Newer(version)),
        _ => Err(StoreErrorKind::Foreign),
    }
}

/// Brings the file to the newest version, in one transaction.
fn migrate(connection: &mut Connection) -> Result<(), StoreErrorKind> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let found = version(&transaction)?;
    // A file whose unfinished game is damaged is refused before anything in it has changed.
    if (1..MIGRATIONS.len()).contains(&found)
        && let Some(id) = rows::unfinished(&transaction)?
    {
        rows::load(&transaction, id)?;
    }
    for (index, step) in MIGRATIONS.iter().enumerate().skip(found) {
        transaction.execute_batch(step)?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", index as i32 + 1)?;
    }
    Ok(transaction.commit()?)
}
