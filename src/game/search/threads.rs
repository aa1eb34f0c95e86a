//! Runs the threads. All search the same root to the same depth, and share a table and a `Team`.

use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::root::Variation;
use super::searcher::{Searcher, Task};
use super::team::Team;
use super::timer::Timer;
use super::worker::Worker;

/// Enough for the longest line, with room to spare in an unoptimised build.
pub const STACK_BYTES: usize = 8 << 20;
/// In 1/1024 of a ply. It is no tunable, since tuning games are played with one thread.
const HELPER_THOROUGHNESS: i32 = 400;

/// They sleep between searches: a new thread may wait for milliseconds on its parent's core,
/// while one that is woken goes to an idle core.
#[derive(Default)]
pub struct HelperThreads {
    wanted: usize,
    pool: Option<ThreadPool>,
}

impl HelperThreads {
    /// They start with their first search, so that its own thread gets its memory before them.
    fn pool(&mut self, wanted: usize) -> Option<&ThreadPool> {
        // A search on the side has one thread, and leaves the others asleep.
        if wanted == 0 {
            return None;
        }
        if std::mem::replace(&mut self.wanted, wanted) != wanted {
            self.pool = start_pool(wanted);
        }
        self.pool.as_ref()
    }
}

/// Starts `count` threads, or fewer if the system refuses so many.
fn start_pool(count: usize) -> Option<ThreadPool> {
    if count == 0 {
        return None;
    }
    let pool = ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build();
    pool.inspect_err(|error| log::warn!("searching with fewer than {count} helpers: {error}"))
        .ok()
        .or_else(|| start_pool(count / 2))
}

/// Searches with all `workers`, the first of them on this thread, and returns the best lines.
/// `report` gets the lines and the deepest ply reached: after each depth, and at the end.
pub fn search<'a>(
    task: &Task,
    mut workers: impl ExactSizeIterator<Item = Worker<'a>>,
    threads: &mut HelperThreads,
    overhead: Duration,
    mut report: impl FnMut(&[Variation], usize),
) -> Vec<Variation> {
    let team = &Team::new(workers.len());
    let main = workers.next().expect("there is at least one worker");
    let mut searcher = Searcher::new(task, main, Some(Timer::new(task, overhead)), team);
    let mut reported_nodes = 0;
    let mut lead = || {
        let lines = searcher.deepen(|searcher, lines| {
            searcher.publish_nodes();
            reported_nodes = searcher.nodes;
            report(lines, searcher.deepest_ply);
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
        report(&lines, searcher.deepest_ply);
    }
    lines
}

fn help(task: &Task, worker: Worker, team: &Team) {
    let mut searcher = Searcher::new(task, worker, None, team);
    searcher.thoroughness = HELPER_THOROUGHNESS;
    searcher.deepen(|_, _| {});
    searcher.publish_nodes();
}
