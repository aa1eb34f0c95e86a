//! The entry to the search: a `Searcher` for each thread, all deepening on the same root.

use std::sync::mpsc;
use std::time::Duration;

use super::searcher::Searcher;
use super::smp::{SharedState, Worker, elect};
use super::task::{PvLine, SearchTask};
use super::threads::HelperThreads;

/// Searches with all `workers`, the first of them on this thread, and returns the best lines.
/// `report` gets the lines and the selective depth: after each depth, and at the end.
pub fn search<'a>(
    task: &SearchTask,
    mut workers: impl ExactSizeIterator<Item = Worker<'a>>,
    threads: &HelperThreads,
    overhead: Duration,
    mut report: impl FnMut(&[PvLine], usize),
) -> Vec<PvLine> {
    let shared = &SharedState::new(task.moves, threads.lack_cores_for(workers.len()));
    let main_worker = workers.next().expect("there is at least one worker");
    let mut searcher = Searcher::new(task, main_worker, shared, overhead);
    let mut reported_nodes = 0;
    let main_search = || {
        let lines = searcher.deepen(|searcher, lines| {
            searcher.publish_counts();
            reported_nodes = searcher.nodes_of_all_threads();
            report(lines, searcher.selective_depth);
        });
        shared.stop_helpers();
        lines
    };
    let (ballot_box, ballots) = mpsc::channel();
    let helper_search = |worker| {
        let mut helper = Searcher::new(task, worker, shared, overhead);
        let lines = helper.deepen(|_, _| {});
        helper.publish_counts();
        ballot_box.send(lines).expect("the ballots outlive the helpers");
    };
    let mut lines = threads.run(workers, helper_search, main_search);
    searcher.publish_counts();

    let mut has_news = searcher.nodes_of_all_threads() > reported_nodes;
    // Several lines have to be ranked by one thread, or two of them might start with the same move.
    if let [main_line] = &mut lines[..] {
        let ballots: Vec<_> = ballots.try_iter().flatten().collect();
        let elected = elect(main_line, &ballots).clone();
        has_news |= elected != *main_line;
        *main_line = elected;
    }
    if has_news && !lines.is_empty() {
        report(&lines, searcher.selective_depth);
    }
    lines
}
