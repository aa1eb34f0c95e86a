//! Reads stdin on a thread of its own, so that commands arrive while the engine thinks.

use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

use super::dialogue::Event;
use crate::formats::text::{self, LineError, Lines};

/// Room for a game of 100,000 moves in one UCI command.
pub const MAX_LINE_BYTES: usize = 1 << 20;
/// How far reading may run ahead of execution, in units of `BACKLOG_UNIT` bytes or one line.
const MAX_BACKLOG: usize = 16_384;
const BACKLOG_UNIT: usize = 256;

/// A line of input that is not blank.
pub struct Line {
    /// Trimmed; `None` if the line was too long.
    pub text: Option<String>,
    pub received: Instant,
    backlog: Arc<Mutex<Receiver<()>>>,
}

impl Line {
    fn units(&self) -> usize {
        1 + self.text.as_ref().map_or(0, String::len) / BACKLOG_UNIT
    }
}

impl Drop for Line {
    /// Frees the line's place in the backlog.
    fn drop(&mut self) {
        if let Ok(backlog) = self.backlog.lock() {
            backlog.try_iter().take(self.units()).for_each(drop);
        }
    }
}

pub fn start_reading(events: Sender<Event>) -> io::Result<()> {
    let read = move || {
        forward_lines(&events);
        events.send(Event::InputEnded)
    };
    thread::Builder::new().spawn(read).map(drop)
}

/// Returns once the input ends or nobody listens.
fn forward_lines(events: &Sender<Event>) -> Option<()> {
    let (places, backlog) = mpsc::sync_channel(MAX_BACKLOG);
    let backlog = Arc::new(Mutex::new(backlog));
    for line in Lines::new(io::stdin(), MAX_LINE_BYTES) {
        let text = match line {
            Ok(line) if text::trim(&line).is_empty() => continue,
            Ok(line) => Some(text::trim(&line).to_owned()),
            Err(LineError::TooLong { .. }) => None,
            Err(LineError::Io(_)) => break,
        };
        let line = Line { text, received: Instant::now(), backlog: Arc::clone(&backlog) };
        for _ in 0..line.units() {
            if places.try_send(()).is_err() {
                events.send(Event::Backlog).ok()?;
                places.send(()).ok()?;
            }
        }
        events.send(Event::Line(line)).ok()?;
    }
    Some(())
}
