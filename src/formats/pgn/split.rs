//! Cuts a stream into games, holding one game at a time.
//!
//! Blank lines mean nothing, since people put them anywhere. A game ends where the next one's
//! tags or moves begin.

use std::io::Read;

use thiserror::Error;

use super::token::{self, Token};
use super::{Damage, MAX_NESTING};
use crate::formats::text::{self, LineError, Lines};

/// A longer game or line cannot even be copied through, so it ends the reading.
const MAX_GAME_BYTES: usize = 16 << 20;
const MAX_TOKENS: usize = 500_000;
const MAX_WORD_BYTES: usize = 255;
/// For one tag or comment.
const MAX_TEXT_BYTES: usize = 1 << 20;

#[derive(Debug, Error)]
pub enum ReadError {
    #[error(transparent)]
    Line(#[from] LineError),
    #[error("the game at line {0} is longer than {MAX_GAME_BYTES} bytes")]
    GameTooLong(u64),
}

/// One game, not yet played out.
#[derive(Default)]
pub struct GameText {
    /// Its place in the file, from 1.
    pub number: u64,
    /// As it stood in the file.
    pub text: String,
    pub(super) tokens: Vec<(Token, u64)>,
    pub(super) damage: Option<Damage>,
    depth: usize,
    main_moves: usize,
    has_tags: bool,
    has_event: bool,
    has_movetext: bool,
    has_result: bool,
}

impl GameText {
    fn is_ended_by(&self, token: &Token, starts_line: bool) -> bool {
        match token {
            Token::Tag(name, _) => self.has_movetext || (self.has_event && name == "Event"),
            Token::FirstMoveNumber if starts_line && self.depth == 0 && self.main_moves > 2 => true,
            Token::FirstMoveNumber | Token::Move(_) | Token::NullMove | Token::Escape(_) => {
                self.has_result
            }
            _ => false,
        }
    }

    fn push(&mut self, token: Token, line: u64) {
        self.has_movetext |=
            !matches!(token, Token::Tag(..) | Token::Comment(_) | Token::Escape(_));
        match &token {
            Token::Tag(name, _) => {
                (self.has_tags, self.has_event) = (true, self.has_event || name == "Event")
            }
            Token::Open => self.depth += 1,
            Token::Close => self.depth = self.depth.saturating_sub(1),
            Token::Move(_) | Token::NullMove if self.depth == 0 => self.main_moves += 1,
            Token::Result(_) if self.depth == 0 => self.has_result = true,
            _ => {}
        }
        if self.damage.is_some() {
            return;
        }
        self.tokens.push((token, line));
        if self.depth > MAX_NESTING {
            self.spoil(line, format!("variations are nested more than {MAX_NESTING} deep"));
        } else if self.tokens.len() > MAX_TOKENS {
            self.spoil(line, format!("the game has more than {MAX_TOKENS} tokens"));
        }
    }

    fn spoil(&mut self, line: u64, reason: String) {
        self.damage.get_or_insert(Damage { line, reason });
    }
}

/// What stands at some place in a line.
enum Item {
    Tokens(Vec<Token>),
    CommentStart,
    Fault(String),
}

pub struct Games<R> {
    lines: Lines<R>,
    line: String,
    /// How much of `line` has been read.
    at: usize,
    count: u64,
}

impl<R: Read> Games<R> {
    pub fn new(input: R) -> Self {
        Self { lines: Lines::new(input, MAX_GAME_BYTES), line: String::new(), at: 0, count: 0 }
    }

    /// Moves on to the next line if this one is used up, and says whether any text is left.
    fn has_text(&mut self, game: &GameText) -> Result<bool, ReadError> {
        if game.text.len() > MAX_GAME_BYTES {
            let first_line = game.tokens.first().map_or(self.lines.number(), |&(_, line)| line);
            return Err(ReadError::GameTooLong(first_line));
        }
        if self.at == self.line.len() {
            (self.line, self.at) = (self.lines.next().transpose()?.unwrap_or_default(), 0);
        }
        Ok(!self.line.is_empty())
    }

