//! Reads stdin on a thread of its own, so that commands arrive while the engine thinks.

use std::io;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

use super::event::{Event, InputLine};
use crate::formats::text::{self, LineError, Lines};

/// Room for a game of 100,000 moves in one UCI command.
pub const MAX_LINE_BYTES: usize = 1 << 20;
/// How far reading may run ahead of execution, in the slots that `InputLine::slots` counts.
const MAX_BACKLOG: usize = 16_384;

pub fn start_reading(events: Sender<Event>) -> io::Result<()> {
    let read = move || {
        forward_lines(&events);
        events.send(Event::InputEnded)
    };
    thread::Builder::new().spawn(read)?;
    Ok(())
}

/// Sends each line to the main loop. Returns when the input or the main loop has ended.
fn forward_lines(events: &Sender<Event>) {
    let (slots, backlog) = mpsc::sync_channel(MAX_BACKLOG);
    let backlog = Arc::new(Mutex::new(backlog));
    for line in Lines::new(io::stdin(), MAX_LINE_BYTES) {
        let text = match line {
            Ok(line) if text::trim(&line).is_empty() => continue,
            Ok(line) => Some(text::trim(&line).to_owned()),
            Err(LineError::TooLong { .. }) => None,
            Err(LineError::Io(_)) => break,
        };
        let line = InputLine { text, received: Instant::now(), backlog: Arc::clone(&backlog) };
        for _ in 0..line.slots() {
            if slots.try_send(()).is_ok() {
                continue;
            }
            // The backlog is full. The main loop is told, and then this waits for a free slot.
            if events.send(Event::Backlog).is_err() {
                return;
            }
            if slots.send(()).is_err() {
                return;
            }
        }
        if events.send(Event::Line(line)).is_err() {
            return;
        }
    }
}
