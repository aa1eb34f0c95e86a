//! UCI commands, parsed.

use thiserror::Error;

use crate::board::notation::{FenError, MoveError};
use crate::board::{GameRecord, MAX_GAME_MOVES, Position, Variant};
use crate::formats::text::split_word;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UciCommand<'a> {
    Ignored,
    Uci,
    IsReady,
    SetOption {
        name: &'a str,
        value: &'a str,
    },
    NewGame,
    Position(&'a str),
    Go(&'a str),
    /// `go perft`, with the words after it.
    Perft(&'a str),
    /// `d`, which shows the position.
    Display,
    Eval,
    /// `bench`, with the words after it.
    Bench(&'a str),
    Stop,
    PonderHit,
    Quit,
}

impl<'a> UciCommand<'a> {
    /// Skips unknown words before the command, as the specification asks.
    pub fn parse(mut line: &'a str) -> Option<Self> {
        while !line.is_empty() {
            let (word, rest) = split_word(line);
            return Some(match word {
                "debug" | "register" => Self::Ignored,
                _ if word.starts_with('#') => Self::Ignored,
                "uci" => Self::Uci,
                "isready" => Self::IsReady,
                "setoption" => {
                    let (_, after_name) = split_at_word(rest, "name");
                    let (name, value) = split_at_word(after_name, "value");
                    Self::SetOption { name, value }
                }
                "ucinewgame" => Self::NewGame,
                "position" => Self::Position(rest),
                "go" => match split_word(rest) {
                    ("perft", depth) => Self::Perft(depth),
                    _ => Self::Go(rest),
                },
                "d" => Self::Display,
                "eval" => Self::Eval,
                "bench" => Self::Bench(rest),
                "stop" => Self::Stop,
                "ponderhit" => Self::PonderHit,
                "quit" => Self::Quit,
                _ => {
                    line = rest;
                    continue;
                }
            });
        }
        None
    }
}

/// The text before and after the first `keyword`, with its own spacing kept.
fn split_at_word<'a>(text: &'a str, keyword: &str) -> (&'a str, &'a str) {
    let mut rest = text;
    while !rest.is_empty() {
        let (word, after) = split_word(rest);
        if word == keyword {
            return (text[..text.len() - rest.len()].trim_end(), after);
        }
        rest = after;
    }
    (text, "")
}

#[derive(Debug, Error)]
pub enum PositionError {
    #[error("expected startpos or fen")]
    NoStart,
    #[error(transparent)]
    Fen(#[from] FenError),
    #[error("cannot play {0}: {1}")]
    Move(String, MoveError),
    #[error("a game may have at most {MAX_GAME_MOVES} moves")]
    TooManyMoves,
    #[error("its line was too long")]
    LongLine,
}

pub fn parse_position(text: &str, variant: Variant) -> Result<GameRecord, PositionError> {
    let (start, moves) = split_at_word(text, "moves");
    let mut record = GameRecord::new(match split_word(start) {
        ("startpos", "") => Position::default(),
        ("fen", fen) => Position::from_fen(fen)?.restricted_to(variant),
        _ => return Err(PositionError::NoStart),
    });
    for text in moves.split_whitespace() {
        if record.is_full() {
            return Err(PositionError::TooManyMoves);
        }
        let mv = record.position().parse_move(text);
        record.play(mv.map_err(|error| PositionError::Move(text.to_owned(), error))?);
    }
    Ok(record)
}
