//! Lazy SMP: all threads search the same root, and help each other only through the table.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use super::root::Variation;
use super::searcher::{Memory, Searcher, Task};
use super::timer::Timer;
use crate::game::eval::Evaluator;

/// Enough for the longest line, with room to spare in an unoptimised build.
pub const STACK_BYTES: usize = 8 << 20;

/// What one thread keeps from search to search.
pub struct Worker {
    memory: Box<Memory>,
    evaluator: Evaluator,
}

impl Worker {
    /// `None` if there is no memory for it.
    pub fn new(evaluator: Evaluator) -> Option<Self> {
        Some(Self { memory: bytemuck::allocation::try_zeroed_box().ok()?, evaluator })
    }

    pub fn set_evaluator(&mut self, evaluator: Evaluator) {
        self.evaluator = evaluator;
    }

    pub fn units_per_pawn(&self) -> i32 {
        self.evaluator.units_per_pawn()
    }

    pub fn forget(&mut self) {
        bytemuck::write_zeroes(&mut *self.memory);
    }
}

/// Searches with all `workers`, the first of them on this thread, and returns the best lines.
/// `report` gets the lines and the deepest ply reached: after each depth, and at the end.
pub fn search(
    task: &Task,
    workers: &mut [Worker],
    overhead: Duration,
    mut report: impl FnMut(&[Variation], usize),
) -> Vec<Variation> {
    let (main, helpers) = workers.split_first_mut().expect("there is at least one worker");
    let is_done = &AtomicBool::new(false);
    thread::scope(|scope| {
        let start_helper = |Worker { memory, evaluator }: &'_ mut Worker| {
            let mut searcher = Searcher::new(task, memory, evaluator, None, is_done);
            searcher.deepen(|_, _| {});
            searcher.publish_nodes();
        };
        let mut running = Vec::new();
        for worker in helpers {
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            match builder.spawn_scoped(scope, move || start_helper(worker)) {
                Ok(helper) => running.push(helper),
                Err(error) => log::warn!("searching with a thread fewer: {error}"),
            }
        }

        let timer = Some(Timer::new(task, overhead));
        let mut searcher =
            Searcher::new(task, &mut main.memory, &mut main.evaluator, timer, is_done);
        let mut reported_nodes = 0;
        let lines = searcher.deepen(|searcher, lines| {
            searcher.publish_nodes();
            reported_nodes = searcher.nodes;
            report(lines, searcher.deepest_ply);
        });
        is_done.store(true, Relaxed);
        for helper in running {
            helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
        searcher.publish_nodes();
        if searcher.nodes > reported_nodes && !lines.is_empty() {
            report(&lines, searcher.deepest_ply);
        }
        lines
    })
}
