//! Plays a game's tokens out into a tree of legal moves.

use std::slice;

use super::token::Token;
use super::{Damage, Game, GameText, Line, MAX_PLIES, Note, Turn};
use crate::board::Position;

/// The tags that every game has, with their values for "unknown".
const ROSTER: [(&str, &str); 7] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
    ("Result", "*"),
];

impl GameText {
    pub fn parse(&self) -> Result<Game, Damage> {
        if let Some(damage) = &self.damage {
            return Err(damage.clone());
        }
        let mut game = Game::default();
        for (token, line) in &self.tokens {
            match token {
                Token::Tag(name, value) => {
                    add_tag(&mut game, name, value)
                        .map_err(|reason| Damage { line: *line, reason })?;
                }
                Token::Escape(text) => game.escapes.push(text.clone()),
                _ => {}
            }
        }
        let mut parser = Parser { tokens: self.tokens.iter(), result: None };
        game.main = parser.read_line(game.start.clone(), None)?;
        for (name, unknown) in ROSTER {
            if game.tag(name).is_none() {
                game.set_tag(name, unknown);
            }
        }
        if let Some(result) =
            parser.result.filter(|_| game.result() == "*" && game.tag("Result") != parser.result)
        {
            game.set_tag("Result", result);
        }
        Ok(game)
    }
}

fn add_tag(game: &mut Game, name: &str, mut value: &str) -> Result<(), String> {
    if name.eq_ignore_ascii_case("FEN") && !value.trim().is_empty() {
        game.start = Position::from_fen(value).map_err(|error| format!("the FEN tag: {error}"))?;
    } else if name == "Variant" {
        value = usual_variant_name(value)
            .ok_or_else(|| format!("the variant {value} is not supported"))?;
    }
    game.tags.push((name.to_owned(), value.to_owned()));
    Ok(())
}

/// The spelling that other programs know, for the variants that we play.
fn usual_variant_name(name: &str) -> Option<&str> {
    let squeezed = name.to_lowercase().replace([' ', '-', '_'], "");
    match squeezed.as_str() {
        "fromposition" => Some("From Position"),
        "" | "?" | "standard" | "normal" | "regular" | "chess" | "classical" | "odds"
        | "oddschess" => Some("Standard"),
        "chess960" | "960" | "fischerandom" | "fischerrandom" | "frc" | "dfrc" | "wild/fr"
        | "freestyle" => Some("Chess960"),
        _ => None,
    }
}

struct Parser<'a> {
    tokens: slice::Iter<'a, (Token, u64)>,
    result: Option<&'static str>,
}

impl Parser<'_> {
    /// Reads the main line, or the variation that was `opened` on some line of the file.
    fn read_line(&mut self, mut position: Position, opened: Option<u64>) -> Result<Line, Damage> {
        let (mut line, mut before_last) = (Line::default(), None);
        while let Some((token, number)) = self.tokens.next() {
            let damage = |reason: &str| Damage { line: *number, reason: reason.to_owned() };
            let note = match token {
                Token::Move(_) | Token::NullMove if line.turns.len() == MAX_PLIES => {
                    return Err(damage(&format!("the game is longer than {MAX_PLIES} half-moves")));
                }
                Token::Move(_) | Token::NullMove => {
                    let mut turn = read_turn(&position, token).map_err(|reason| damage(&reason))?;
                    if line.turns.is_empty() {
                        // Other programs accept a NAG only after a move.
                        turn.notes.extend(
                            line.preface.extract_if(.., |note| matches!(note, Note::Nag(_))),
                        );
                    }
                    let next = turn.played_in(&position);
                    before_last = Some(std::mem::replace(&mut position, next));
                    line.turns.push(turn);
                    continue;
                }
                Token::Open => {
                    let start =
                        before_last.clone().ok_or_else(|| damage("a variation follows no move"))?;
                    Note::Variation(self.read_line(start, Some(*number))?)
                }
                Token::Close => {
                    return opened.map(|_| line).ok_or_else(|| damage("a ) closes no variation"));
                }
                Token::Nag(nag) => Note::Nag(*nag),
                Token::Comment(text) if !text.is_empty() => Note::Comment(text.clone()),
                Token::Result(result) if opened.is_none() => {
                    self.result = Some(result);
                    continue;
                }
                _ => continue,
            };
            line.turns.last_mut().map_or(&mut line.preface, |turn| &mut turn.notes).push(note);
        }
        match opened {
            Some(line) => Err(Damage { line, reason: "a variation is not closed".to_owned() }),
            None => Ok(line),
        }
    }
}

fn read_turn(position: &Position, token: &Token) -> Result<Turn, String> {
    let label = position.move_label();
    let mv = match token {
        Token::Move(text) => Some(
            position.parse_move(text).map_err(|error| format!("move {label}{text}: {error}"))?,
        ),
        _ if position.in_check() => {
            return Err(format!("move {label}--: a null move leaves the king in check"));
        }
        _ => None,
    };
    Ok(Turn { mv, notes: Vec::new() })
}
