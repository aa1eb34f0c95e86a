//! Plays a game's tokens out into a tree of legal moves. From the first place in a line of play
//! that cannot be read, the rest of that line is kept as a comment.

use super::damage::{Cause, Contradiction, Damage, MAX_PLIES, MAX_TEXT_BYTES};
use super::game::{Game, Movetext, Note, Turn};
use super::lexer::{Gap, Lexeme};
use super::splitter::GameText;
use super::token::{self, Token};
use super::{header, result};
use crate::board::notation::{MoveError, PieceLetters, looks_like_move};
use crate::board::{Color, Position};

/// How a comment starts that holds what could not be read.
pub const UNREAD: &str = "Not read:";

/// A game, as far as it could be read.
pub struct Reading {
    pub game: Game,
    pub damage: Vec<Damage>,
    pub contradiction: Option<Contradiction>,
}

impl GameText {
    /// Fails if the game is past a limit, or damaged before its first move is made.
    pub fn parse(&self, letters: &PieceLetters) -> Result<Reading, Damage> {
        let mut game = header::read(&self.lexemes)?;
        let is_played = |lexeme: &Lexeme| !is_text(&lexeme.token);
        let last = self.lexemes.iter().rposition(is_played).unwrap_or(0);
        let (moves, marker, epilogue) = match &self.lexemes[last].token {
            Token::Result(marker) => {
                (&self.lexemes[..last], Some(marker.as_str()), &self.lexemes[last + 1..])
            }
            _ => (&self.lexemes[..], None, &[][..]),
        };
        let mut parser = MoveParser { letters, damage: Vec::new(), marker };
        game.main = parser.read_line(moves, game.start.clone(), true)?;
        if let Some(damage) = parser.damage.last().filter(|_| game.main.turns.is_empty()) {
            return Err(damage.clone());
        }
        for lexeme in epilogue {
            add_text(game.main.last_notes(), lexeme, None);
        }
        let contradiction = header::complete(&mut game, parser.marker);
        Ok(Reading { game, damage: parser.damage, contradiction })
    }
}

fn is_text(token: &Token) -> bool {
    matches!(token, Token::Comment(_) | Token::Prose | Token::Escape)
}

/// Adds a comment or prose. Prose that follows prose goes on in the same comment.
fn add_text(notes: &mut Vec<Note>, lexeme: &Lexeme, previous: Option<&Lexeme>) {
    let text = match &lexeme.token {
        Token::Comment(text) => text.clone(),
        Token::Escape => return,
        _ => token::tidy(lexeme.text(), 0),
    };
    let goes_on =
        [previous, Some(lexeme)].map(|it| it.map(|it| &it.token)) == [Some(&Token::Prose); 2];
    match notes.last_mut() {
        _ if text.is_empty() => {}
        Some(Note::Comment(earlier))
            if goes_on && earlier.len() + text.len() < MAX_TEXT_BYTES / 2 =>
        {
            earlier.extend([if lexeme.gap == Gap::BlankLine { "\n\n" } else { "\n" }, &text]);
        }
        _ => notes.push(Note::Comment(text)),
    }
}

/// `lexemes` as a comment, in which the braces of their own comments are parentheses.
fn as_comment(heading: &str, lexemes: &[Lexeme]) -> Result<Note, Damage> {
    let kept = lexemes.iter().filter(|lexeme| lexeme.token != Token::Escape);
    let source: String = kept.map(|lexeme| lexeme.source.as_str()).collect();
    let text = format!("{heading} {}", token::tidy(&source, usize::MAX));
    match token::comment(&text.replace('{', "(").replace('}', ")"), 0) {
        Token::Comment(text) => Ok(Note::Comment(text)),
        _ => {
            Err(Cause::TooLong { what: "damaged part", limit: MAX_TEXT_BYTES }.at(lexemes[0].line))
        }
    }
}

