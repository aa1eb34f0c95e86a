//! Runs the threads. All search the same root to the same depth, and share the TT and a `Team`.

use std::time::Duration;

use super::searcher::Searcher;
use super::smp::{HelperThreads, Team, Worker};
use super::task::{PvLine, Task};
use super::timer::Timer;

/// Searches with all `workers`, the first of them on this thread, and returns the best lines.
/// `report` gets the lines and the selective depth: after each depth, and at the end.
pub fn search<'a>(
    task: &Task,
    mut workers: impl ExactSizeIterator<Item = Worker<'a>>,
    threads: &mut HelperThreads,
    overhead: Duration,
    mut report: impl FnMut(&[PvLine], usize),
) -> Vec<PvLine> {
    let team = &Team::new(workers.len());
    let main = workers.next().expect("there is at least one worker");
    let mut searcher = Searcher::new(task, main, Some(Timer::new(task, overhead)), team);
    let mut reported_nodes = 0;
    let mut lead = || {
        let lines = searcher.deepen(|searcher, lines| {
            searcher.publish_nodes();
            reported_nodes = searcher.nodes;
            report(lines, searcher.selective_depth);
        });
        team.dismiss();
        lines
    };
    let lines = match threads.pool(workers.len()) {
        None => lead(),
        Some(pool) => pool.in_place_scope(|scope| {
            for worker in workers.take(pool.current_num_threads()) {
                scope.spawn(move |_| help(task, worker, team));
            }
            lead()
        }),
    };
    searcher.publish_nodes();
    if searcher.nodes > reported_nodes && !lines.is_empty() {
        report(&lines, searcher.selective_depth);
    }
    lines
}

fn help(task: &Task, worker: Worker, team: &Team) {
    let mut searcher = Searcher::new(task, worker, None, team);
    searcher.deepen(|_, _| {});
    searcher.publish_nodes();
}
