//! Reviews as PGN, JSON or HTML. Each game is rendered alone, so that a report can stream.

mod diagram;
mod graph;
mod html;
mod json;

pub(super) use json::score as score_json;

use super::{Review, notes};
use crate::formats::pgn::{Damage, GameText};
use crate::formats::text;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Pgn,
    Json,
    Html,
}

impl Format {
    pub fn opening(self, title: &str) -> String {
        match self {
            Self::Pgn => String::new(),
            Self::Json => "[\n".to_owned(),
            Self::Html => html::opening(title),
        }
    }

    pub fn game(self, text: &GameText, review: &Result<Review, Damage>) -> String {
        match (self, review) {
            (Self::Pgn, Ok(review)) => notes::added(review).to_string(),
            (Self::Pgn, Err(_)) => copied(&text.text),
            (Self::Json, Ok(review)) => json::game(text.number, review).to_string(),
            (Self::Json, Err(damage)) => json::damaged(text, damage).to_string(),
            (Self::Html, Ok(review)) => html::game(text.number, review).into_string(),
            (Self::Html, Err(damage)) => html::damaged(text, damage).into_string(),
        }
    }

    pub fn separator(self) -> &'static str {
        match self {
            Self::Pgn => "",
            Self::Json => ",\n",
            Self::Html => "\n",
        }
    }

    pub fn closing(self) -> &'static str {
        match self {
            Self::Pgn => "",
            Self::Json => "\n]\n",
            Self::Html => "\n</body></html>\n",
        }
    }
}

/// A damaged game as it was, followed by one empty line in its own kind of line ending.
fn copied(game: &str) -> String {
    let ending = if game.contains("\r\n") { "\r\n" } else { "\n" };
    [text::trim(game), ending, ending].concat()
}