/// The length of the variation that `lexemes` start with, both parentheses included.
fn variation_length(lexemes: &[Lexeme]) -> Option<usize> {
    let mut depth = 0;
    let close = lexemes.iter().position(|lexeme| {
        depth += i32::from(lexeme.token == Token::Open) - i32::from(lexeme.token == Token::Close);
        depth == 0
    });
    close.map(|close| close + 1)
}

/// Whether parentheses hold no play, but a remark such as `(see the diagram)` or `(=)`.
fn is_remark(inner: &[Lexeme]) -> bool {
    !inner.iter().any(|lexeme| match lexeme.token {
        Token::Number { dots, .. } => dots > 0,
        Token::Word => looks_like_move(lexeme.text()),
        ref token => *token == Token::NullMove,
    })
}

/// Whether the next move's number shows that no move hides in the prose before it.
fn resumes_in_step(rest: &[Lexeme], position: &Position) -> bool {
    match rest.iter().map(|lexeme| &lexeme.token).find(|token| !is_text(token)) {
        Some(&Token::Number { value, dots }) => {
            value == position.move_number()
                && (dots > 1) == (position.side_to_move() == Color::Black)
        }
        Some(token) => !matches!(token, Token::Word | Token::NullMove),
        None => true,
    }
}

struct MoveParser<'a> {
    letters: &'a PieceLetters,
    damage: Vec<Damage>,
    /// The result after the moves.
    marker: Option<&'a str>,
}

