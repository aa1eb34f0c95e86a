//! Writes protocol lines to stdout. Both protocols send everything through here.

use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, Write};

#[derive(Default)]
pub struct Output {
    is_closed: Cell<bool>,
}

impl Output {
    pub fn send(&self, line: impl Display) {
        log::debug!("> {line}");
        let mut stdout = io::stdout().lock();
        let text = format!("{line}\n");
        if stdout.write_all(text.as_bytes()).is_err() || stdout.flush().is_err() {
            self.is_closed.set(true);
        }
    }

    /// Whether a write has failed, which means that the client has gone.
    pub fn is_closed(&self) -> bool {
        self.is_closed.get()
    }
}
