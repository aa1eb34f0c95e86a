//! Parses a game's tokens into a tree of legal moves. If something in the main line or a variation
//! cannot be read, the rest of that line is kept as a comment.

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
        let is_not_text = |lexeme: &Lexeme| !lexeme.token.is_text();
        let last = self.lexemes.iter().rposition(is_not_text).unwrap_or(0);
        let (moves, marker, trailing_text) = match &self.lexemes[last].token {
            Token::Result(marker) => {
                (&self.lexemes[..last], Some(marker.as_str()), &self.lexemes[last + 1..])
            }
            _ => (&self.lexemes[..], None, &[][..]),
        };
        let mut parser = MoveParser { letters, damage: Vec::new(), marker };
        let LineBuilder { line, position: end, .. } =
            parser.read_line(moves, game.start.clone(), true)?;
        game.main = line;
        if let Some(damage) = parser.damage.last().filter(|_| game.main.turns.is_empty()) {
            return Err(damage.clone());
        }
        for lexeme in trailing_text {
            add_text(game.main.last_notes(), lexeme, None);
        }
        let result_mismatch = header::complete(&mut game, &end, parser.marker);
        Ok(ParsedGame { game, damage: parser.damage, result_mismatch })
    }
}

/// The length of the variation that `lexemes` start with, both parentheses included.
fn variation_length(lexemes: &[Lexeme]) -> Option<usize> {
    let mut depth = 0;
    for (index, lexeme) in lexemes.iter().enumerate() {
        match lexeme.token {
            Token::OpenParen => depth += 1,
            Token::CloseParen => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return Some(index + 1);
        }
    }
    None
}

/// Whether parentheses hold a remark, such as `(see the diagram)` or `(=)`, rather than moves.
fn is_remark(inner: &[Lexeme]) -> bool {
    !inner.iter().any(|lexeme| match lexeme.token {
        Token::Number { dots, .. } => dots > 0,
        Token::Word => looks_like_move(lexeme.text()),
        ref token => *token == Token::NullMove,
    })
}

/// The main line or a variation, as far as it has been read.
struct LineBuilder {
    line: Movetext,
    position: Position,
    /// The position before the last move, from which a variation would start.
    before_last: Option<Position>,
    /// Whether prose after the last move still has to be checked, since it might hide a move.
    must_check_prose: bool,
}

impl LineBuilder {
    fn new(position: Position) -> Self {
        Self { line: Movetext::default(), position, before_last: None, must_check_prose: false }
    }

    fn push(&mut self, mut turn: Turn) {
        // Other programs accept a NAG only after a move.
        if self.line.turns.is_empty() {
            turn.notes
                .extend(self.line.leading_notes.extract_if(.., |it| matches!(it, Note::Nag(_))));
        }
        self.before_last = Some(self.position.clone());
        turn.play(&mut self.position);
        self.line.turns.push(turn);
        self.must_check_prose = true;
    }

    /// Whether prose may stand before `rest`. Between two moves it may only if the number of the
    /// second shows that no move is missing.
    fn allows_prose(&mut self, rest: &[Lexeme]) -> bool {
        if !self.must_check_prose {
            return true;
        }
        self.must_check_prose = false;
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
    ) -> Result<LineBuilder, Damage> {
        let mut builder = LineBuilder::new(start);
        let last_non_text = lexemes.iter().rposition(|lexeme| !lexeme.token.is_text());
        let mut at = 0;
        let mut has_numbers = false;
        while let Some((lexeme, rest)) = lexemes[at..].split_first() {
            let previous = lexemes[..at].last();
            let number = previous.filter(|it| matches!(it.token, Token::Number { .. }));
            has_numbers |= number.is_some();
            // Each arm gives the number of lexemes that it has read.
            let consumed = match &lexeme.token {
                Token::Word | Token::NullMove if builder.line.turns.len() == MAX_PLIES => {
                    return Err(DamageKind::TooManyPlies.at(lexeme.line));
                }
                Token::Word | Token::NullMove => {
                    let turn = self.read_turn(&builder.position, lexeme, number);
                    // A last `0-0` is a double forfeit if it lacks White's number, or is no move.
                    let is_whites = builder.position.side_to_move() == Color::White;
                    let is_doubtful =
                        number.is_none() && (turn.is_err() || has_numbers && is_whites);
                    let is_last = is_main && Some(at) == last_non_text && self.marker.is_none();
                    if is_last && is_doubtful && result::is_double_forfeit(lexeme.text()) {
                        self.marker = Some(result::DOUBLE_FORFEIT);
                        Ok(1)
                    } else {
                        match turn {
                            Ok(turn) => {
                                builder.push(turn);
                                Ok(1)
                            }
                            Err(cause) => Err(cause),
                        }
                    }
                }
                Token::OpenParen => match variation_length(&lexemes[at..]) {
                    Some(length) => {
                        let notes =
                            self.read_variation(&lexemes[at..at + length], &builder.before_last)?;
                        builder.line.last_notes().extend(notes);
                        Ok(length)
                    }
                    None => Err(DamageKind::OpenVariation),
                },
                Token::CloseParen => Err(DamageKind::StrayClose),
                Token::OpenComment => Err(DamageKind::OpenComment),
                Token::Prose if !builder.allows_prose(rest) => {
                    let text = format!("{}{}", builder.position.move_label(), lexeme.text());
                    Err(DamageKind::Move { text, reason: MoveError::Unreadable })
                }
                _ => {
                    self.add_note(builder.line.last_notes(), lexeme, previous, rest.first());
                    Ok(1)
                }
            };
            match consumed {
                Ok(length) => at += length,
                Err(cause) => {
                    let unread = &lexemes[at - usize::from(number.is_some())..];
                    builder.line.last_notes().push(as_comment(UNREAD, unread)?);
                    self.damage.push(cause.at(lexeme.line));
                    break;
                }
            }
        }
        Ok(builder)
    }

    /// Deals with a token that is not a move or a variation.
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

    /// Turns `whole`, which includes its parentheses, into notes. `start` is the position before
    /// the move that it follows, if there is such a move.
    fn read_variation(
        &mut self,
        whole: &[Lexeme],
        start: &Option<Position>,
    ) -> Result<Vec<Note>, Damage> {
        let inner = &whole[1..whole.len() - 1];
        if inner.iter().all(|lexeme| lexeme.token.is_text()) {
            let mut notes = Vec::new();
            for lexeme in inner {
                add_text(&mut notes, lexeme, None);
            }
            return Ok(notes);
        }
        match start {
            _ if is_remark(inner) => Ok(vec![as_comment("", whole)?]),
            Some(start) => {
                let line = self.read_line(inner, start.clone(), false)?.line;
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
        let mover = position.side_to_move();
        let word = lexeme.text();
        if let Some(number) = number.filter(|number| is_for_other_side(&number.token, position)) {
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

/// Whether a move `number` is for the side that is not on move. That shows a missing move, even if
/// the next one happens to be legal for the wrong side.
fn is_for_other_side(number: &Token, position: &Position) -> bool {
    let &Token::Number { value, dots } = number else { return false };
    match position.side_to_move() {
        Color::White => dots > 1,
        Color::Black => dots == 1 && value.checked_sub(1) == Some(position.move_number()),
    }
}
