//! Cuts a stream into games, holding one game at a time.
//!
//! A game ends where the next one's tags or moves begin. A blank line does not end a game, since
//! people put them anywhere. But blank lines do decide which game the text between two games
//! belongs to.

use std::io::Read;

use super::damage::{DamageKind, MAX_GAME_BYTES, MAX_NESTING, MAX_TOKENS, ReadError};
use super::lexer::{Gap, Lexeme, Lexer, Section};
use super::token::{self, Token};
use super::{header, result};
use crate::formats::text;

/// A game has each of these tags once, so a second one belongs to the next game.
const UNIQUE_TAGS: [&str; 8] =
    ["Event", "White", "Black", "Site", "Date", "Round", "Result", "FEN"];
/// A repeat of one of the first so many `UNIQUE_TAGS` starts a game even in the middle of a block
/// of tags.
const DECISIVE_TAGS: usize = 3;

/// One game's text and tokens, before its moves are parsed.
pub struct GameText {
    /// Its place in the file, from 1.
    pub number: u64,
    /// The text as it stood in the file.
    pub text: String,
    pub(super) lexemes: Vec<Lexeme>,
}

impl GameText {
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.lexemes.iter().find_map(|lexeme| match &lexeme.token {
            Token::Tag(tag) if tag.name == name => Some(tag.value.as_str()),
            _ => None,
        })
    }

    /// The numbers of the lines that held bytes which are no text in the file's encoding.
    pub fn lines_with_bad_bytes(&self) -> Vec<u64> {
        let is_bad = |text: &str| text.contains(char::REPLACEMENT_CHARACTER);
        let mut numbers = Vec::new();
        if !is_bad(&self.text) {
            return numbers;
        }
        for lexeme in self.lexemes.iter().filter(|lexeme| is_bad(&lexeme.source)) {
            let text = text::printable(lexeme.text());
            let lines = (lexeme.line..).zip(text.lines());
            numbers.extend(lines.filter(|(_, line)| is_bad(line)).map(|(number, _)| number));
        }
        numbers.dedup();
        numbers
    }

    /// The game's text for copying to the output, followed by one empty line in its own style of
    /// line ending. A game without tags gets some, or a later reading could take it for part of its
    /// neighbour.
    pub fn text_to_copy(&self) -> String {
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
struct PendingGame {
    lexemes: Vec<Lexeme>,
    bytes: usize,
    section: Section,
    /// How many variations are open.
    depth: usize,
    /// The number of half-moves in the main line.
    main_moves: usize,
    /// The index in `lexemes` of each of the `UNIQUE_TAGS`.
    tags: [Option<usize>; UNIQUE_TAGS.len()],
    /// The index in `lexemes` at which the latest block of tags begins.
    block_start: usize,
}

/// The token's index in `UNIQUE_TAGS`, if it is one of them.
fn unique_tag(token: &Token) -> Option<usize> {
    let Token::Tag(tag) = token else { return None };
    UNIQUE_TAGS.iter().position(|name| *name == tag.name)
}

/// Whether an unclosed comment holds a result, which suggests that a whole game is inside it.
fn contains_result(comment: &Lexeme) -> bool {
    let mut words = comment.text().split_whitespace().flat_map(token::tokens);
    words.any(|(token, _)| matches!(token, Token::Result(_)))
}

impl PendingGame {
    fn push(&mut self, mut lexeme: Lexeme) {
        let index = self.lexemes.len();
        match lexeme.token {
            Token::Tag(_) | Token::BadTag(_) => {
                if self.opens_block(&lexeme) {
                    self.block_start = index;
                }
                self.section = Section::Tags;
                if let Some(unique) = unique_tag(&lexeme.token) {
                    self.tags[unique].get_or_insert(index);
                }
            }
            Token::Comment(_) | Token::Prose | Token::Escape => {}
            Token::OpenComment if self.is_between_games() && !contains_result(&lexeme) => {
                lexeme.token = Token::Prose;
            }
            Token::OverLimit(_) if self.section != Section::Introduction => {}
            Token::Result(_) if self.depth == 0 => self.section = Section::AfterResult,
            _ => self.section = Section::Moves,
        }
        match lexeme.token {
            Token::OpenParen => self.depth += 1,
            Token::CloseParen => self.depth = self.depth.saturating_sub(1),
            Token::Word | Token::NullMove if self.depth == 0 => self.main_moves += 1,
            _ => {}
        }
        if self.depth > MAX_NESTING {
            lexeme.token = Token::OverLimit(DamageKind::TooDeep);
        }
        self.bytes += lexeme.source.len();
        match self.lexemes.last_mut() {
            Some(last) if index >= MAX_TOKENS => {
                last.token = Token::OverLimit(DamageKind::TooManyTokens);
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

    /// If `next` shows that another game has begun, returns the index of that game's first tag or
    /// move.
    fn next_game_start(&self, next: &Lexeme) -> Option<usize> {
        let has_begun = match (&next.token, self.section) {
            (_, Section::Introduction) => false,
            (Token::Tag(_) | Token::BadTag(_), Section::Tags) => {
                return self.next_header_start(next);
            }
            (Token::Tag(_) | Token::BadTag(_), _) => true,
            (Token::OpenComment | Token::OverLimit(_), _) => false,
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

    /// Like `next_game_start`, while there are only tags so far. A repeated tag then shows a new
    /// game.
    fn next_header_start(&self, tag: &Lexeme) -> Option<usize> {
        let unique = unique_tag(&tag.token)?;
        let end = self.lexemes.len();
        let earlier = self.tags[unique]?;
        if self.opens_block(tag) {
            Some(end)
        } else if earlier < self.block_start {
            Some(self.block_start)
        } else {
            let is_duplicate = self.lexemes.last().is_some_and(|last| last.token == tag.token);
            (unique < DECISIVE_TAGS && !is_duplicate).then_some(end)
        }
    }

    /// Returns the index of the last token before `end` that is not text. If that is an ambiguous
    /// result such as `0-0`, and it repeats the `Result` tag, it is marked as the result.
    fn mark_final_result(&mut self, end: usize) -> Option<usize> {
        let last = self.lexemes[..end].iter().rposition(|lexeme| !lexeme.token.is_text())?;
        let earlier = &self.lexemes[..last];
        let lexeme = &self.lexemes[last];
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

    /// Finds the index at which to cut between two games. The next game's first tag or move is at
    /// `first`, and the text before that is divided at its widest gap.
    fn find_cut(&mut self, first: usize, first_gap: Gap) -> usize {
        let Some(last) = self.mark_final_result(first) else { return first };
        let gap = |index: usize| self.lexemes.get(index).map_or(first_gap, |lexeme| lexeme.gap);
        let indices = last + 1..=first;
        let widest = indices.clone().map(gap).max().unwrap_or(first_gap);
        let mut candidates = indices.filter(|&index| gap(index) == widest);
        let start = match self.lexemes[last].token {
            Token::Result(_) if widest > Gap::Space => candidates.next(),
            // Without a result, a comment on its own may still belong to the game before it.
            _ => {
                let title = (last + 1..first).find(|&at| self.lexemes[at].token == Token::Prose);
                title.into_iter().chain(candidates.next_back()).min()
            }
        };
        start.unwrap_or(first)
    }
}

/// Iterates over the games of a stream. A stream without any game gives an error.
pub struct GameReader<R> {
    /// `None` once the reading has ended.
    lexer: Option<Lexer<R>>,
    pending: PendingGame,
    count: u64,
}

impl<R: Read> GameReader<R> {
    pub fn new(input: R) -> Self {
        Self { lexer: Some(Lexer::new(input)), pending: PendingGame::default(), count: 0 }
    }

    fn read_game(&mut self, mut lexer: Lexer<R>) -> Result<Vec<Lexeme>, ReadError> {
        while let Some(lexeme) = lexer.next(self.pending.section)? {
            if let Some(first) = self.pending.next_game_start(&lexeme) {
                let start = self.pending.find_cut(first, lexeme.gap);
                let mut game = std::mem::take(&mut self.pending).lexemes;
                for introduction in game.drain(start..) {
                    self.pending.push(introduction);
                }
                self.pending.push(lexeme);
                self.lexer = Some(lexer);
                return Ok(game);
            }
            self.pending.push(lexeme);
            if self.pending.bytes > MAX_GAME_BYTES {
                return Err(ReadError::GameTooLong(self.pending.lexemes[0].line));
            }
        }
        let mut pending = std::mem::take(&mut self.pending);
        pending.mark_final_result(pending.lexemes.len());
        match pending.section {
            Section::Introduction if pending.lexemes.is_empty() => Err(ReadError::Empty),
            Section::Introduction => Err(ReadError::NoGame),
            _ => Ok(pending.lexemes),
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
