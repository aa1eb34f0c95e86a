//! The entry to the search: a `Searcher` for each thread, all deepening on the same root.

use std::time::Duration;

use super::searcher::Searcher;
use super::smp::{HelperThreads, SharedState, Worker};
use super::task::{PvLine, SearchTask};
use super::time::Timer;

/// Searches with all `workers`, the first of them on this thread, and returns the best lines.
/// `report` gets the lines and the selective depth: after each depth, and at the end.
pub fn search<'a>(
    task: &SearchTask,
    mut workers: impl ExactSizeIterator<Item = Worker<'a>>,
    threads: &mut HelperThreads,
    overhead: Duration,
    mut report: impl FnMut(&[PvLine], usize),
) -> Vec<PvLine> {
    let shared = &SharedState::new(workers.len());
    let main_worker = workers.next().expect("there is at least one worker");
    let mut searcher = Searcher::new(task, main_worker, Some(Timer::new(task, overhead)), shared);
    let mut reported_nodes = 0;
    let main_search = || {
        let lines = searcher.deepen(|searcher, lines| {
            searcher.publish_nodes();
            reported_nodes = searcher.nodes;
            report(lines, searcher.selective_depth);
        });
        shared.stop_helpers();
        lines
    };
    let lines = threads.run(workers, |worker| helper_search(task, worker, shared), main_search);
    searcher.publish_nodes();
    if searcher.nodes > reported_nodes && !lines.is_empty() {
        report(&lines, searcher.selective_depth);
    }
    lines
}

/// A helper reports nothing. Its results reach the main thread through `shared` and the TT.
fn helper_search(task: &SearchTask, worker: Worker, shared: &SharedState) {
    let mut searcher = Searcher::new(task, worker, None, shared);
    searcher.deepen(|_, _| {});
    searcher.publish_nodes();
}
