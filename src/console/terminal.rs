//! Reading the player's lines and writing ours, on a terminal or on pipes.

use std::fmt::Display;
use std::io::{self, IsTerminal, Stdin, Write};

use anstream::{AutoStream, ColorChoice};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use super::diagram::BoardStyle;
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
        Ok(Self { input, output: anstream::stdout(), style })
    }

    pub(super) fn say(&mut self, text: impl Display) -> io::Result<()> {
        self.output.write_all(format!("{text}\n").as_bytes())?;
        self.output.flush()
    }

    /// The next line that is neither blank nor a `#` comment; `None` once the player has left.
    pub(super) fn ask(&mut self, prompt: &str) -> io::Result<Option<String>> {
        loop {
            let Some(line) = self.read(prompt)? else { return Ok(None) };
            let line = text::trim(&line);
            if !line.is_empty() && !line.starts_with('#') {
                return Ok(Some(line.to_owned()));
            }
        }
    }

    /// Lets a person read before more is shown; `false` if they want no more. A pipe never waits.
    pub(super) fn pause(&mut self) -> io::Result<bool> {
        if let Input::Pipe(_) = self.input {
            return Ok(true);
        }
        let answer = self.read("Enter for the next, q to stop> ")?;
        Ok(answer.is_some_and(|answer| !["q", "quit", "end"].contains(&text::trim(&answer))))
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
