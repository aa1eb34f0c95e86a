//! A stream as lines of bounded length.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use thiserror::Error;

use crate::formats::files;

#[derive(Debug, Error)]
pub enum LineError {
    #[error("{}", files::describe(.0))]
    Io(#[from] io::Error),
    #[error("line {number} is longer than {limit} bytes")]
    TooLong { number: u64, limit: usize },
}

/// The lines of a stream, each with its own ending: LF, CRLF or CR.
///
/// The stream is UTF-8, or UTF-16 with a byte order mark. A bad byte becomes U+FFFD.
pub struct Lines<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    limit: usize,
    /// The number of the last line read, from 1.
    number: u64,
    /// Whether the last line ended in a CR, so that an LF at the start of the next read belongs to
    /// it.
    awaits_line_feed: bool,
    /// Whether the rest of a line that was too long still has to be skipped.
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
            let start = usize::from(self.awaits_line_feed && available[0] == b'\n');
            self.awaits_line_feed = false;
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
        Ok(Some(String::from_utf8_lossy(&line).into_owned()))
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

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(input: impl Read) -> Vec<String> {
        Lines::new(input, 12)
            .map(|line| line.map_or_else(|error| error.to_string(), |line| line.trim().to_owned()))
            .collect()
    }

    #[test]
    fn every_encoding_and_line_ending_gives_the_same_lines() {
        let utf16: Vec<u8> =
            "\u{feff}René\r\n\r\nb".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [
            "René\n\nb\n".as_bytes(),
            "René\r\rb".as_bytes(),
            "\u{feff}René\r\n\r\nb".as_bytes(),
            &utf16,
        ] {
            assert_eq!(lines(bytes), ["René", "", "b"]);
        }
    }

    #[test]
    fn a_bad_byte_spoils_only_itself() {
        assert_eq!(lines(&b"a\xe9 \xc3\xa9\nb"[..]), ["a\u{fffd} é", "b"]);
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
