//! The tables that a search works in. What it leaves there steers the next one.

use super::eval::Evaluator;
use super::search::{Table, Workers};

pub struct Workspace {
    pub table: Table,
    pub workers: Workers,
}

impl Workspace {
    /// With a thread for each of the `evaluators`; `None` if memory is short.
    pub fn new(megabytes: usize, evaluators: Vec<Evaluator>) -> Option<Self> {
        let mut workers = Workers::default();
        workers.add(evaluators).ok()?;
        Some(Self { table: Table::new(megabytes).ok()?, workers })
    }

    pub fn clear(&mut self) {
        self.table.clear();
        self.workers.forget();
    }
}
