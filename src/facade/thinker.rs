//! Runs the engine on a background thread, one search at a time.

use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use super::event::{Event, Finding, SearchId};
use crate::board::{Position, Variant, divided_perft};
use crate::game::{Engine, STACK_BYTES, SearchControl, SearchRequest};

pub struct Thinker {
    engine: Arc<Mutex<Engine>>,
    events: Sender<Event>,
    current: SearchId,
    control: Arc<SearchControl>,
    thread: Option<JoinHandle<()>>,
}

impl Thinker {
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
            let decision =
                lock(&engine).decide(&request, control, |report| send(Finding::Report(report)));
            send(Finding::Decision(decision));
        });
    }

    /// Starts to count the move sequences of this `depth`, in place of any search.
    pub fn start_perft(&mut self, position: Position, depth: u32, variant: Variant) {
        self.spawn(Instant::now(), move |control, send| {
            send(Finding::Perft(divided_perft(&position, depth, variant, &|| {
                control.is_stopped()
            })));
        });
    }

    fn spawn(
        &mut self,
        started: Instant,
        work: impl Fn(&SearchControl, &dyn Fn(Finding)) + Clone + Send + 'static,
    ) {
        self.cancel();
        self.control = Arc::new(SearchControl::new(started));
        let control = Arc::clone(&self.control);
        let events = self.events.clone();
        let id = self.current;
        // Sending fails only when the program is ending.
        let search =
            move || work(&control, &|finding| drop(events.send(Event::Search(id, finding))));
        let spawned = thread::Builder::new().stack_size(STACK_BYTES).spawn(search.clone());
        // Without a thread to be had, searching on this one at least yields a move.
        self.thread = spawned.map_err(|_| (self.control.stop(), search())).ok();
    }

    /// Begins a search that has nothing to do, but can be stopped like any other.
    pub fn stand_by(&mut self) {
        self.cancel();
        self.control = Arc::new(SearchControl::new(Instant::now()));
    }

    /// Ends the search, and disowns whatever it has sent that has not been handled yet.
    pub fn cancel(&mut self) {
        self.control.stop();
        if let Some(Err(panic)) = self.thread.take().map(JoinHandle::join) {
            std::panic::resume_unwind(panic);
        }
        self.current.0 += 1;
    }

    /// The engine, for which any search is cancelled.
    pub fn engine(&mut self) -> MutexGuard<'_, Engine> {
        self.cancel();
        lock(&self.engine)
    }

    /// The handle of the latest search.
    pub fn control(&self) -> &SearchControl {
        &self.control
    }

    pub fn is_current(&self, id: SearchId) -> bool {
        id == self.current
    }
}

impl Drop for Thinker {
    fn drop(&mut self) {
        self.cancel();
    }
}

fn lock(engine: &Mutex<Engine>) -> MutexGuard<'_, Engine> {
    engine.lock().expect("a search that panics ends the program")
}
