//! The tables that a search works in. What it leaves there steers the next one.

use crate::game::eval::Evaluator;
use crate::game::memory::OutOfMemory;
use crate::game::search::{HelperThreads, TranspositionTable, Workers};

pub struct Workspace {
    pub tt: TranspositionTable,
    pub workers: Workers,
}

impl Workspace {
    /// A workspace with a thread for each of the `evaluators`.
    pub fn new(megabytes: usize, evaluators: Vec<Evaluator>) -> Result<Self, OutOfMemory> {
        let mut workers = Workers::default();
        workers.add(evaluators).map_err(|_| OutOfMemory)?;
        Ok(Self { tt: TranspositionTable::new(megabytes)?, workers })
    }

    pub fn clear(&mut self, threads: &HelperThreads) {
        self.tt.clear(threads);
        self.workers.forget(threads);
    }
}
