//! Portable Game Notation.
//!
//! The reader is ours because `pgn-reader` skips what it cannot read, while a damaged game has to
//! be reported with its line and copied through. `split` cuts a stream into games of tokens,
//! `parse` plays a game's tokens out, and `write` turns a game back into text.

mod parse;
mod split;
mod token;
mod write;

use thiserror::Error;

pub use split::{GameText, Games};

use crate::board::{Move, Position};

pub const MAX_NESTING: usize = 100;
/// More than the longest game that the fifty-move rule allows.
pub const MAX_PLIES: usize = 12_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Game {
    /// The `%` lines, which belong to other programs.
    pub escapes: Vec<String>,
    pub tags: Vec<(String, String)>,
    pub start: Position,
    pub main: Line,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Line {
    /// What stands before the first move.
    pub preface: Vec<Note>,
    pub turns: Vec<Turn>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    /// `None` is a null move.
    pub mv: Option<Move>,
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// A numeric annotation glyph.
    Nag(u8),
    Comment(String),
    /// Play instead of the move that it follows.
    Variation(Line),
}

/// Why a game cannot be read.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("line {line}: {reason}")]
pub struct Damage {
    pub line: u64,
    pub reason: String,
}

impl Game {
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    pub fn set_tag(&mut self, name: &str, value: &str) {
        match self.tags.iter_mut().find(|(own, _)| own == name) {
            Some((_, old)) => value.clone_into(old),
            None => self.tags.push((name.to_owned(), value.to_owned())),
        }
    }

    pub fn result(&self) -> &'static str {
        self.tag("Result").and_then(token::read_result).unwrap_or("*")
    }
}

impl Line {
    pub fn of(moves: impl IntoIterator<Item = Move>) -> Self {
        let turns = moves.into_iter().map(|mv| Turn { mv: Some(mv), notes: Vec::new() }).collect();
        Self { preface: Vec::new(), turns }
    }

    /// Each turn with the position in which it is played.
    pub fn walk(&self, start: &Position) -> impl Iterator<Item = (Position, &Turn)> {
        self.turns.iter().scan(start.clone(), |position, turn| {
            Some((std::mem::replace(position, turn.played_in(position)), turn))
        })
    }
}

impl Turn {
    pub fn played_in(&self, position: &Position) -> Position {
        self.mv.map_or_else(|| position.after_pass(), |mv| position.after(mv))
    }

    pub fn san(&self, position: &Position) -> String {
        self.mv.map_or("--".to_owned(), |mv| position.san(mv))
    }
}
