//! Cuts a stream into games, holding one game at a time.
//!
//! A game ends where the next one's tags or moves begin. Blank lines end nothing, since people
//! put them anywhere, but they tell whose the text between two games is.

use std::io::Read;

use super::damage::{DamageKind, MAX_GAME_BYTES, MAX_NESTING, MAX_TOKENS, ReadError};
use super::lexer::{Gap, Lexeme, Lexer, Section};
use super::token::{self, Token};
use super::{header, result};
use crate::formats::text;

/// A game has each of these once, so a second one belongs to the next game. The first three say
/// so even without a blank line before them.
const UNIQUE_TAGS: [&str; 8] =
    ["Event", "White", "Black", "Site", "Date", "Round", "Result", "FEN"];
const TELLING_TAGS: usize = 3;

/// One game, not yet played out.
pub struct GameText {
    /// Its place in the file, from 1.
    pub number: u64,
    /// As it stood in the file.
    pub text: String,
    pub(super) lexemes: Vec<Lexeme>,
}

impl GameText {
    pub(super) fn tag(&self, name: &str) -> Option<&str> {
        self.lexemes.iter().find_map(|lexeme| match &lexeme.token {
            Token::Tag(tag) if tag.name == name => Some(tag.value.as_str()),
            _ => None,
        })
    }

    /// The numbers of the lines that held bytes which are no text in the file's encoding.
    pub fn lines_with_bad_bytes(&self) -> Vec<u64> {
        let is_bad = |text: &str| text.contains(char::REPLACEMENT_CHARACTER);
        let mut numbers = Vec::new();
        for lexeme in self.lexemes.iter().filter(|lexeme| is_bad(&lexeme.source)) {
            let text = text::printable(lexeme.text());
            let lines = (lexeme.line..).zip(text.lines());
            numbers.extend(lines.filter(|(_, line)| is_bad(line)).map(|(number, _)| number));
        }
        numbers.dedup();
        numbers
    }

    /// The game as it was, followed by one empty line in its own kind of line ending. If it has no
    /// tags it gets some, since a later reading could otherwise take it for its neighbour's text.
    pub fn copied(&self) -> String {
        let ending = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        let mut copy = self.text.clone();
        if !self.lexemes.iter().any(|it| matches!(it.token, Token::Tag(_) | Token::BadTag(_))) {
            let introduction = self.lexemes.iter().take_while(|lexeme| lexeme.token.is_text());
            let (before, moves) = self.text.split_at(introduction.map(|it| it.source.len()).sum());
            copy = format!("{before}{ending}");
            for (name, unknown) in header::ROSTER {
                copy += &format!("[{name} \"{unknown}\"]{ending}");
            }
            copy += &format!("{ending}{}", text::trim(moves));
        }
        [text::trim(&text::printable(&copy)), ending, ending].concat()
    }
}

/// The game that is being read.
#[derive(Default)]
struct Draft {
    lexemes: Vec<Lexeme>,
    bytes: usize,
    section: Section,
    depth: usize,
    main_moves: usize,
    /// Where each of `UNIQUE_TAGS` stands.
    tags: [Option<usize>; UNIQUE_TAGS.len()],
    /// Where the latest run of tags begins.
    block: usize,
}

fn unique_tag(token: &Token) -> Option<usize> {
    let Token::Tag(tag) = token else { return None };
    UNIQUE_TAGS.iter().position(|name| *name == tag.name)
}

/// A comment that is never closed may have taken in a whole game.
fn swallows_result(comment: &Lexeme) -> bool {
    let mut words = comment.text().split_whitespace().flat_map(token::tokens);
    words.any(|(token, _)| matches!(token, Token::Result(_)))
}

impl Draft {
    fn push(&mut self, mut lexeme: Lexeme) {
        let index = self.lexemes.len();
        match lexeme.token {
            Token::Tag(_) | Token::BadTag(_) => {
                self.block = if self.opens_block(&lexeme) { index } else { self.block };
                self.section = Section::Tags;
                if let Some(unique) = unique_tag(&lexeme.token) {
                    self.tags[unique].get_or_insert(index);
                }
            }
            Token::Comment(_) | Token::Prose | Token::Escape => {}
            Token::OpenComment if self.is_between_games() && !swallows_result(&lexeme) => {
                lexeme.token = Token::Prose;
            }
            Token::Excess(_) if self.section != Section::Introduction => {}
            Token::Result(_) if self.depth == 0 => self.section = Section::AfterResult,
            _ => self.section = Section::Moves,
        }
        match lexeme.token {
            Token::Open => self.depth += 1,
            Token::Close => self.depth = self.depth.saturating_sub(1),
            Token::Word | Token::NullMove if self.depth == 0 => self.main_moves += 1,
            _ => {}
        }
        if self.depth > MAX_NESTING {
            lexeme.token = Token::Excess(DamageKind::TooDeep);
        }
        self.bytes += lexeme.source.len();
        match self.lexemes.last_mut() {
            Some(last) if index >= MAX_TOKENS => {
                last.token = Token::Excess(DamageKind::TooManyTokens);
                last.source += &lexeme.source;
            }
            _ => self.lexemes.push(lexeme),
        }
    }

    fn is_between_games(&self) -> bool {
        matches!(self.section, Section::Introduction | Section::AfterResult)
    }

    fn opens_block(&self, tag: &Lexeme) -> bool {
        tag.gap == Gap::BlankLine || self.lexemes.last().is_none_or(|last| last.token.is_text())
    }

