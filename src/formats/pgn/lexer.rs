//! Finds the tokens in a stream.

use std::collections::VecDeque;
use std::io::Read;

use super::damage::{MAX_GAME_BYTES, MAX_TEXT_BYTES, ReadError};
use super::prose::{self, Setting};
use super::token::{self, Token};
use crate::formats::text::{self, Lines};

/// What stands between two tokens.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    Space,
    LineBreak,
    BlankLine,
}

/// What the reader is in the middle of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Section {
    #[default]
    Introduction,
    Tags,
    Moves,
    AfterResult,
}

impl Section {
    /// `None` where prose cannot start.
    fn setting(self, gap: Gap) -> Option<Setting> {
        match (self, gap) {
            (Self::Introduction | Self::AfterResult, _) => Some(Setting::BetweenGames),
            (_, Gap::BlankLine) => Some(Setting::NewParagraph),
            (_, Gap::LineBreak) => Some(Setting::InParagraph),
            (_, Gap::Space) => None,
        }
    }
}

/// A token in its place.
#[derive(Clone, Debug)]
pub struct Lexeme {
    pub token: Token,
    pub gap: Gap,
    pub line: u64,
    /// As it stood in the file, with the gap before it.
    pub source: String,
}

impl Lexeme {
    pub fn text(&self) -> &str {
        text::trim(self.source.trim_start_matches(token::is_gap))
    }
}

pub struct Lexer<R> {
    lines: Lines<R>,
    /// Lines that were read in search of a comment's end.
    ahead: VecDeque<String>,
    line: String,
    /// How much of `line` has been read.
    at: usize,
    is_fresh: bool,
}

impl<R: Read> Lexer<R> {
    pub fn new(input: R) -> Self {
        let lines = Lines::new(input, MAX_GAME_BYTES);
        Self { lines, ahead: VecDeque::new(), line: String::new(), at: 0, is_fresh: true }
    }

    fn line_number(&self) -> u64 {
        self.lines.number() - self.ahead.len() as u64
    }

    /// Moves on to the next line, if there is one. `source` is the lexeme so far.
    fn advance(&mut self, source: &str) -> Result<bool, ReadError> {
        if source.len() > MAX_GAME_BYTES {
            return Err(ReadError::GameTooLong(self.line_number()));
        }
        let next = self.ahead.pop_front().map(Ok).or_else(|| self.lines.next()).transpose()?;
        (self.line, self.at, self.is_fresh) = (next.unwrap_or_default(), 0, true);
        Ok(!self.line.is_empty())
    }

    fn take(&mut self, length: usize, source: &mut String) {
        source.push_str(&self.line[self.at..self.at + length]);
        self.at += length;
    }

    pub fn next(&mut self, section: Section) -> Result<Option<Lexeme>, ReadError> {
        let (mut source, mut gap) = (String::new(), Gap::Space);
        loop {
            let rest = &self.line[self.at..];
            self.take(rest.len() - rest.trim_start_matches(token::is_gap).len(), &mut source);
            if self.at < self.line.len() {
                break;
            }
            if self.is_fresh {
                gap = Gap::BlankLine;
            }
            if !self.advance(&source)? {
                return Ok(None);
            }
        }
        if std::mem::take(&mut self.is_fresh) {
            gap = gap.max(Gap::LineBreak);
        }
        let (rest, line) = (&self.line[self.at..], self.line_number());
        let is_escape = rest.starts_with('%')
            && gap > Gap::Space
            && self.line[..self.at].trim_start_matches('\u{feff}').is_empty();
        let (mut token, length) = if is_escape {
            (Token::Escape, rest.trim_end().len())
        } else if section.setting(gap).is_some_and(|setting| prose::is_prose(rest, setting)) {
            (Token::Prose, prose::length(rest))
        } else {
            match token::scan(rest) {
                // A remark in brackets among the moves begins no game.
                (Token::BadTag(name), length)
                    if section == Section::Moves
                        && !prose::is_meant_as_tag(&name, &rest[..length]) =>
                {
                    (Token::Word, rest[..length].find(']').map_or(length, |end| end + 1))
                }
                other => other,
            }
        };
        let start = source.len();
        self.take(length, &mut source);
        if token == Token::OpenComment {
            token = self.finish_comment(&mut source, start + 1)?;
        }
        Ok(Some(Lexeme { token, gap, line, source }))
    }

    /// A comment that is never closed ends where the next game starts, so that it spoils only its own game.
    fn finish_comment(&mut self, source: &mut String, start: usize) -> Result<Token, ReadError> {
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
                self.is_fresh = false;
                return Ok(token::comment(&source[start..source.len() - 1], indent));
            }
            self.take(self.line.len(), source);
        }
        Ok(Token::OpenComment)
    }

    /// Looks as far ahead as a comment may be long.
    fn next_brace(&mut self) -> Result<Option<char>, ReadError> {
        let brace = |line: &str| line.chars().find(|letter| "{}".contains(*letter));
        let (mut found, mut length) = (brace(&self.line), 0);
        for index in 0.. {
            if found.is_some() || length > MAX_TEXT_BYTES {
                break;
            }
            if index == self.ahead.len() {
                self.ahead.extend(self.lines.next().transpose()?);
            }
            let Some(line) = self.ahead.get(index) else { break };
            (found, length) = (brace(line), length + line.len());
        }
        Ok(found)
    }
}
