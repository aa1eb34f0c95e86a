//! Reviews as PGN, JSON or HTML. Each game is rendered alone, so that a report can stream.

mod html;
mod json;
mod pgn;
mod script_data;

pub(super) use json::{san as san_json, score as score_json};
pub use pgn::summary_in_words;

use std::path::Path;

use super::review::GameReview;
use super::review::player_summary::PlayerSummary;
use crate::board::Color;
use crate::formats::pgn::{Damage, Game, GameText};
use crate::game::{Engine, Limits};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Pgn,
    Json,
    Html,
}

impl Format {
    /// The format that a file's extension stands for.
    pub fn of_file(path: &Path) -> Self {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("html" | "htm") => Self::Html,
            Some("json") => Self::Json,
            _ => Self::Pgn,
        }
    }

    pub fn opening(self, title: &str) -> String {
        match self {
            Self::Pgn => String::new(),
            Self::Json => "[\n".to_owned(),
            Self::Html => html::opening(title),
        }
    }

    /// Reviews a game as far as this format needs.
    pub fn review(self, engine: &mut Engine, game: Game, limits: &Limits) -> GameReview {
        let mut review = GameReview::new(engine, game, limits);
        if let Self::Html = self {
            review.rate_alternatives(engine, limits);
        }
        review
    }

    /// A game with the `damage` that kept parts of it from being reviewed, and the `reader`'s side.
    pub fn game(
        self,
        number: u64,
        review: &GameReview,
        damage: &[Damage],
        reader: Option<Color>,
    ) -> String {
        match self {
            Self::Pgn => pgn::annotated(review).to_string(),
            Self::Json => json::game(number, review, damage).to_string(),
            Self::Html => html::game(number, review, damage, reader).into_string(),
        }
    }

    /// A game of which nothing could be read.
    pub fn unread_game(self, text: &GameText, damage: &Damage) -> String {
        match self {
            Self::Pgn => text.text_to_copy(),
            Self::Json => json::damaged(text, damage).to_string(),
            Self::Html => html::damaged(text, damage).into_string(),
        }
    }

    /// What follows the games. PGN has no place for it.
    pub fn summary(self, summary: &PlayerSummary) -> Option<String> {
        match self {
            Self::Pgn => None,
            Self::Json => Some(summary.to_json().to_string()),
            Self::Html => Some(html::summary(summary).into_string()),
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
            Self::Html => html::CLOSING,
        }
    }
}
