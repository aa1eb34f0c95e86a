//! Finds the tokens in a stream, and tells lines of moves from titles and other prose.

use std::collections::VecDeque;
use std::io::Read;

use super::damage::{MAX_GAME_BYTES, MAX_TEXT_BYTES, ReadError};
use super::token::{self, Token};
use crate::board::notation::looks_like_move;
use crate::formats::text::{self, Lines};

/// How many of a line's first tokens decide whether it is prose.
const TELLING_TOKENS: usize = 12;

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
        } else if is_prose(rest, section, gap) {
            (Token::Prose, prose_length(rest))
        } else {
            token::scan(rest)
        };
        let start = source.len();
        self.take(length, &mut source);
        if token == Token::OpenComment {
            token = self.finish_comment(&mut source, start + 1)?;
        }
        Ok(Some(Lexeme { token, gap, line, source }))
    }

    /// A comment that is never closed ends at the next tag, so that it spoils only its own game.
    fn finish_comment(&mut self, source: &mut String, start: usize) -> Result<Token, ReadError> {
        let indent = self.line.len() - self.line.trim_start_matches([' ', '\t']).len();
        let mut is_known_to_close = false;
        while self.advance(source)? {
            if !is_known_to_close && starts_with_tag(self.line.trim_start_matches(token::is_gap)) {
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

fn starts_with_tag(text: &str) -> bool {
    text.starts_with('[') && matches!(token::scan(text).0, Token::Tag(_))
}

/// Between games, text is prose unless it is plainly moves. Inside a game it is the other way
/// round, so that a garbled move is reported.
fn is_prose(text: &str, section: Section, gap: Gap) -> bool {
    let is_in_game = matches!(section, Section::Tags | Section::Moves);
    if is_in_game && gap == Gap::Space {
        return false;
    }
    let is_chess = |(token, word): &(Token, &str)| *token != Token::Word || looks_like_move(word);
    let Some(first) = token::tokens(text).next() else { return false };
    match &first.0 {
        Token::Tag(_) | Token::Comment(_) | Token::OpenComment | Token::Excess(_) => return false,
        Token::BadTag(name) => {
            let is_meant_as_tag =
                ["event", "fen", "variant"].contains(&name.as_str()) || first.1.contains('"');
            return section != Section::Tags && !is_meant_as_tag;
        }
        _ if is_in_game && (is_chess(&first) || first.1.contains(char::is_numeric)) => {
            return false;
        }
        _ => {}
    }
    let telling: Vec<_> = token::tokens(text)
        .take(TELLING_TOKENS)
        .take_while(|(token, _)| !matches!(token, Token::Tag(_)))
        .collect();
    let count = |wanted: &Token| telling.iter().filter(|(token, _)| token == wanted).count();
    let is_mostly_chess = 2 * telling.iter().filter(|it| is_chess(it)).count() > telling.len();
    let is_play = is_mostly_chess && telling.iter().any(|it| it.0 == Token::Word && is_chess(it));
    if is_in_game {
        let has_result = telling.iter().any(|(token, _)| matches!(token, Token::Result(_)));
        let is_balanced = count(&Token::Open) == count(&Token::Close);
        is_balanced && !is_play && !has_result
    } else {
        let starts_well = matches!(first.0, Token::Number { .. } | Token::Word) && is_chess(&first);
        !(is_play && starts_well)
    }
}

/// Prose lasts to the end of its line, or to a comment or a tag.
fn prose_length(text: &str) -> usize {
    let end = text.find('{').unwrap_or(text.len());
    let tag = text[..end].find('[').filter(|&at| at > 0 && starts_with_tag(&text[at..]));
    text[..tag.unwrap_or(end)].trim_end().len()
}
