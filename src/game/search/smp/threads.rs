//! Starts the helper threads, and runs work on them.

use std::thread;

use memmap2::MmapMut;
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

/// The stack of a thread that searches. It holds the longest line, even in an unoptimised build.
pub const STACK_BYTES: usize = 8 << 20;

/// The threads besides the main one. They sleep between searches, because a new thread may wait
/// for milliseconds on its parent's core, while one that is woken goes to an idle core.
#[derive(Default)]
pub struct HelperThreads {
    /// How many threads were last asked for. The pool may have fewer.
    wanted: usize,
    pool: Option<ThreadPool>,
}

impl HelperThreads {
    /// Runs `main` on this thread and, meanwhile, `helper` on another one for each of the
    /// `workers`. Returns when all are done. A worker for which no thread can be had is left out.
    pub fn run<W: Send, T>(
        &mut self,
        workers: impl ExactSizeIterator<Item = W>,
        helper: impl Fn(W) + Sync,
        main: impl FnOnce() -> T,
    ) -> T {
        let Some(pool) = self.pool(workers.len()) else { return main() };
        let helper = &helper;
        pool.in_place_scope(|scope| {
            for worker in workers.take(pool.current_num_threads()) {
                scope.spawn(move |_| helper(worker));
            }
            main()
        })
    }

    /// The threads start only with their first search, so that the main thread gets its memory
    /// before they do.
    fn pool(&mut self, wanted: usize) -> Option<&ThreadPool> {
        // A search with one thread, such as a quick look, leaves the pool as it is.
        if wanted == 0 {
            return None;
        }
        if self.wanted != wanted {
            self.wanted = wanted;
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
    let spawn = |helper: ThreadBuilder| {
        // A thread whose stack takes the last of the memory aborts the process as it starts, so
        // make sure first that there is room for twice as much.
        drop(MmapMut::map_anon(2 * STACK_BYTES)?);
        thread::Builder::new().stack_size(STACK_BYTES).spawn(|| helper.run())?;
        Ok(())
    };
    match ThreadPoolBuilder::new().num_threads(count).spawn_handler(spawn).build() {
        Ok(pool) => Some(pool),
        Err(error) => {
            log::warn!("searching with fewer than {count} helpers: {error}");
            start_pool(count / 2)
        }
    }
}
