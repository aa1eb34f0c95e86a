//! What the threads of one search tell each other, beside what they leave in the TT.

use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::abdada::Abdada;
use crate::game::score::Ply;
use crate::game::search::task::PvLine;
use crate::game::search::window::Depth;

/// The result of searching the root to one depth.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Iteration {
    pub depth: Depth,
    /// Best first.
    pub lines: Vec<PvLine>,
    pub selective_depth: Ply,
}

#[derive(Default)]
pub struct SharedState {
    /// `None` in a search with one thread.
    pub abdada: Option<Abdada>,
    deepest: Mutex<Iteration>,
    /// The depth of `deepest`, to be read without the lock.
    finished_depth: AtomicI32,
    are_helpers_stopped: AtomicBool,
}

impl SharedState {
    pub fn new(threads: usize) -> Self {
        Self { abdada: (threads > 1).then(Abdada::new), ..Self::default() }
    }

    /// Keeps `iteration`, unless a deeper one is known.
    pub fn publish(&self, iteration: Iteration) {
        let mut deepest = self.deepest();
        if iteration.depth >= deepest.depth {
            self.finished_depth.store(iteration.depth, Relaxed);
            *deepest = iteration;
        }
    }

    pub fn has_finished(&self, depth: Depth) -> bool {
        self.finished_depth.load(Relaxed) >= depth
    }

    /// The deepest iteration of any thread, if it has at least this `depth`.
    pub fn iteration_reaching(&self, depth: Depth) -> Option<Iteration> {
        self.has_finished(depth).then(|| self.deepest().clone())
    }

    fn deepest(&self) -> MutexGuard<'_, Iteration> {
        self.deepest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The main thread calls this when it is done.
    pub fn stop_helpers(&self) {
        self.are_helpers_stopped.store(true, Relaxed);
    }

    pub fn are_helpers_stopped(&self) -> bool {
        self.are_helpers_stopped.load(Relaxed)
    }
}
