//! The engine's resources, and how options change them.

use std::path::Path;
use std::sync::Arc;

use sysinfo::System;
use thiserror::Error;

use super::book::{Book, BookMove};
use super::endgame::Tablebase;
use super::eval::Evaluator;
use super::eval::network::{Network, NetworkError};
use super::options::{DEFAULT_HASH_MEGABYTES, OPTIONS, OptionError, Settings, Spec};
use super::search::HelperThreads;
use super::workspace::Workspace;
use super::{Assessment, Level, Purpose};
use crate::board::Position;
use StartError::NoMemory;

#[derive(Debug, Error)]
pub enum StartError {
    #[error("there is not enough memory")]
    NoMemory,
    #[error("the network that was built in is unusable: {0}")]
    Network(&'static NetworkError),
}

/// The table for a level's move or a glance, in megabytes.
const SMALL_TABLE: usize = 2;

/// Which searches have left their traces in the engine's own workspace.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Contents {
    Nothing,
    Play,
    Analysis,
}

/// Takes requests and gives decisions; see `Engine::decide`.
pub struct Engine {
    pub(super) settings: Settings,
    pub(super) workspace: Workspace,
    pub(super) helper_threads: HelperThreads,
    pub(super) book: Option<Book>,
    pub(super) tablebase: Option<Tablebase>,
    /// Stands in for the `Seed` option while that is 0.
    pub(super) game_seed: u64,
    network: Arc<Network>,
    is_classic: bool,
    contents: Contents,
}

#[cfg(any(test, feature = "internals"))]
impl Default for Engine {
    fn default() -> Self {
        Self::new(DEFAULT_HASH_MEGABYTES).expect("the defaults fit in memory")
    }
}

impl Engine {
    /// An engine with a table of so many `megabytes`, and every other option at its default.
    pub fn new(megabytes: usize) -> Result<Self, StartError> {
        let network = Network::embedded().map_err(StartError::Network)?;
        let mut engine = Self {
            settings: Settings::default(),
            workspace: Workspace::new(megabytes, Vec::new()).ok_or(NoMemory)?,
            helper_threads: HelperThreads::default(),
            book: None,
            tablebase: None,
            game_seed: rand::random(),
            network,
            is_classic: false,
            contents: Contents::Nothing,
        };
        for spec in OPTIONS.iter().filter(|spec| spec.name != "Hash") {
            spec.set_default(&mut engine).map_err(|_| NoMemory)?;
        }
        Ok(engine)
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Sets an option, or changes nothing.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let spec = Spec::find(name)?;
        let refused =
            |reason| OptionError::Refused { name: spec.name, value: value.to_owned(), reason };
        spec.set(self, value.trim()).map_err(refused)?;
        log::info!("{} is now {value:?}", spec.name);
        Ok(())
    }

    pub fn set_level(&mut self, level: Level) {
        self.settings.level = level;
    }

    pub fn new_game(&mut self) {
        self.forget();
        self.game_seed = rand::random();
    }

    pub fn book_moves(&self, position: &Position) -> Vec<BookMove> {
        self.book.as_ref().map_or_else(Vec::new, |book| book.moves(position))
    }

    pub fn tablebase(&self) -> Option<&Tablebase> {
        self.tablebase.as_ref()
    }

    /// The network's static score for the side to move, whichever evaluator is chosen.
    pub fn network_assessment(&self, position: &Position) -> Assessment {
        self.network_evaluator().assess(position)
    }

    pub(crate) fn network_evaluator(&self) -> Evaluator {
        Evaluator::with_network(Arc::clone(&self.network))
    }

