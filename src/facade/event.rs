//! What the threads that read and search tell the main loop.

use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use crate::game::{Decision, SearchReport};

/// A line takes one place in the backlog, and one more for each so many bytes.
const BACKLOG_UNIT: usize = 256;

pub enum Event {
    Line(InputLine),
    /// More input waits than is read ahead, which only a script does.
    Backlog,
    InputEnded,
    Search(SearchId, Finding),
}

pub enum Finding {
    Report(SearchReport),
    Decision(Decision),
    /// Each first move with its count of move sequences; `None` if the counting was stopped.
    Perft(Option<Vec<(String, u64)>>),
}

/// Tells the findings of the current search from those of a cancelled one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct SearchId(pub u64);

/// A line of input that is not blank.
pub struct InputLine {
    /// Trimmed; `None` if the line was too long.
    pub text: Option<String>,
    pub received: Instant,
    pub backlog: Arc<Mutex<Receiver<()>>>,
}

impl InputLine {
    pub fn units(&self) -> usize {
        1 + self.text.as_ref().map_or(0, String::len) / BACKLOG_UNIT
    }
}

impl Drop for InputLine {
    /// Frees the line's place in the backlog.
    fn drop(&mut self) {
        if let Ok(backlog) = self.backlog.lock() {
            backlog.try_iter().take(self.units()).for_each(drop);
        }
    }
}
