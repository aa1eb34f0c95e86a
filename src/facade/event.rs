//! The events that the input thread and the search thread send to the main loop.

use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use crate::game::{Decision, SearchReport};

/// A line takes one slot in the backlog, and one more for each time that it has this many bytes.
const BYTES_PER_SLOT: usize = 256;

pub enum Event {
    Line(InputLine),
    /// The backlog of unhandled input is full, which only happens with a script.
    Backlog,
    InputEnded,
    Search(SearchId, SearchMessage),
}

/// What the search thread sends.
pub enum SearchMessage {
    Report(SearchReport),
    Decision(Decision),
    /// Each first move with its count of move sequences; `None` if the counting was stopped.
    Perft(Option<Vec<(String, u64)>>),
    BenchLine(String),
    BenchEnded,
}

/// Tells the messages of the current search from those of a cancelled one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct SearchId(pub u64);

/// A line of input that is not blank.
pub struct InputLine {
    /// The trimmed text, or `None` if the line was too long.
    pub text: Option<String>,
    pub received: Instant,
    /// A bounded channel that holds one message for each slot in use. The input thread blocks while
    /// it is full.
    pub backlog: Arc<Mutex<Receiver<()>>>,
}

impl InputLine {
    /// How many slots of the backlog the line takes.
    pub fn slots(&self) -> usize {
        1 + self.text.as_ref().map_or(0, String::len) / BYTES_PER_SLOT
    }
}

impl Drop for InputLine {
    /// Frees the line's slots in the backlog.
    fn drop(&mut self) {
        if let Ok(backlog) = self.backlog.lock() {
            for _ in 0..self.slots() {
                if backlog.try_recv().is_err() {
                    break;
                }
            }
        }
    }
}