    /// Prepares a search. One that must neither feel nor change what others have learnt gets a
    /// workspace of its own: a level's move, a glance, and an analysis during a seeded game.
    pub(super) fn begin_search(&mut self, purpose: Purpose, level: Level) -> Option<Workspace> {
        let is_seeded = self.settings.seed != 0;
        let fresh = |megabytes, threads| {
            Workspace::new(megabytes, (0..threads).map(|thread| self.evaluator(thread)).collect())
        };
        let aside = match purpose {
            // One thread plays alike on every machine.
            _ if purpose == Purpose::Glance || level < Level::FULL => fresh(SMALL_TABLE, 1),
            Purpose::Analyse if is_seeded && self.contents == Contents::Play => {
                fresh(DEFAULT_HASH_MEGABYTES, self.workspace.workers.count())
            }
            _ => None,
        };
        if aside.is_none() {
            let added =
                if purpose == Purpose::Analyse { Contents::Analysis } else { Contents::Play };
            if is_seeded && self.contents > added {
                self.forget();
            }
            self.contents = self.contents.max(added);
            self.workspace.table.advance_age();
        }
        aside
    }

    pub(super) fn forget(&mut self) {
        if std::mem::replace(&mut self.contents, Contents::Nothing) != Contents::Nothing {
            self.workspace.clear();
        }
    }

    pub(super) fn units_per_pawn(&self) -> i32 {
        self.workspace.workers.units_per_pawn()
    }

    /// Two cores read their own weights faster than shared ones, so the second thread gets a copy.
    /// One for every thread would crowd the cache that they all share.
    fn evaluator(&self, thread: usize) -> Evaluator {
        if self.is_classic {
            Evaluator::Classic
        } else if thread == 1
            && let Some(copy) = self.network.try_clone()
        {
            Evaluator::with_network(Arc::new(copy))
        } else {
            self.network_evaluator()
        }
    }

    /// The tables hold the old evaluator's scores, so they go with it.
    fn renew_evaluators(&mut self) {
        for index in 0..self.workspace.workers.count() {
            let evaluator = self.evaluator(index);
            self.workspace.workers.set_evaluator(index, evaluator);
        }
        self.forget();
    }

    pub(super) fn resize_table(&mut self, megabytes: usize) -> Result<(), String> {
        let table = &mut self.workspace.table;
        // The system grants more than it has, and kills a process only once that is used.
        let growth = megabytes.saturating_sub(table.megabytes()) as u64;
        if growth > 0 && free_bytes().is_some_and(|free| growth << 20 > free) {
            return Err(NoMemory.to_string());
        }
        table.resize(megabytes).map_err(|_| NoMemory.to_string())
    }

    pub(super) fn set_threads(&mut self, count: usize) -> Result<(), String> {
        let added =
            (self.workspace.workers.count()..count).map(|index| self.evaluator(index)).collect();
        self.workspace.workers.add(added).map_err(|_| NoMemory.to_string())?;
        self.workspace.workers.truncate(count);
        Ok(())
    }

    pub(super) fn use_classic(&mut self, is_classic: bool) {
        if std::mem::replace(&mut self.is_classic, is_classic) != is_classic {
            self.renew_evaluators();
        }
    }

    pub(super) fn load_network(&mut self, path: Option<&str>) -> Result<(), String> {
        self.network = match load(path, |path| Network::load(Path::new(path)))? {
            Some(network) => Arc::new(network),
            None => Network::embedded().map_err(|error| error.to_string())?,
        };
        self.renew_evaluators();
        Ok(())
    }

    pub(super) fn load_book(&mut self, path: Option<&str>) -> Result<(), String> {
        self.book = load(path, |path| Book::load(Path::new(path)))?;
        Ok(())
    }

    pub(super) fn load_tablebase(&mut self, folders: Option<&str>) -> Result<(), String> {
        self.tablebase = load(folders, Tablebase::open)?;
        Ok(())
    }
}

/// The memory that can be had without swapping, within the limit of any container.
fn free_bytes() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    let in_container = system.cgroup_limits().map(|it| it.total_memory.saturating_sub(it.rss));
    let free = system.available_memory().min(in_container.unwrap_or(u64::MAX));
    (system.total_memory() > 0).then_some(free)
}

fn load<T, E: ToString>(
    path: Option<&str>,
    open: impl Fn(&str) -> Result<T, E>,
) -> Result<Option<T>, String> {
    path.map(open).transpose().map_err(|error| error.to_string())
}
