//! The handle by which another thread steers and watches a running search.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use super::request::{TimeLimit, TimeSource};
use crate::board::Move;

/// How far the main thread has come at the root.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    pub depth: u32,
    /// Root moves reached in this iteration, the current one included.
    pub moves_begun: usize,
    pub current: Option<Move>,
}

/// The opponent has played the move that the engine was pondering on.
#[derive(Clone, Copy, Debug)]
pub(super) struct PonderHit {
    /// When the engine's clock began to run.
    pub at: Instant,
    /// The limit under which the search goes on.
    pub time: Option<TimeLimit>,
}

/// The signals to a search, and its counters. Each search gets a new one, so that no stop can leak
/// into the next.
#[derive(Debug)]
pub struct SearchControl {
    started: Instant,
    processor_started: ProcessTime,
    is_stopped: AtomicBool,
    ponder_hit: OnceLock<PonderHit>,
    nodes: AtomicU64,
    tablebase_hits: AtomicU64,
    progress: Mutex<Progress>,
}

impl SearchControl {
    /// For a search whose clock began to run at `started`.
    pub fn new(started: Instant) -> Self {
        Self {
            started,
            processor_started: ProcessTime::now(),
            is_stopped: AtomicBool::new(false),
            ponder_hit: OnceLock::new(),
            nodes: AtomicU64::new(0),
            tablebase_hits: AtomicU64::new(0),
            progress: Mutex::default(),
        }
    }

    pub fn started(&self) -> Instant {
        self.started
    }

    /// The time that the search has taken. It is processor time if the `time_source` says so, and
    /// otherwise real time.
    pub fn elapsed(&self, time_source: TimeSource) -> Duration {
        match time_source {
            TimeSource::Processor => self.processor_started.elapsed(),
            TimeSource::Wall | TimeSource::Nodes(_) => self.started.elapsed(),
        }
    }

    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }

    /// Tells a pondering search that the expected move was played `at` that moment. The search goes
    /// on under the `time` limit.
    pub fn hit_ponder(&self, at: Instant, time: Option<TimeLimit>) {
        self.ponder_hit.get_or_init(|| PonderHit { at, time });
    }

    pub(super) fn ponder_hit(&self) -> Option<PonderHit> {
        self.ponder_hit.get().copied()
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Returns the new total.
    pub(super) fn add_nodes(&self, nodes: u64) -> u64 {
        self.nodes.fetch_add(nodes, Relaxed) + nodes
    }

    pub(super) fn tablebase_hits(&self) -> u64 {
        self.tablebase_hits.load(Relaxed)
    }

    pub(super) fn add_tablebase_hits(&self, hits: u64) {
        self.tablebase_hits.fetch_add(hits, Relaxed);
    }

    pub fn progress(&self) -> Progress {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn set_progress(&self, progress: Progress) {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner) = progress;
    }
}
