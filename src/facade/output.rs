//! The one writer of protocol lines.

use std::cell::Cell;
use std::fmt::Display;
use std::io::{self, Write};

/// The most of a user's text that a reply repeats.
const MAX_ECHO: usize = 400;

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

/// Makes text that holds a user's words fit on one line of modest length.
pub fn one_line(text: &str) -> String {
    let breaks_line = |letter: char| letter.is_control() || letter.is_whitespace();
    let letters: Vec<char> =
        text.chars().map(|letter| if breaks_line(letter) { ' ' } else { letter }).collect();
    match letters.len().checked_sub(MAX_ECHO) {
        // A message ends with its reason, so it is the middle that goes.
        Some(excess @ 1..) => {
            let (head, tail) = (&letters[..MAX_ECHO / 2], &letters[MAX_ECHO / 2 + excess..]);
            format!("{}[..]{}", String::from_iter(head), String::from_iter(tail))
        }
        _ => String::from_iter(letters),
    }
}
