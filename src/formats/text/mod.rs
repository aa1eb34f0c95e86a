//! Text as people really save and type it.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use encoding_rs::WINDOWS_1252;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use thiserror::Error;

use crate::formats::files;

/// The most of a user's text that a message repeats.
const MAX_ECHO: usize = 400;

#[derive(Debug, Error)]
pub enum LineError {
    #[error("{}", files::describe(.0))]
    Io(#[from] io::Error),
    #[error("line {number} is longer than {limit} bytes")]
    TooLong { number: u64, limit: usize },
}

/// The lines of a stream, each with its own ending: LF, CRLF or CR.
///
/// A byte order mark announces UTF-8 or UTF-16. Without one, a line that is not valid UTF-8 is
/// read as Windows-1252, which includes Latin-1.
pub struct Lines<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    limit: usize,
    /// The number of the last line read, from 1.
    number: u64,
    /// The last line ended in a CR whose LF, if it has one, had not arrived.
    awaits_line_feed: bool,
    is_in_long_line: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R, limit: usize) -> Self {
        let decoded =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
        Self {
            input: BufReader::new(decoded),
            limit,
            number: 0,
            awaits_line_feed: false,
            is_in_long_line: false,
        }
    }

    pub fn number(&self) -> u64 {
        self.number
    }

    /// Reads to the end of the line, or until it is past the limit.
    fn read_line(&mut self) -> io::Result<Vec<u8>> {
        let mut line = Vec::new();
        while line.len() <= self.limit && !has_ending(&line) {
            let available = match self.input.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Ok([]) => break,
                other => other?,
            };
            let start =
                usize::from(std::mem::take(&mut self.awaits_line_feed) && available[0] == b'\n');
            let end = match available[start..].iter().position(|byte| b"\r\n".contains(byte)) {
                Some(at) if available[start + at..].starts_with(b"\r\n") => start + at + 2,
                Some(at) => start + at + 1,
                None => available.len(),
            };
            line.extend(&available[start..end]);
            self.input.consume(end);
        }
        self.awaits_line_feed = line.ends_with(b"\r");
        Ok(line)
    }

    fn read_text(&mut self) -> Result<Option<String>, LineError> {
        let mut line = self.read_line()?;
        while self.is_in_long_line {
            self.is_in_long_line = !line.is_empty() && !has_ending(&line);
            line = self.read_line()?;
        }
        if line.is_empty() {
            return Ok(None);
        }
        self.number += 1;
        if line.len() > self.limit {
            self.is_in_long_line = !has_ending(&line);
            return Err(LineError::TooLong { number: self.number, limit: self.limit });
        }
        let legacy = |error: std::string::FromUtf8Error| {
            WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned()
        };
        Ok(Some(String::from_utf8(line).unwrap_or_else(legacy)))
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = Result<String, LineError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_text().transpose()
    }
}

fn has_ending(line: &[u8]) -> bool {
    matches!(line.last(), Some(b'\r' | b'\n'))
}

/// White space, a byte order mark where files were joined, or the Ctrl-Z that ends old DOS files.
pub fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || "\u{feff}\u{200b}\u{1a}".contains(letter)
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(is_padding)
}

/// A trimmed line's first word and the rest.
pub fn split_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word, rest.trim_start())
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

/// `1 move`, `2 moves`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(input: impl Read) -> Vec<String> {
        Lines::new(input, 12)
            .map(|line| line.map_or_else(|error| error.to_string(), |line| trim(&line).to_owned()))
            .collect()
    }

    #[test]
    fn every_encoding_and_line_ending_gives_the_same_lines() {
        let utf16: Vec<u8> =
            "\u{feff}René\r\n\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in
            ["René\n\nb\n".as_bytes(), b"Ren\xe9\r\rb", "\u{feff}René\r\n\r\nb".as_bytes(), &utf16]
        {
            assert_eq!(lines(bytes), ["René", "", "b"]);
        }
    }

    #[test]
    fn a_line_ending_split_between_two_reads_counts_once() {
        assert_eq!(lines(b"first\r".chain(&b"\n"[..]).chain(&b"second"[..])), ["first", "second"]);
    }

    #[test]
    fn a_long_line_spoils_only_itself() {
        let text = format!("a\n{}\r\nb\n", "x".repeat(50_000));
        assert_eq!(lines(text.as_bytes()), ["a", "line 2 is longer than 12 bytes", "b"]);
    }
}
