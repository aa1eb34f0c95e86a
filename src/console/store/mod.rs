//! Saved games and practice, in SQLite. Every change is one transaction.

mod error;
mod rows;
mod schema;

use std::path::{Path, PathBuf};

use etcetera::{AppStrategy, AppStrategyArgs};
use rusqlite::{Connection, Transaction, TransactionBehavior, params};

use super::estimate::Estimate;
use super::rules::GameEnd;
use super::saved::{GameHeader, GameSetup, SavedGame};
use crate::board::{GameRecord, Position};
pub use error::{NoHome, StoreError, StoreErrorKind};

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

    pub fn open_to_read(path: &Path) -> Result<Self, StoreError> {
        Self::open(path, schema::open_to_read)
    }

    fn open(
        path: &Path,
        open: fn(&Path) -> Result<Connection, StoreErrorKind>,
    ) -> Result<Self, StoreError> {
        // An absolute path cannot be one of SQLite's special names, such as `:memory:`.
        match std::path::absolute(path).map_err(StoreErrorKind::from).and_then(|path| open(&path)) {
            Ok(connection) => Ok(Self { connection, path: path.to_owned() }),
            Err(kind) => Err(StoreError { path: path.to_owned(), kind }),
        }
    }

    fn transact<T>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce(&Connection) -> Result<T, StoreErrorKind>,
    ) -> Result<T, StoreError> {
        let attempt = || {
            let transaction = Transaction::new_unchecked(&self.connection, behavior)?;
            let value = work(&transaction)?;
            transaction.commit()?;
            Ok(value)
        };
        attempt().map_err(|kind| StoreError { path: self.path.clone(), kind })
    }

    /// Runs `work` in a transaction that takes the write lock at once.
    pub(super) fn write<T>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, StoreErrorKind>,
    ) -> Result<T, StoreError> {
        self.transact(TransactionBehavior::Immediate, work)
    }

    /// Runs `work` in a transaction, so that all its queries see the same state.
    pub(super) fn read<T>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T, StoreErrorKind>,
    ) -> Result<T, StoreError> {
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
    ) -> Result<Vec<GameHeader>, StoreError> {
        self.read(|connection| {
            let sql = "SELECT * FROM games WHERE result IS NOT NULL AND id < ? ORDER BY id DESC LIMIT ? OFFSET ?";
            connection.prepare(sql)?.query_and_then(params![before, count, skipped], rows::header)?.collect()
        })
    }

    /// Resumes the unfinished game, unless there is none or it is to be abandoned. Otherwise it adds
    /// a new one. Returns the game, and whether it is new.
    pub(super) fn begin(
        &self,
        setup: GameSetup,
        start: &Position,
        abandons_unfinished: bool,
    ) -> Result<(SavedGame, bool), StoreError> {
        self.write(|connection| {
            match rows::unfinished(connection)? {
                Some(id) if abandons_unfinished => {
                    rows::finish(connection, id, GameEnd::Abandoned)?
                }
                Some(id) => return Ok((rows::load(connection, id)?, false)),
                None => {}
            }
            let id = rows::insert(connection, setup, start)?;
            if let Some(ending) = setup.rules.ending(&GameRecord::new(start.clone())) {
                rows::finish(connection, id, ending)?;
            }
            Ok((rows::load(connection, id)?, true))
        })
    }

    /// Stores the `changed` game, whose moves extend or shorten those of `game`. Only then does it
    /// replace `game`.
    pub(super) fn update(
        &self,
        game: &mut SavedGame,
        changed: SavedGame,
    ) -> Result<(), StoreError> {
        self.write(|connection| rows::update(connection, &changed, game.record.plies()))?;
        *game = SavedGame { revision: game.revision.wrapping_add(1), ..changed };
        Ok(())
    }

    pub(super) fn estimate(&self) -> Result<Estimate, StoreError> {
        Ok(Estimate::new(self.finished(i64::MAX, 0, u32::MAX)?.iter().rev()))
    }
}
