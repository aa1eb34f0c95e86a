//! Saved games and practice, in SQLite. Every change is one transaction.

mod cards;
mod fault;
mod rows;
mod schema;

use std::path::{Path, PathBuf};

use etcetera::{AppStrategy, AppStrategyArgs};
use jiff::Timestamp;
use rusqlite::{Connection, Transaction, TransactionBehavior, params};

use super::card::{Card, Grade, Studies};
use super::rules::Ending;
use super::saved::{Heading, Lineup, SavedGame};
use crate::board::{Position, Record};
pub use fault::{Fault, NoHome, StoreError};

pub struct Store {
    connection: Connection,
    path: PathBuf,
}

impl Store {
    /// Where games are kept unless the user names a file.
    pub fn default_path() -> Result<PathBuf, NoHome> {
        let name = || "rocada".to_owned();
        let application = AppStrategyArgs {
            top_level_domain: "org".to_owned(),
            author: name(),
            app_name: name(),
        };
        let folders = etcetera::choose_app_strategy(application);
        Ok(folders.map_err(|_| NoHome)?.in_data_dir("games.db"))
    }

    pub fn open_to_write(path: &Path) -> Result<Self, StoreError> {
        Self::open(path, schema::open_to_write)
    }

    pub fn open_to_practise(path: &Path) -> Result<Self, StoreError> {
        Self::open(path, schema::open_to_practise)
    }

    pub fn open_to_read(path: &Path) -> Result<Self, StoreError> {
        Self::open(path, schema::open_to_read)
    }

    fn open(path: &Path, open: fn(&Path) -> Result<Connection, Fault>) -> Result<Self, StoreError> {
        // An absolute path cannot be one of SQLite's special names, such as `:memory:`.
        match std::path::absolute(path).map_err(Fault::from).and_then(|path| open(&path)) {
            Ok(connection) => Ok(Self { connection, path: path.to_owned() }),
            Err(fault) => Err(StoreError { path: path.to_owned(), fault }),
        }
    }

    fn transact<T>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce(&Connection) -> Result<T, Fault>,
    ) -> Result<T, StoreError> {
        let attempt = || {
            let transaction = Transaction::new_unchecked(&self.connection, behavior)?;
            let value = work(&transaction)?;
            transaction.commit()?;
            Ok(value)
        };
        attempt().map_err(|fault| StoreError { path: self.path.clone(), fault })
    }

    fn read<T>(&self, work: impl FnOnce(&Connection) -> Result<T, Fault>) -> Result<T, StoreError> {
        self.transact(TransactionBehavior::Deferred, work)
    }

    pub(super) fn unfinished(&self) -> Result<Option<i64>, StoreError> {
        self.read(rows::unfinished)
    }

    pub(super) fn load(&self, id: i64) -> Result<SavedGame, StoreError> {
        self.read(|connection| rows::load(connection, id))
    }

    pub fn ids(&self) -> Result<Vec<i64>, StoreError> {
        self.read(|connection| {
            let mut statement = connection.prepare("SELECT id FROM games ORDER BY id")?;
            Ok(statement.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
        })
    }

    /// Finished games older than game `before`, newest first.
    pub(super) fn finished(
        &self,
        before: i64,
        skipped: i64,
        count: u32,
    ) -> Result<Vec<Heading>, StoreError> {
        self.read(|connection| {
            let sql = "SELECT * FROM games WHERE result IS NOT NULL AND id < ? ORDER BY id DESC LIMIT ? OFFSET ?";
            connection.prepare(sql)?.query_and_then(params![before, count, skipped], rows::heading)?.collect()
        })
    }

    /// The unfinished game, unless there is none or it is to be abandoned; and whether it is new.
    pub(super) fn begin(
        &self,
        lineup: Lineup,
        start: &Position,
        is_afresh: bool,
    ) -> Result<(SavedGame, bool), StoreError> {
        self.transact(TransactionBehavior::Immediate, |connection| {
            match rows::unfinished(connection)? {
                Some(id) if is_afresh => rows::finish(connection, id, Ending::Abandoned)?,
                Some(id) => return Ok((rows::load(connection, id)?, false)),
                None => {}
            }
            let id = rows::insert(connection, lineup, start)?;
            if let Some(ending) = lineup.rules.ending(&Record::new(start.clone())) {
                rows::finish(connection, id, ending)?;
            }
            Ok((rows::load(connection, id)?, true))
        })
    }

    pub(super) fn is_studied(&self, studies: &Studies) -> Result<bool, StoreError> {
        self.read(|connection| cards::is_studied(connection, studies))
    }

    /// A game's cards come all at once or not at all, so a game is never half studied.
    pub(super) fn add_studies(&self, studies: &Studies, found: &[Card]) -> Result<(), StoreError> {
        self.transact(TransactionBehavior::Immediate, |it| cards::add_studies(it, studies, found))
    }

    /// The ids of the cards that are due, of one game or of all, the longest overdue first.
    pub(super) fn due_cards(&self, studies: Option<&Studies>) -> Result<Vec<i64>, StoreError> {
        self.read(|connection| cards::due(connection, studies))
    }

    pub(super) fn next_due(&self) -> Result<Option<Timestamp>, StoreError> {
        self.read(cards::next_due)
    }

    pub(super) fn card(&self, id: i64) -> Result<Card, StoreError> {
        self.read(|connection| cards::load(connection, id))
    }

    /// Returns when the card is due again.
    pub(super) fn grade(&self, id: i64, grade: Grade) -> Result<Timestamp, StoreError> {
        self.transact(TransactionBehavior::Immediate, |it| cards::grade(it, id, grade))
    }

    /// Stores `record`, which extends or shortens the game, and only then changes `game` to match.
    pub(super) fn update(
        &self,
        game: &mut SavedGame,
        record: Record,
        ending: Option<Ending>,
    ) -> Result<(), StoreError> {
        let id = game.heading.id;
        self.transact(TransactionBehavior::Immediate, |connection| {
            let claim = "UPDATE games SET revision = revision + 1 WHERE id = ? AND revision = ? AND result IS NULL";
            if connection.execute(claim, [id, game.revision])? == 0 {
                return Err(Fault::Overtaken);
            }
            connection.execute("DELETE FROM moves WHERE game = ? AND ply > ?", [id, record.plies() as i64])?;
            for (ply, (_, mv)) in (1..).zip(record.history()).skip(game.record.plies()) {
                connection.execute("INSERT INTO moves VALUES (?, ?, ?)", params![id, ply, mv.to_string()])?;
            }
            ending.map_or(Ok(()), |ending| rows::finish(connection, id, ending))
        })?;
        game.heading.end = ending;
        (game.record, game.revision) = (record, game.revision.wrapping_add(1));
        Ok(())
    }
}