    fn consume(&mut self, length: usize, game: &mut GameText) {
        game.text.push_str(&self.line[self.at..self.at + length]);
        self.at += length;
    }

    fn read_game(&mut self) -> Result<Option<GameText>, ReadError> {
        let mut game = GameText { number: self.count + 1, ..GameText::default() };
        while self.has_text(&game)? {
            let (line, starts_line) = (self.lines.number(), self.at == 0);
            let (item, length) = read_item(&self.line[self.at..], starts_line);
            if matches!(&item, Item::Tokens(tokens) if tokens.first().is_some_and(|token| game.is_ended_by(token, starts_line)))
            {
                break;
            }
            self.consume(length, &mut game);
            match item {
                Item::Tokens(tokens) => tokens.into_iter().for_each(|token| game.push(token, line)),
                Item::CommentStart => self.read_comment(&mut game)?,
                Item::Fault(reason) => game.spoil(line, reason),
            }
        }
        self.count += 1;
        Ok((game.has_tags || game.has_movetext || game.damage.is_some()).then_some(game))
    }

    /// A comment that is never closed ends at the next game, so that it spoils only its own.
    fn read_comment(&mut self, game: &mut GameText) -> Result<(), ReadError> {
        let (line, start) = (self.lines.number(), game.text.len());
        while self.has_text(game)? {
            let rest = &self.line[self.at..];
            if let Some(end) = token::comment_end(rest) {
                self.consume(end + 1, game);
                if game.text.len() - start > MAX_TEXT_BYTES {
                    game.spoil(line, too_long("comment", MAX_TEXT_BYTES));
                } else {
                    game.push(token::comment(&game.text[start..game.text.len() - 1]), line);
                }
                return Ok(());
            }
            if self.at == 0 && game.has_movetext && is_event_tag(text::trim(rest)) {
                break;
            }
            self.consume(rest.len(), game);
        }
        game.spoil(line, "a comment is not closed".to_owned());
        Ok(())
    }
}

impl<R: Read> Iterator for Games<R> {
    type Item = Result<GameText, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_game().transpose()
    }
}

fn is_event_tag(line: &str) -> bool {
    matches!(token::read_tag(line), Some((Token::Tag(name, _), length)) if name == "Event" && length == line.len())
}

fn too_long(what: &str, limit: usize) -> String {
    format!("a {what} is longer than {limit} bytes")
}

/// The item that `text` starts with, and its length.
fn read_item(text: &str, starts_line: bool) -> (Item, usize) {
    let one = |token, length| (Item::Tokens(vec![token]), length);
    let is_gap = |letter| text::is_padding(letter) || letter == ',';
    let first = text.chars().next().expect("the text is not empty");
    match first {
        '%' if starts_line => one(Token::Escape(text.trim_end().to_owned()), text.len()),
        ';' => one(token::comment(&text[1..]), text.len()),
        '{' => (Item::CommentStart, 1),
        '(' => one(Token::Open, 1),
        ')' => one(Token::Close, 1),
        '*' => one(Token::Result("*"), 1),
        '[' => match token::read_tag(text) {
            Some((_, length)) if length > MAX_TEXT_BYTES => {
                (Item::Fault(too_long("tag", MAX_TEXT_BYTES)), length)
            }
            Some((tag, length)) => one(tag, length),
            None => {
                (Item::Fault("a tag is not of the form [Name \"value\"]".to_owned()), text.len())
            }
        },
        _ if is_gap(first) => {
            (Item::Tokens(Vec::new()), text.len() - text.trim_start_matches(is_gap).len())
        }
        _ => {
            let rest = &text[first.len_utf8()..];
            let end = rest.find(|letter| is_gap(letter) || "{()[;*$".contains(letter));
            let length = first.len_utf8() + end.unwrap_or(rest.len());
            if length > MAX_WORD_BYTES {
                (Item::Fault(too_long("word", MAX_WORD_BYTES)), length)
            } else {
                (Item::Tokens(token::read_word(&text[..length])), length)
            }
        }
    }
}
