//! What the threads keep from search to search.

use bytemuck::Zeroable;

use crate::game::eval::Evaluator;
use crate::game::memory::HugePages;
use crate::game::search::tables::{CorrectionHistory, Histories};
use crate::game::search::threads::HelperThreads;

/// Threads that share their histories agree on the order of moves, and so repeat less of each
/// other's work. But the more they are, the more they contend for the same cache lines.
const THREADS_PER_GROUP: usize = 2;

/// The histories that a group of threads shares.
#[derive(Zeroable)]
#[repr(C)]
struct HistoryTables {
    histories: Histories,
    corrections: CorrectionHistory,
}

/// What one thread searches with.
pub struct Worker<'a> {
    /// The thread's number; the main thread has 0.
    pub thread: usize,
    pub histories: &'a Histories,
    pub corrections: &'a CorrectionHistory,
    pub evaluator: &'a mut Evaluator,
}

/// The tables and evaluators of all threads.
#[derive(Default)]
pub struct Workers {
    tables: Vec<HugePages<HistoryTables>>,
    /// One for each thread.
    evaluators: Vec<Evaluator>,
}

impl Workers {
    pub fn count(&self) -> usize {
        self.evaluators.len()
    }

    /// Adds a thread for each of the `evaluators`, or changes nothing if memory is short.
    pub fn add(&mut self, evaluators: Vec<Evaluator>) -> std::io::Result<()> {
        let needed = (self.count() + evaluators.len()).div_ceil(THREADS_PER_GROUP);
        let added = (self.tables.len()..needed).map(|_| HugePages::zeroed(1));
        self.tables.extend(added.collect::<Result<Vec<_>, _>>()?);
        self.evaluators.extend(evaluators);
        Ok(())
    }

    pub fn truncate(&mut self, count: usize) {
        self.tables.truncate(count.div_ceil(THREADS_PER_GROUP));
        self.evaluators.truncate(count);
    }

    /// A worker for each thread, with the main thread's first.
    pub fn each(&mut self) -> impl ExactSizeIterator<Item = Worker<'_>> {
        self.evaluators.iter_mut().enumerate().map(|(thread, evaluator)| {
            let HistoryTables { histories, corrections } =
                &self.tables[thread / THREADS_PER_GROUP][0];
            Worker { thread, histories, corrections, evaluator }
        })
    }

    pub fn set_evaluator(&mut self, thread: usize, evaluator: Evaluator) {
        self.evaluators[thread] = evaluator;
    }

    pub fn units_per_pawn(&self) -> i32 {
        self.evaluators[0].units_per_pawn()
    }

    /// Clears all histories.
    pub fn forget(&mut self, threads: &HelperThreads) {
        threads.clear(self.tables.iter_mut().map(|tables| &mut tables[..]));
    }
}
