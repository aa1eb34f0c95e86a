//! Runs the engine on a background thread, one search at a time.

use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use super::event::{Event, SearchId, SearchMessage};
use crate::board::{Position, Variant, divided_perft};
use crate::game::{Engine, STACK_BYTES, SearchControl, SearchRequest, bench};

/// Owns the engine, and the thread of its current search.
pub struct SearchWorker {
    engine: Arc<Mutex<Engine>>,
    events: Sender<Event>,
    current: SearchId,
    control: Arc<SearchControl>,
    thread: Option<JoinHandle<()>>,
}

impl SearchWorker {
    pub fn new(engine: Engine, events: Sender<Event>) -> Self {
        let control = Arc::new(SearchControl::new(Instant::now()));
        let engine = Arc::new(Mutex::new(engine));
        Self { engine, events, current: SearchId::default(), control, thread: None }
    }

    /// Starts a search whose clock has been running since `started`, in place of any other.
    pub fn start(&mut self, request: SearchRequest, started: Instant) {
        let engine = Arc::clone(&self.engine);
        let request = Arc::new(request);
        self.spawn(started, move |control, send| {
            let decision = lock(&engine)
                .decide(&request, control, |report| send(SearchMessage::Report(report)));
            send(SearchMessage::Decision(decision));
        });
    }

    /// Starts to count the move sequences of this `depth`, in place of any search.
    pub fn start_perft(&mut self, position: Position, depth: u32, variant: Variant) {
        self.spawn(Instant::now(), move |control, send| {
            let counts = divided_perft(&position, depth, variant, &|| control.is_stopped());
            send(SearchMessage::Perft(counts));
        });
    }

    /// Starts the bench, in place of any search. A stop ends it after the current position.
    pub fn start_bench(&mut self) {
        let engine = Arc::clone(&self.engine);
        self.spawn(Instant::now(), move |control, send| {
            let engine = &mut lock(&engine);
            let lines = bench::lines(engine, bench::DEFAULT_DEPTH);
            for line in lines.take_while(|_| !control.is_stopped()) {
                send(SearchMessage::BenchLine(line));
            }
            send(SearchMessage::BenchEnded);
        });
    }

    fn spawn(
        &mut self,
        started: Instant,
        work: impl Fn(&SearchControl, &dyn Fn(SearchMessage)) + Clone + Send + 'static,
    ) {
        self.cancel();
        self.control = Arc::new(SearchControl::new(started));
        let control = Arc::clone(&self.control);
        let events = self.events.clone();
        let id = self.current;
        // Sending fails only when the program is ending.
        let search =
            move || work(&control, &|message| drop(events.send(Event::Search(id, message))));
        let spawned = thread::Builder::new().stack_size(STACK_BYTES).spawn(search.clone());
        match spawned {
            Ok(thread) => self.thread = Some(thread),
            Err(_) => {
                // If no thread can be started, a stopped search on this one still yields a move.
                self.control.stop();
                search();
            }
        }
    }

    /// Cancels any search and sets up a fresh control, as if a search with nothing to do had begun.
    pub fn start_empty_search(&mut self) {
        self.cancel();
        self.control = Arc::new(SearchControl::new(Instant::now()));
    }

    /// Stops the search and waits for it. Its messages that are still queued will be ignored.
    pub fn cancel(&mut self) {
        self.control.stop();
        if let Some(Err(panic)) = self.thread.take().map(JoinHandle::join) {
            std::panic::resume_unwind(panic);
        }
        self.current.0 += 1;
    }

    /// Cancels any search, and gives access to the engine.
    pub fn engine(&mut self) -> MutexGuard<'_, Engine> {
        self.cancel();
        lock(&self.engine)
    }

    /// The control of the latest search.
    pub fn control(&self) -> &SearchControl {
        &self.control
    }

    pub fn is_current(&self, id: SearchId) -> bool {
        id == self.current
    }
}

impl Drop for SearchWorker {
    fn drop(&mut self) {
        self.cancel();
    }
}

fn lock(engine: &Mutex<Engine>) -> MutexGuard<'_, Engine> {
    engine.lock().expect("a search that panics ends the program")
}
