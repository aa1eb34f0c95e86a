//! What the threads of one search tell each other, beside what they leave in the table.

use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::claims::Claims;
use super::node::Depth;
use super::root::Variation;
use crate::game::score::Ply;

/// The result of searching the root to one depth.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Iteration {
    pub depth: Depth,
    /// Best first.
    pub lines: Vec<Variation>,
    pub deepest_ply: Ply,
}

#[derive(Default)]
pub struct Team {
    /// A lone thread needs none.
    pub claims: Option<Claims>,
    deepest: Mutex<Iteration>,
    /// The depth of `deepest`, to be read without the lock.
    finished_depth: AtomicI32,
    is_dismissed: AtomicBool,
}

impl Team {
    pub fn new(threads: usize) -> Self {
        Self { claims: (threads > 1).then(Claims::new), ..Self::default() }
    }

    /// Keeps `iteration`, unless a deeper one is known.
    pub fn hand_in(&self, iteration: Iteration) {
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

    /// Tells the helpers that the main thread is done.
    pub fn dismiss(&self) {
        self.is_dismissed.store(true, Relaxed);
    }

    pub fn is_dismissed(&self) -> bool {
        self.is_dismissed.load(Relaxed)
    }
}
