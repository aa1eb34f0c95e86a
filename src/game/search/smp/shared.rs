//! What the threads of one search tell each other, beside what they leave in the TT.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;

use crate::board::Move;
use crate::game::endgame::RootMove;

pub struct SharedState {
    /// The nodes that all threads have spent on each root move.
    nodes_by_move: Vec<(Move, AtomicU64)>,
    are_helpers_stopped: AtomicBool,
    /// Whether there are more threads than cores.
    is_crowded: bool,
}

impl SharedState {
    pub fn new(moves: &[RootMove], is_crowded: bool) -> Self {
        Self {
            nodes_by_move: moves.iter().map(|root_move| (root_move.mv, 0.into())).collect(),
            are_helpers_stopped: false.into(),
            is_crowded,
        }
    }

    fn nodes_of(&self, mv: Move) -> Option<&AtomicU64> {
        self.nodes_by_move.iter().find(|(other, _)| *other == mv).map(|(_, nodes)| nodes)
    }

    pub fn add_nodes(&self, mv: Move, spent: u64) {
        if let Some(nodes) = self.nodes_of(mv) {
            nodes.fetch_add(spent, Relaxed);
        }
    }

    /// The fraction of all nodes that went into `mv`.
    pub fn node_share(&self, mv: Move) -> f64 {
        // This is read before the total, which other threads may raise meanwhile.
        let own = self.nodes_of(mv).map_or(0, |nodes| nodes.load(Relaxed));
        let total: u64 = self.nodes_by_move.iter().map(|(_, nodes)| nodes.load(Relaxed)).sum();
        own as f64 / total.max(1) as f64
    }

    /// Lets the next thread have this core, if there are too few. The system's own turns are so
    /// long that a `stop` would lie unread for a large part of a second.
    pub fn take_turns(&self) {
        if self.is_crowded {
            thread::yield_now();
        }
    }

    /// The main thread calls this when it is done.
    pub fn stop_helpers(&self) {
        self.are_helpers_stopped.store(true, Relaxed);
    }

    pub fn are_helpers_stopped(&self) -> bool {
        self.are_helpers_stopped.load(Relaxed)
    }
}
