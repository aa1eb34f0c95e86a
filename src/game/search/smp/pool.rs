//! The helper threads themselves.

use std::thread;

use memmap2::MmapMut;
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

/// Enough for the longest line, with room to spare in an unoptimised build.
pub const STACK_BYTES: usize = 8 << 20;

/// They sleep between searches: a new thread may wait for milliseconds on its parent's core,
/// while one that is woken goes to an idle core.
#[derive(Default)]
pub struct HelperThreads {
    wanted: usize,
    pool: Option<ThreadPool>,
}

impl HelperThreads {
    /// They start with their first search, so that its own thread gets its memory before them.
    pub fn pool(&mut self, wanted: usize) -> Option<&ThreadPool> {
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
    let spawn = |helper: ThreadBuilder| {
        // A thread whose stack takes the last of the memory aborts the process as it starts.
        drop(MmapMut::map_anon(2 * STACK_BYTES)?);
        thread::Builder::new().stack_size(STACK_BYTES).spawn(|| helper.run()).map(drop)
    };
    let pool = ThreadPoolBuilder::new().num_threads(count).spawn_handler(spawn).build();
    pool.inspect_err(|error| log::warn!("searching with fewer than {count} helpers: {error}"))
        .ok()
        .or_else(|| start_pool(count / 2))
}
