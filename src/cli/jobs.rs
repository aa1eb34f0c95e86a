//! Working on a stream in parallel, while keeping its order and a bounded part of it in memory.

use std::io;
use std::sync::mpsc::{self, Receiver, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;

use crate::game::STACK_BYTES;

/// How many items each job may run ahead of a slow one.
const LOOKAHEAD: usize = 8;

/// The items that no job has taken yet.
struct WorkQueue<I, R> {
    items: I,
    /// Each item gets a channel for its result. The receivers go here, in the order of the items.
    pending_results: SyncSender<Receiver<R>>,
}

/// Takes the next item, with the channel for its result. One lock covers both steps, which keeps
/// the results in order. Returns `None` when the items or the run have ended.
fn take_item<I: Iterator, R>(queue: &Mutex<WorkQueue<I, R>>) -> Option<(I::Item, Sender<R>)> {
    let mut queue = queue.lock().ok()?;
    let item = queue.items.next()?;
    let (sender, receiver) = mpsc::channel();
    queue.pending_results.send(receiver).ok()?;
    Some((item, sender))
}

/// Runs `work` on each item, with one thread for each of the `workers`, and hands the results to `deliver`
/// in the order of the items. The first error from `deliver` ends the run.
pub fn in_order<W: Send, T: Send, R: Send, E: From<io::Error>>(
    items: impl Iterator<Item = T> + Send,
    workers: Vec<W>,
    work: impl Fn(&mut W, T) -> R + Sync,
    mut deliver: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let (pending_results, results) = mpsc::sync_channel(LOOKAHEAD * workers.len());
    let queue = Arc::new(Mutex::new(WorkQueue { items: items.fuse(), pending_results }));
    thread::scope(|scope| {
        for mut worker in workers {
            let queue = Arc::clone(&queue);
            let work = &work;
            let job = move || {
                while let Some((item, sender)) = take_item(&queue) {
                    let result = work(&mut worker, item);
                    if sender.send(result).is_err() {
                        break;
                    }
                }
            };
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, job)?;
        }
        // Only the jobs hold the queue now, so the loop below ends after the last of them.
        drop(queue);
        for receiver in results {
            // A result fails to arrive only if its job has panicked.
            let Ok(result) = receiver.recv() else { break };
            deliver(result)?;
        }
        Ok(())
    })
}
