//! Reads stdin on a thread of its own, so that commands arrive while the engine thinks.

use std::io::{self, BufRead, BufReader};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::dialogue::Event;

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
        // A byte order mark is dropped, and announces UTF-16 if that is what follows.
        let stdin =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(io::stdin());
        forward_lines(BufReader::new(stdin), &events);
        events.send(Event::InputEnded)
    };
    thread::Builder::new().spawn(read).map(drop)
}

/// Returns once the input ends or nobody listens.
fn forward_lines(mut input: impl BufRead, events: &Sender<Event>) -> Option<()> {
    let (places, backlog) = mpsc::sync_channel(MAX_BACKLOG);
    let backlog = Arc::new(Mutex::new(backlog));
    loop {
        let bytes = read_line(&mut input)?;
        let text = (bytes.len() <= MAX_LINE_BYTES).then(|| {
            // A second mark appears where files were joined; Ctrl-Z ends old Windows files.
            let is_padding =
                |letter: char| letter.is_whitespace() || "\u{feff}\u{1a}\0".contains(letter);
            String::from_utf8_lossy(&bytes).trim_matches(is_padding).to_owned()
        });
        if text.as_deref() == Some("") {
            continue;
        }
        let line = Line { text, received: Instant::now(), backlog: Arc::clone(&backlog) };
        for _ in 0..line.units() {
            if places.try_send(()).is_err() {
                events.send(Event::Backlog).ok()?;
                places.send(()).ok()?;
            }
        }
        events.send(Event::Line(line)).ok()?;
    }
}

/// Reads up to a CR or LF, keeping no more than it takes to see that a line is too long.
fn read_line(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    loop {
        let available = match input.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok([]) | Err(_) => return Some(line).filter(|line| !line.is_empty()),
            Ok(available) => available,
        };
        let end = available.iter().position(|byte| b"\r\n".contains(byte));
        let length = end.unwrap_or(available.len());
        line.extend(&available[..length.min(MAX_LINE_BYTES + 1 - line.len())]);
        input.consume(length + usize::from(end.is_some()));
        if end.is_some() {
            return Some(line);
        }
    }
}
