//! Lazy SMP: all threads search the same root, and help each other only through the table.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use super::root::Variation;
use super::searcher::{Searcher, Task};
use super::timer::Timer;
use super::worker::Worker;

/// Enough for the longest line, with room to spare in an unoptimised build.
pub const STACK_BYTES: usize = 8 << 20;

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
        let start_helper = |worker: &mut Worker| {
            let mut searcher = Searcher::new(task, worker, None, is_done);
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
        let mut searcher = Searcher::new(task, main, timer, is_done);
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