    /// If `next` shows that another game has begun, the place of that game's first tag or move.
    fn next_game(&self, next: &Lexeme) -> Option<usize> {
        let has_begun = match (&next.token, self.section) {
            (_, Section::Introduction) => false,
            (Token::Tag(_) | Token::BadTag(_), Section::Tags) => return self.next_header(next),
            (Token::Tag(_) | Token::BadTag(_), _) => true,
            (Token::OpenComment | Token::Excess(_), _) => false,
            (token, Section::AfterResult) => !token.is_text(),
            (Token::Number { value: 1, dots: 1 }, Section::Moves) => {
                let last = self.lexemes.last().map(|last| &last.token);
                // Some people write `1.` before Black's first move too.
                let is_past_first_move = self.main_moves > usize::from(next.gap < Gap::BlankLine);
                (self.depth == 0 && is_past_first_move)
                    || last == Some(&Token::OpenComment)
                    || (next.gap > Gap::Space && matches!(last, Some(Token::Result(_))))
            }
            _ => false,
        };
        has_begun.then_some(self.lexemes.len())
    }

    /// After a game that has only tags, the next one shows by repeating one of them.
    fn next_header(&self, tag: &Lexeme) -> Option<usize> {
        let (unique, end) = (unique_tag(&tag.token)?, self.lexemes.len());
        let earlier = self.tags[unique]?;
        if self.opens_block(tag) {
            Some(end)
        } else if earlier < self.block {
            Some(self.block)
        } else {
            let is_stutter = self.lexemes.last().is_some_and(|last| last.token == tag.token);
            (unique < TELLING_TAGS && !is_stutter).then_some(end)
        }
    }

    /// The place of the game's last token before `end`. It is a result if it repeats the tag,
    /// even if it could be something else, as `0-0` could.
    fn settle_last(&mut self, end: usize) -> Option<usize> {
        let last = self.lexemes[..end].iter().rposition(|lexeme| !lexeme.token.is_text())?;
        let (earlier, lexeme) = (&self.lexemes[..last], &self.lexemes[last]);
        let tagged = earlier.iter().find_map(|lexeme| match &lexeme.token {
            Token::Tag(tag) if tag.name == "Result" => result::read(&tag.value),
            _ => None,
        });
        let previous = earlier.iter().rev().map(|it| &it.token).find(|token| !token.is_text());
        let is_alone = matches!(previous, Some(Token::Tag(_)));
        let is_numbered = matches!(previous, Some(Token::Number { .. }));
        if let Some(result) = result::read(lexeme.text())
            && matches!(lexeme.token, Token::Word | Token::Nag(_) | Token::NullMove)
            && !is_numbered
            && (tagged.as_ref() == Some(&result) || (is_alone && lexeme.token != Token::Word))
        {
            self.lexemes[last].token = Token::Result(result);
        }
        Some(last)
    }

    /// Where the introduction starts to the game whose first tag or move is at `first`.
    fn introduction(&mut self, first: usize, first_gap: Gap) -> usize {
        let Some(last) = self.settle_last(first) else { return first };
        let gap = |index: usize| self.lexemes.get(index).map_or(first_gap, |lexeme| lexeme.gap);
        let places = last + 1..=first;
        let widest = places.clone().map(gap).max().unwrap_or(first_gap);
        let mut candidates = places.filter(|&index| gap(index) == widest);
        let start = match self.lexemes[last].token {
            Token::Result(_) if widest > Gap::Space => candidates.next(),
            // Without a result, a comment on its own may be the last word on the game.
            _ => {
                let title = (last + 1..first).find(|&at| self.lexemes[at].token == Token::Prose);
                title.into_iter().chain(candidates.next_back()).min()
            }
        };
        start.unwrap_or(first)
    }
}

/// The games of a stream. One without any is an error.
pub struct GameReader<R> {
    /// `None` once the reading has ended.
    lexer: Option<Lexer<R>>,
    draft: Draft,
    count: u64,
}

impl<R: Read> GameReader<R> {
    pub fn new(input: R) -> Self {
        Self { lexer: Some(Lexer::new(input)), draft: Draft::default(), count: 0 }
    }

    fn read_game(&mut self, mut lexer: Lexer<R>) -> Result<Vec<Lexeme>, ReadError> {
        while let Some(lexeme) = lexer.next(self.draft.section)? {
            if let Some(first) = self.draft.next_game(&lexeme) {
                let start = self.draft.introduction(first, lexeme.gap);
                let mut game = std::mem::take(&mut self.draft).lexemes;
                game.drain(start..).chain([lexeme]).for_each(|lexeme| self.draft.push(lexeme));
                self.lexer = Some(lexer);
                return Ok(game);
            }
            self.draft.push(lexeme);
            if self.draft.bytes > MAX_GAME_BYTES {
                return Err(ReadError::GameTooLong(self.draft.lexemes[0].line));
            }
        }
        let mut draft = std::mem::take(&mut self.draft);
        draft.settle_last(draft.lexemes.len());
        match draft.section {
            Section::Introduction if draft.lexemes.is_empty() => Err(ReadError::Empty),
            Section::Introduction => Err(ReadError::NoGame),
            _ => Ok(draft.lexemes),
        }
    }
}

impl<R: Read> Iterator for GameReader<R> {
    type Item = Result<GameText, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let lexer = self.lexer.take()?;
        self.count += 1;
        Some(self.read_game(lexer).map(|lexemes| GameText {
            number: self.count,
            text: lexemes.iter().map(|lexeme| lexeme.source.as_str()).collect(),
            lexemes,
        }))
    }
}
