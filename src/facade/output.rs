//! The one writer of protocol lines.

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
        if stdout.write_all(format!("{line}\n").as_bytes()).and_then(|()| stdout.flush()).is_err() {
            self.is_closed.set(true);
        }
    }

    /// Whether nobody reads any more.
    pub fn is_closed(&self) -> bool {
        self.is_closed.get()
    }
}
