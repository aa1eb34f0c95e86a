//! What the threads keep from search to search.

use bytemuck::Zeroable;

use crate::game::eval::Evaluator;
use crate::game::memory::HugePages;
use crate::game::search::tables::{CorrectionHistory, Histories};

/// Threads that learn together agree on the order of moves, and so repeat less of each other's
/// work. Each one more would also take more cache lines away from the others.
const THREADS_PER_MEMORY: usize = 2;

/// What the search has learnt.
#[derive(Zeroable)]
#[repr(C)]
struct Memory {
    histories: Histories,
    corrections: CorrectionHistory,
}

/// What one thread searches with.
pub struct Worker<'a> {
    pub histories: &'a Histories,
    pub corrections: &'a CorrectionHistory,
    pub evaluator: &'a mut Evaluator,
}

#[derive(Default)]
pub struct Workers {
    memories: Vec<HugePages<Memory>>,
    /// One for each thread.
    evaluators: Vec<Evaluator>,
}

impl Workers {
    pub fn count(&self) -> usize {
        self.evaluators.len()
    }

    /// Adds a thread for each of the `evaluators`, or changes nothing if memory is short.
    pub fn add(&mut self, evaluators: Vec<Evaluator>) -> std::io::Result<()> {
        let needed = (self.count() + evaluators.len()).div_ceil(THREADS_PER_MEMORY);
        let memories = (self.memories.len()..needed).map(|_| HugePages::zeroed(1));
        self.memories.extend(memories.collect::<Result<Vec<_>, _>>()?);
        self.evaluators.extend(evaluators);
        Ok(())
    }

    pub fn truncate(&mut self, count: usize) {
        self.memories.truncate(count.div_ceil(THREADS_PER_MEMORY));
        self.evaluators.truncate(count);
    }

    /// The main thread's comes first.
    pub fn each(&mut self) -> impl ExactSizeIterator<Item = Worker<'_>> {
        self.evaluators.iter_mut().enumerate().map(|(thread, evaluator)| {
            let Memory { histories, corrections } = &self.memories[thread / THREADS_PER_MEMORY][0];
            Worker { histories, corrections, evaluator }
        })
    }

    pub fn set_evaluator(&mut self, thread: usize, evaluator: Evaluator) {
        self.evaluators[thread] = evaluator;
    }

    pub fn units_per_pawn(&self) -> i32 {
        self.evaluators[0].units_per_pawn()
    }

    pub fn forget(&mut self) {
        self.memories.iter_mut().for_each(|memory| bytemuck::fill_zeroes(memory));
    }
}
