//! Reading the player's lines and writing ours, on a terminal or on pipes.

use std::fmt::Display;
use std::io::{self, IsTerminal, Stdin, Write};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use super::diagram::BoardStyle;
use super::stopwatch::Stopwatch;
use crate::formats::text::{self, LineError, Lines};

const MAX_LINE_BYTES: usize = 4096;

enum Input {
    Editor(Box<DefaultEditor>),
    Pipe(Box<Lines<Stdin>>),
}

pub struct Terminal {
    input: Input,
    output: AutoStream<io::Stdout>,
    pub(super) style: BoardStyle,
    pub(super) stopwatch: Stopwatch,
}

impl Terminal {
    pub fn open(is_plain: bool) -> io::Result<Self> {
        let is_terminal = io::stdout().is_terminal();
        let style = match AutoStream::choice(&io::stdout()) {
            _ if is_plain || !is_terminal => BoardStyle::Plain,
            ColorChoice::Never => BoardStyle::Monochrome,
            _ => BoardStyle::Colour,
        };
        let input = if is_terminal && io::stdin().is_terminal() {
            Input::Editor(Box::new(DefaultEditor::new().map_err(io::Error::other)?))
        } else {
            Input::Pipe(Box::new(Lines::new(io::stdin(), MAX_LINE_BYTES)))
        };
        Ok(Self { input, output: anstream::stdout(), style, stopwatch: Stopwatch::start() })
    }

    pub(super) fn say(&mut self, text: impl Display) -> io::Result<()> {
        self.output.write_all(format!("{text}\n").as_bytes())?;
        self.output.flush()
    }

    /// Whether a person is typing, and not a script.
    pub fn is_interactive(&self) -> bool {
        matches!(self.input, Input::Editor(_))
    }

    /// The next line that is neither blank nor a `#` comment; `None` once the player has left.
    pub(super) fn ask(&mut self, prompt: &str) -> io::Result<Option<String>> {
        self.ask_until(prompt, None)
    }

    /// The same, but any line will do once the stopwatch has reached the `deadline`.
    pub(super) fn ask_until(
        &mut self,
        prompt: &str,
        deadline: Option<Duration>,
    ) -> io::Result<Option<String>> {
        loop {
            let Some(line) = self.read_line(prompt)? else { return Ok(None) };
            self.stopwatch.obey_comment(&line);
            let is_late = deadline.is_some_and(|deadline| self.stopwatch.elapsed() >= deadline);
            if is_late || !(line.is_empty() || line.starts_with('#')) {
                return Ok(Some(line));
            }
        }
    }

    /// The next line, which may be empty; `None` once the player has left.
    pub(super) fn read_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        Ok(self.read(prompt)?.map(|line| text::trim(&line).to_owned()))
    }

    /// Shows a person the `message` after this `delay`, even while they type, unless the returned
    /// value is dropped first.
    pub(super) fn set_alarm(&self, delay: Duration, message: &'static str) -> Sender<()> {
        let (alarm, cancelled) = mpsc::channel();
        if self.is_interactive() {
            // The clock is right without the alarm, so a failure to ring is no error.
            let _ = thread::Builder::new().spawn(move || {
                if cancelled.recv_timeout(delay) == Err(RecvTimeoutError::Timeout) {
                    let _ = write!(io::stdout(), "\r\n{message}\r\n");
                }
            });
        }
        alarm
    }

    fn read(&mut self, prompt: &str) -> io::Result<Option<String>> {
        match &mut self.input {
            Input::Editor(editor) => match editor.readline(prompt) {
                Ok(line) => {
                    editor.add_history_entry(&line).map(|_| Some(line)).map_err(io::Error::other)
                }
                Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    Ok(Some(String::new()))
                }
                Err(error) => Err(io::Error::other(error)),
            },
            Input::Pipe(lines) => match lines.next().transpose() {
                Ok(line) => Ok(line),
                Err(LineError::Io(error)) => Err(error),
                Err(too_long) => {
                    self.say(format_args!("Skipped: {too_long}.")).map(|()| Some(String::new()))
                }
            },
        }
    }
}
