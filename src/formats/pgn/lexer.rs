//! Finds the tokens in a stream.

use std::collections::VecDeque;
use std::io::Read;

use compact_str::CompactString;

use super::damage::{MAX_GAME_BYTES, MAX_TEXT_BYTES, ReadError};
use super::prose::{self, LineContext};
use super::token::{self, Token};
use crate::formats::text::{self, Lines};

/// What stands between two tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    Space,
    LineBreak,
    BlankLine,
}

/// The part of a game that the reader is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Section {
    #[default]
    Introduction,
    Tags,
    Moves,
    AfterResult,
}

impl Section {
    /// The context for a line that follows this `gap`, or `None` if prose cannot start there.
    fn context(self, gap: Gap) -> Option<LineContext> {
        match (self, gap) {
            (Self::Introduction | Self::AfterResult, _) => Some(LineContext::BetweenGames),
            (_, Gap::BlankLine) => Some(LineContext::NewParagraph),
            (_, Gap::LineBreak) => Some(LineContext::InParagraph),
            (_, Gap::Space) => None,
        }
    }
}

/// A token with its line number, its source text and the gap before it.
#[derive(Clone, Debug)]
pub struct Lexeme {
    pub token: Token,
    pub gap: Gap,
    pub line: u64,
    /// The text as it stood in the file, including the gap before it. A move is short enough to
    /// need no allocation.
    pub source: CompactString,
}

impl Lexeme {
    pub fn text(&self) -> &str {
        text::trim(self.source.trim_start_matches(token::is_gap))
    }
}

pub struct Lexer<R> {
    lines: Lines<R>,
    /// Lines that were read in search of a comment's end.
    lookahead: VecDeque<String>,
    line: String,
    /// How much of `line` has been read.
    offset: usize,
    /// Whether no token has been read from `line` yet.
    is_at_line_start: bool,
}

impl<R: Read> Lexer<R> {
    pub fn new(input: R) -> Self {
        let lines = Lines::new(input, MAX_GAME_BYTES);
        Self {
            lines,
            lookahead: VecDeque::new(),
            line: String::new(),
            offset: 0,
            is_at_line_start: true,
        }
    }

    fn line_number(&self) -> u64 {
        self.lines.number() - self.lookahead.len() as u64
    }

    /// Moves on to the next line, and returns whether there is one. `source` is the lexeme so far.
    fn advance(&mut self, source: &str) -> Result<bool, ReadError> {
        if source.len() > MAX_GAME_BYTES {
            return Err(ReadError::GameTooLong(self.line_number()));
        }
        let next = self.lookahead.pop_front().map(Ok).or_else(|| self.lines.next()).transpose()?;
        self.line = next.unwrap_or_default();
        self.offset = 0;
        self.is_at_line_start = true;
        Ok(!self.line.is_empty())
    }

    /// Moves the next `length` bytes of the line to `source`.
    fn take(&mut self, length: usize, source: &mut CompactString) {
        source.push_str(&self.line[self.offset..self.offset + length]);
        self.offset += length;
    }

    pub fn next(&mut self, section: Section) -> Result<Option<Lexeme>, ReadError> {
        let mut source = CompactString::default();
        let mut gap = Gap::Space;
        let gap_length = loop {
            let rest = &self.line[self.offset..];
            let length = rest.len() - rest.trim_start_matches(token::is_gap).len();
            if length < rest.len() {
                break length;
            }
            self.take(length, &mut source);
            if self.is_at_line_start {
                gap = Gap::BlankLine;
            }
            if !self.advance(&source)? {
                return Ok(None);
            }
        };
        if self.is_at_line_start {
            self.is_at_line_start = false;
            gap = gap.max(Gap::LineBreak);
        }
        let (before, rest) = self.line.split_at(self.offset + gap_length);
        let line = self.line_number();
        let is_escape = rest.starts_with('%')
            && gap > Gap::Space
            && before.trim_start_matches('\u{feff}').is_empty();
        let (mut token, length) = if is_escape {
            (Token::Escape, rest.trim_end().len())
        } else if section.context(gap).is_some_and(|context| prose::is_prose(rest, context)) {
            (Token::Prose, prose::length(rest))
        } else {
            match token::scan(rest) {
                // Among the moves, a remark in brackets does not begin a new game.
                (Token::BadTag(name), length)
                    if section == Section::Moves
                        && !prose::is_meant_as_tag(&name, &rest[..length]) =>
                {
                    (Token::Word, rest[..length].find(']').map_or(length, |end| end + 1))
                }
                other => other,
            }
        };
        let start = source.len() + gap_length;
        self.take(gap_length + length, &mut source);
        if token == Token::OpenComment {
            token = self.finish_comment(&mut source, start + 1)?;
        }
        Ok(Some(Lexeme { token, gap, line, source }))
    }

    /// Reads the remaining lines of a comment whose text begins at `start` in `source`. A comment
    /// that is never closed ends where the next game starts, so that it damages only its own game.
    fn finish_comment(
        &mut self,
        source: &mut CompactString,
        start: usize,
    ) -> Result<Token, ReadError> {
        let indent = self.line.len() - self.line.trim_start_matches([' ', '\t']).len();
        let mut is_known_to_close = false;
        while self.advance(source)? {
            if !is_known_to_close && prose::starts_game(&self.line) {
                is_known_to_close = self.next_brace()? == Some('}');
                if !is_known_to_close {
                    break;
                }
            }
            if let Some(end) = token::comment_end(&self.line) {
                self.take(end + 1, source);
                self.is_at_line_start = false;
                return Ok(token::comment(&source[start..source.len() - 1], indent));
            }
            self.take(self.line.len(), source);
        }
        Ok(Token::OpenComment)
    }

    /// Finds the next brace without consuming any input. It looks only as far as a comment may be
    /// long.
    fn next_brace(&mut self) -> Result<Option<char>, ReadError> {
        let brace = |line: &str| line.chars().find(|letter| "{}".contains(*letter));
        let mut found = brace(&self.line);
        let mut length = 0;
        for index in 0.. {
            if found.is_some() || length > MAX_TEXT_BYTES {
                break;
            }
            if index == self.lookahead.len() {
                self.lookahead.extend(self.lines.next().transpose()?);
            }
            let Some(line) = self.lookahead.get(index) else { break };
            found = brace(line);
            length += line.len();
        }
        Ok(found)
    }
}
