//! Working on a stream in parallel, while keeping its order and a bounded part of it in memory.

use std::io;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;

use crate::game::{Engine, STACK_BYTES};

/// How many items each job may run ahead of a slow one.
const LOOKAHEAD: usize = 8;

/// Runs `work` on each item, with one thread for each engine, and hands the results to `deliver`
/// in the order of the items. Its first error ends the run.
pub fn in_order<T: Send, R: Send, E: From<io::Error>>(
    items: impl Iterator<Item = T> + Send,
    engines: Vec<Engine>,
    work: impl Fn(&mut Engine, T) -> R + Sync,
    mut deliver: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    // Taking an item and queueing the place for its result happen under one lock.
    let (places, queue) = mpsc::sync_channel(LOOKAHEAD * engines.len());
    let source = Arc::new(Mutex::new((items.fuse(), places)));
    thread::scope(|scope| {
        for mut engine in engines {
            let (source, work) = (Arc::clone(&source), &work);
            let take = move || {
                let (items, places) = &mut *source.lock().ok()?;
                let (item, (result, place)) = (items.next()?, mpsc::channel());
                places.send(place).ok().map(|()| (item, result))
            };
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                while take()
                    .is_some_and(|(item, result)| result.send(work(&mut engine, item)).is_ok())
                {
                }
            })?;
        }
        drop(source);
        queue.into_iter().map_while(|place| place.recv().ok()).try_for_each(&mut deliver)
    })
}
