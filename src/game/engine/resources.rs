//! The engine's resources, and how they change.

use std::sync::Arc;

use thiserror::Error;

use super::settings::{DEFAULT_HASH_MEGABYTES, Settings};
use super::workspace::Workspace;
use crate::board::{GameRecord, Position};
use crate::game::endgame::Tablebase;
use crate::game::eval::Evaluator;
use crate::game::eval::nnue::{Network, NetworkError};
use crate::game::memory::{self, OutOfMemory};
use crate::game::opening::{Book, BookMove};
use crate::game::reported_score::ReportedScore;
use crate::game::request::Purpose;
use crate::game::search::HelperThreads;
use crate::game::skill::{HumanLikePlayer, Level, Rating, repertoire};

/// Why an engine could not be made.
#[derive(Debug, Error)]
pub enum StartError {
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    #[error("the network that was built in is unusable: {0}")]
    Network(&'static NetworkError),
}

impl From<&'static NetworkError> for StartError {
    fn from(error: &'static NetworkError) -> Self {
        match error {
            NetworkError::Memory(error) => Self::Memory(*error),
            _ => Self::Network(error),
        }
    }
}

/// The size of the TT for a quick look.
const QUICK_LOOK_MEGABYTES: usize = 2;

/// Which searches have left their traces in the engine's own workspace.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum WorkspaceUse {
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
    /// Plays the limited levels. It is made when one of them first moves.
    pub(super) human_like_player: Option<HumanLikePlayer>,
    /// The last notice of a strength setting that is ignored. Each is given only once.
    pub(super) strength_notice: Option<String>,
    /// Stands in for the `Seed` option while that is 0.
    pub(super) game_seed: u64,
    network: Arc<Network>,
    is_classic: bool,
    workspace_use: WorkspaceUse,
}

impl Engine {
    pub(super) fn without_options(megabytes: usize) -> Result<Self, StartError> {
        Ok(Self {
            settings: Settings::default(),
            network: Network::embedded()?,
            workspace: Workspace::new(megabytes, Vec::new())?,
            helper_threads: HelperThreads::default(),
            book: None,
            tablebase: None,
            human_like_player: None,
            strength_notice: None,
            game_seed: rand::random(),
            is_classic: false,
            workspace_use: WorkspaceUse::Nothing,
        })
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn set_level(&mut self, level: Level) {
        self.settings.level = level;
    }

    pub fn new_game(&mut self) {
        self.forget();
        self.game_seed = rand::random();
    }

    /// The moves of the book that the engine would use for this `purpose`.
    pub fn book_moves(&self, record: &GameRecord, purpose: Purpose) -> Vec<BookMove> {
        let rating = self.settings.playing_level().rating();
        self.book_for(rating, purpose).map_or_else(Vec::new, |book| book.moves_in_game(record))
    }

    /// `BookFile`, or else a built-in repertoire. Without a `rating` the engine is at full
    /// strength.
    pub(super) fn book_for(&self, rating: Option<Rating>, purpose: Purpose) -> Option<&Book> {
        self.book.as_ref().or_else(|| match rating {
            Some(rating) => Some(repertoire::of_people(rating)),
            None => (purpose == Purpose::PlayVaried).then(repertoire::at_full_strength),
        })
    }

    pub fn tablebase(&self) -> Option<&Tablebase> {
        self.tablebase.as_ref()
    }

    /// The network's static score for the side to move, whichever evaluator is chosen.
    pub fn network_score(&self, position: &Position) -> ReportedScore {
        self.network_evaluator().assess(position)
    }

    pub(crate) fn network_evaluator(&self) -> Evaluator {
        Evaluator::with_network(Arc::clone(&self.network))
    }

    /// Prepares a search, and returns a separate workspace if the search must neither use nor
    /// change what others have learnt. That goes for a quick look, and for an analysis during a
    /// seeded game.
    pub(super) fn begin_search(&mut self, purpose: Purpose) -> Option<Workspace> {
        let is_seeded = self.settings.seed != 0;
        let fresh = |megabytes, threads| {
            Workspace::new(megabytes, (0..threads).map(|_| self.evaluator()).collect()).ok()
        };
        let separate_workspace = match purpose {
            // One thread plays alike on every machine.
            Purpose::QuickLook => fresh(QUICK_LOOK_MEGABYTES, 1),
            Purpose::Analyse if is_seeded && self.workspace_use == WorkspaceUse::Play => {
                fresh(DEFAULT_HASH_MEGABYTES, self.workspace.workers.count())
            }
            _ => None,
        };
        if separate_workspace.is_none() {
            let added = if purpose == Purpose::Analyse {
                WorkspaceUse::Analysis
            } else {
                WorkspaceUse::Play
            };
            // A seeded game has to repeat, so it must not profit from an earlier analysis.
            if is_seeded && self.workspace_use > added {
                self.forget();
            }
            self.workspace_use = self.workspace_use.max(added);
            self.workspace.tt.advance_age();
        }
        separate_workspace
    }

    /// Clears all that earlier searches have learnt.
    pub(super) fn forget(&mut self) {
        if self.workspace_use != WorkspaceUse::Nothing {
            self.workspace_use = WorkspaceUse::Nothing;
            self.workspace.clear(&self.helper_threads);
        }
    }

    pub(super) fn units_per_pawn(&self) -> i32 {
        self.workspace.workers.units_per_pawn()
    }

    fn evaluator(&self) -> Evaluator {
        if self.is_classic { Evaluator::Classic } else { self.network_evaluator() }
    }

    /// The tables hold the old evaluator's scores, so they are cleared too.
    fn renew_evaluators(&mut self) {
        for index in 0..self.workspace.workers.count() {
            let evaluator = self.evaluator();
            self.workspace.workers.set_evaluator(index, evaluator);
        }
        self.forget();
    }

    pub(super) fn resize_tt(&mut self, megabytes: usize) -> Result<(), OutOfMemory> {
        let tt = &mut self.workspace.tt;
        memory::ensure_available((megabytes.saturating_sub(tt.megabytes()) as u64) << 20)?;
        tt.resize(megabytes, &self.helper_threads)
    }

    pub(super) fn set_threads(&mut self, count: usize) -> Result<(), OutOfMemory> {
        let count_before = self.workspace.workers.count();
        let added = (count_before..count).map(|_| self.evaluator()).collect();
        self.workspace.workers.add(added).map_err(|_| OutOfMemory)?;
        self.workspace.workers.truncate(count);
        self.helper_threads.set_count(count - 1);
        if count > count_before {
            // The system provides memory only when it is first written. If that were left to the
            // next search, the threads would wait for it on the clock, and be deaf to `stop`.
            self.workspace.workers.forget(&self.helper_threads);
        }
        Ok(())
    }

    pub(super) fn use_classic(&mut self, is_classic: bool) {
        if self.is_classic != is_classic {
            self.is_classic = is_classic;
            self.renew_evaluators();
        }
    }

    /// `None` brings back the embedded network.
    pub(super) fn set_network(&mut self, network: Option<Network>) -> Result<(), StartError> {
        self.network = match network {
            Some(network) => Arc::new(network),
            None => Network::embedded()?,
        };
        self.renew_evaluators();
        Ok(())
    }
}
