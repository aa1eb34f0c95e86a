//! Plays a game's tokens out into a tree of legal moves. From the first place in a line of play
//! that cannot be read, the rest of that line is kept as a comment.

use super::damage::{Damage, DamageKind, MAX_PLIES, ResultMismatch};
use super::game::{Game, Movetext, Note, Turn};
use super::lexer::Lexeme;
use super::recovery::{UNREAD, add_text, as_comment};
use super::splitter::GameText;
use super::token::Token;
use super::{header, result};
use crate::board::notation::{MoveError, PieceLetters, looks_like_move};
use crate::board::{Color, Position};

/// A game, as far as it could be read.
pub struct ParsedGame {
    pub game: Game,
    pub damage: Vec<Damage>,
    pub result_mismatch: Option<ResultMismatch>,
}

impl GameText {
    /// Fails if the game is past a limit, or damaged before its first move is made.
    pub fn parse(&self, letters: &PieceLetters) -> Result<ParsedGame, Damage> {
        let mut game = header::read(&self.lexemes)?;
        let is_played = |lexeme: &Lexeme| !lexeme.token.is_text();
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
        let result_mismatch = header::complete(&mut game, parser.marker);
        Ok(ParsedGame { game, damage: parser.damage, result_mismatch })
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

/// A line of play, as far as it has been read.
struct Play {
    line: Movetext,
    position: Position,
    /// Where a variation would start.
    before_last: Option<Position>,
    /// It is not yet known whether text after the last move hides another.
    doubts_prose: bool,
}

impl Play {
    fn new(position: Position) -> Self {
        Self { line: Movetext::default(), position, before_last: None, doubts_prose: false }
    }

    fn push(&mut self, mut turn: Turn) {
        // Other programs accept a NAG only after a move.
        if self.line.turns.is_empty() {
            turn.notes.extend(self.line.preface.extract_if(.., |it| matches!(it, Note::Nag(_))));
        }
        let next = turn.played_in(&self.position);
        self.before_last = Some(std::mem::replace(&mut self.position, next));
        self.line.turns.push(turn);
        self.doubts_prose = true;
    }

    /// Prose between two moves is harmless if the number of the second shows that none is missing.
    fn admits_prose(&mut self, rest: &[Lexeme]) -> bool {
        if !std::mem::take(&mut self.doubts_prose) {
            return true;
        }
        match rest.iter().map(|lexeme| &lexeme.token).find(|token| !token.is_text()) {
            Some(&Token::Number { value, dots }) => {
                let is_blacks = self.position.side_to_move() == Color::Black;
                value == self.position.move_number() && (dots > 1) == is_blacks
            }
            next => !matches!(next, Some(Token::Word | Token::NullMove)),
        }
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
        start: Position,
        is_main: bool,
    ) -> Result<Movetext, Damage> {
        let mut play = Play::new(start);
        let last_played = lexemes.iter().rposition(|lexeme| !lexeme.token.is_text());
        let (mut at, mut has_numbers) = (0, false);
        while let Some((lexeme, rest)) = lexemes[at..].split_first() {
            let previous = lexemes[..at].last();
            let number = previous.filter(|it| matches!(it.token, Token::Number { .. }));
            has_numbers |= number.is_some();
            let step = match &lexeme.token {
                Token::Word | Token::NullMove if play.line.turns.len() == MAX_PLIES => {
                    return Err(DamageKind::TooManyPlies.at(lexeme.line));
                }
                Token::Word | Token::NullMove => {
                    let turn = self.read_turn(&play.position, lexeme, number);
                    // A last `0-0` is a double forfeit if it lacks White's number, or is no move.
                    let is_whites = play.position.side_to_move() == Color::White;
                    let is_doubtful =
                        number.is_none() && (turn.is_err() || has_numbers && is_whites);
                    let is_last = is_main && Some(at) == last_played && self.marker.is_none();
                    if is_last && is_doubtful && result::is_double_forfeit(lexeme.text()) {
                        self.marker = Some(result::DOUBLE_FORFEIT);
                        Ok(1)
                    } else {
                        turn.map(|turn| play.push(turn)).map(|()| 1)
                    }
                }
                Token::Open => match variation_length(&lexemes[at..]) {
                    Some(length) => {
                        let notes =
                            self.read_variation(&lexemes[at..at + length], &play.before_last)?;
                        play.line.last_notes().extend(notes);
                        Ok(length)
                    }
                    None => Err(DamageKind::OpenVariation),
                },
                Token::Close => Err(DamageKind::StrayClose),
                Token::OpenComment => Err(DamageKind::OpenComment),
                Token::Prose if !play.admits_prose(rest) => {
                    let text = format!("{}{}", play.position.move_label(), lexeme.text());
                    Err(DamageKind::Move { text, reason: MoveError::Unreadable })
                }
                _ => {
                    self.add_note(play.line.last_notes(), lexeme, previous, rest.first());
                    Ok(1)
                }
            };
            match step {
                Ok(length) => at += length,
                Err(cause) => {
                    let unread = &lexemes[at - usize::from(number.is_some())..];
                    play.line.last_notes().push(as_comment(UNREAD, unread)?);
                    self.damage.push(cause.at(lexeme.line));
                    break;
                }
            }
        }
        Ok(play.line)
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
                self.damage.push(DamageKind::BadTag.at(lexeme.line));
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
        if inner.iter().all(|lexeme| lexeme.token.is_text()) {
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
                self.damage.push(DamageKind::VariationWithoutMove.at(whole[0].line));
                Ok(vec![as_comment(UNREAD, whole)?])
            }
        }
    }

    fn read_turn(
        &self,
        position: &Position,
        lexeme: &Lexeme,
        number: Option<&Lexeme>,
    ) -> Result<Turn, DamageKind> {
        let (mover, word) = (position.side_to_move(), lexeme.text());
        if let Some(number) = number.filter(|number| is_other_sides(&number.token, position)) {
            return Err(DamageKind::WrongSide { text: format!("{}{word}", number.text()), mover });
        }
        let mv = match lexeme.token {
            Token::NullMove if position.in_check() => {
                return Err(DamageKind::NullMoveInCheck(position.move_label()));
            }
            Token::NullMove => None,
            _ => Some(position.parse_move_in(word, self.letters).map_err(|reason| {
                DamageKind::Move { text: format!("{}{word}", position.move_label()), reason }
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