impl MoveParser<'_> {
    fn read_line(
        &mut self,
        lexemes: &[Lexeme],
        mut position: Position,
        is_main: bool,
    ) -> Result<Movetext, Damage> {
        let (mut line, mut before_last) = (Movetext::default(), None);
        let last_played = lexemes.iter().rposition(|lexeme| !is_text(&lexeme.token));
        let (mut at, mut has_numbers) = (0, false);
        while let Some((lexeme, rest)) = lexemes[at..].split_first() {
            let previous = at.checked_sub(1).map(|previous| &lexemes[previous]);
            let number = previous.filter(|it| matches!(it.token, Token::Number { .. }));
            has_numbers |= number.is_some();
            let mut length = 1;
            let outcome = match &lexeme.token {
                Token::Word | Token::NullMove if line.turns.len() == MAX_PLIES => {
                    return Err(Cause::TooManyPlies.at(lexeme.line));
                }
                Token::Word | Token::NullMove => {
                    let turn = self.read_turn(&position, lexeme, number);
                    // A last `0-0` is a double forfeit if it lacks White's number, or is no move.
                    let lacks_number = has_numbers && position.side_to_move() == Color::White;
                    if is_main
                        && Some(at) == last_played
                        && (self.marker, number.is_some()) == (None, false)
                        && (lacks_number || turn.is_err())
                        && result::read(lexeme.text()).is_some_and(|result| result == "0-0")
                    {
                        self.marker = Some("0-0");
                        Ok(())
                    } else {
                        turn.map(|mut turn| {
                            // Other programs accept a NAG only after a move.
                            if line.turns.is_empty() {
                                let is_nag = |note: &mut Note| matches!(note, Note::Nag(_));
                                turn.notes.extend(line.preface.extract_if(.., is_nag));
                            }
                            let next = turn.played_in(&position);
                            before_last = Some(std::mem::replace(&mut position, next));
                            line.turns.push(turn);
                        })
                    }
                }
                Token::Open => match variation_length(&lexemes[at..]) {
                    Some(whole) => {
                        length = whole;
                        let notes = self.read_variation(&lexemes[at..at + whole], &before_last)?;
                        line.last_notes().extend(notes);
                        Ok(())
                    }
                    None => Err(Cause::OpenVariation),
                },
                Token::Close => Err(Cause::StrayClose),
                Token::OpenComment => Err(Cause::OpenComment),
                Token::Prose
                    if !line.turns.is_empty()
                        && previous.is_none_or(|previous| previous.token != Token::Prose)
                        && !resumes_in_step(rest, &position) =>
                {
                    let text = format!("{}{}", position.move_label(), lexeme.text());
                    Err(Cause::Move { text, reason: MoveError::Unreadable })
                }
                _ => {
                    self.add_note(line.last_notes(), lexeme, previous, rest.first());
                    Ok(())
                }
            };
            if let Err(cause) = outcome {
                let unread = &lexemes[at - usize::from(number.is_some())..];
                line.last_notes().push(as_comment(UNREAD, unread)?);
                self.damage.push(cause.at(lexeme.line));
                break;
            }
            at += length;
        }
        Ok(line)
    }

    /// Deals with a token that leaves the play as it is.
    fn add_note(
        &mut self,
        notes: &mut Vec<Note>,
        lexeme: &Lexeme,
        previous: Option<&Lexeme>,
        next: Option<&Lexeme>,
    ) {
        let numbers_a_move =
            next.is_some_and(|it| matches!(it.token, Token::Word | Token::NullMove));
        match lexeme.token {
            Token::Nag(nag) => notes.push(Note::Nag(nag)),
            Token::BadTag(_) => {
                self.damage.push(Cause::BadTag.at(lexeme.line));
                add_text(notes, lexeme, previous);
            }
            Token::Number { dots: 0, .. } if !numbers_a_move => add_text(notes, lexeme, previous),
            Token::Comment(_) | Token::Prose | Token::Result(_) => {
                add_text(notes, lexeme, previous)
            }
            _ => {}
        }
    }

    /// The notes for `whole`, which is in parentheses and replaces a move made in `start`.
    fn read_variation(
        &mut self,
        whole: &[Lexeme],
        start: &Option<Position>,
    ) -> Result<Vec<Note>, Damage> {
        let inner = &whole[1..whole.len() - 1];
        if inner.iter().all(|lexeme| is_text(&lexeme.token)) {
            let mut notes = Vec::new();
            inner.iter().for_each(|lexeme| add_text(&mut notes, lexeme, None));
            return Ok(notes);
        }
        match start {
            _ if is_remark(inner) => Ok(vec![as_comment("", whole)?]),
            Some(start) => {
                let line = self.read_line(inner, start.clone(), false)?;
                // Other programs refuse a variation without moves.
                Ok(if line.turns.is_empty() {
                    vec![as_comment(UNREAD, whole)?]
                } else {
                    vec![Note::Variation(line)]
                })
            }
            None => {
                self.damage.push(Cause::VariationWithoutMove.at(whole[0].line));
                Ok(vec![as_comment(UNREAD, whole)?])
            }
        }
    }

    fn read_turn(
        &self,
        position: &Position,
        lexeme: &Lexeme,
        number: Option<&Lexeme>,
    ) -> Result<Turn, Cause> {
        let (mover, word) = (position.side_to_move(), lexeme.text());
        if let Some(number) = number.filter(|number| is_other_sides(&number.token, position)) {
            return Err(Cause::WrongSide { text: format!("{}{word}", number.text()), mover });
        }
        let mv = match lexeme.token {
            Token::NullMove if position.in_check() => {
                return Err(Cause::NullMoveInCheck(position.move_label()));
            }
            Token::NullMove => None,
            _ => Some(position.parse_move_in(word, self.letters).map_err(|reason| {
                Cause::Move { text: format!("{}{word}", position.move_label()), reason }
            })?),
        };
        Ok(Turn { mv, notes: Vec::new() })
    }
}

/// After a missing move, the next one may happen to be legal for the wrong side.
fn is_other_sides(number: &Token, position: &Position) -> bool {
    let &Token::Number { value, dots } = number else { return false };
    match position.side_to_move() {
        Color::White => dots > 1,
        Color::Black => dots == 1 && value.checked_sub(1) == Some(position.move_number()),
    }
}
