//! Starts the helper threads, and runs work on them.

use std::num::NonZero;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{iter, thread};

use bytemuck::Zeroable;
use memmap2::MmapMut;
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

/// The stack of a thread that searches. It holds the longest line, even in an unoptimised build.
pub const STACK_BYTES: usize = 8 << 20;
/// A table is cleared in parts of this size. One that is no larger is not worth waking a thread.
const BYTES_CLEARED_AT_ONCE: usize = 32 << 20;

/// The threads besides the main one. They sleep between searches, because a new thread may wait
/// for milliseconds on its parent's core, while one that is woken goes to an idle core.
#[derive(Default)]
pub struct HelperThreads {
    /// How many threads were asked for. The pool may have fewer.
    count: usize,
    /// How many threads can run at once. It is not asked until there are helpers.
    cores: Option<NonZero<usize>>,
    /// The threads start only with their first work, so that the main thread gets its memory
    /// before they do.
    pool: OnceLock<Option<ThreadPool>>,
}

impl HelperThreads {
    pub fn set_count(&mut self, count: usize) {
        if count != self.count {
            let cores = thread::available_parallelism().ok();
            *self = Self { count, cores, pool: OnceLock::new() };
        }
    }

    /// Whether so many `workers`, with the main thread among them, cannot all run at once.
    pub fn lack_cores_for(&self, workers: usize) -> bool {
        self.cores.is_some_and(|cores| workers > cores.get())
    }

    /// Runs `main` on this thread and, meanwhile, `helper` on another one for each of the
    /// `workers`. Returns when all are done. A worker for which no thread can be had is left out.
    pub fn run<W: Send, T>(
        &self,
        workers: impl ExactSizeIterator<Item = W>,
        helper: impl Fn(W) + Sync,
        main: impl FnOnce() -> T,
    ) -> T {
        if workers.len() == 0 {
            return main();
        }
        let Some(pool) = self.pool.get_or_init(|| start_pool(self.count)) else { return main() };
        let helper = &helper;
        pool.in_place_scope(|scope| {
            for worker in workers.take(pool.current_num_threads()) {
                scope.spawn(move |_| helper(worker));
            }
            main()
        })
    }

    /// Fills the `tables` with zeroes. One core cannot use all of the memory's bandwidth, so this
    /// thread and the helpers each take the next part until none is left.
    pub fn clear<'a, T: Zeroable + Send + 'a>(
        &self,
        tables: impl IntoIterator<Item = &'a mut [T]>,
    ) {
        let part_length = BYTES_CLEARED_AT_ONCE.div_ceil(size_of::<T>());
        let parts: Vec<_> = tables.into_iter().flat_map(|it| it.chunks_mut(part_length)).collect();
        let helpers = 1..parts.len();
        let parts = Mutex::new(parts);
        let next_part = || parts.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let clear_parts = || iter::from_fn(next_part).for_each(bytemuck::fill_zeroes);
        self.run(helpers, |_| clear_parts(), clear_parts);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cores_are_lacking_only_for_the_workers_in_use() {
        let cores = thread::available_parallelism().unwrap().get();
        let mut threads = HelperThreads::default();
        threads.set_count(cores);
        for (workers, are_lacking) in [(cores + 1, true), (cores, false), (1, false)] {
            assert_eq!(threads.lack_cores_for(workers), are_lacking);
        }
    }

    #[test]
    fn tables_of_several_parts_are_cleared_whole_by_any_number_of_threads() {
        for count in [0, 1, 5] {
            let mut threads = HelperThreads::default();
            threads.set_count(count);
            let mut large = vec![[1_u8; 1 << 12]; (BYTES_CLEARED_AT_ONCE >> 12) + 1];
            let mut small = [[1; 1 << 12]];
            threads.clear([&mut large[..], &mut small]);
            assert!(large.iter().chain(&small).all(|page| *page == [0; 1 << 12]));
        }
    }
}
