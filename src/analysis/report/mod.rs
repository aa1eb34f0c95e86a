//! Reviews as PGN, JSON or HTML. Each game is rendered alone, so that a report can stream.

mod context;
#[cfg(test)]
mod declarations;
mod heading;
mod html;
pub(super) mod json;
mod page_data;
mod pgn;
mod player_data;
mod puzzles;
mod step;
mod user_notes;

pub use context::GameContext;
pub use pgn::summary_in_words;

use std::path::Path;

use super::player::summary::PlayerSummary;
use super::review::{GameReview, ReviewSettings};
use crate::board::Color;
use crate::formats::pgn::{Damage, Game, GameText};
use crate::game::Engine;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Pgn,
    Json,
    Html,
    /// PGN with a puzzle for each mistake
    Puzzles,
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

    /// What stands before the first game.
    pub fn opening(self, title: &str) -> String {
        match self {
            Self::Pgn | Self::Puzzles => String::new(),
            Self::Json => "[\n".to_owned(),
            Self::Html => html::header(title),
        }
    }

    /// Reviews a game as far as this format needs.
    pub fn review(
        self,
        engine: &mut Engine,
        game: Game,
        settings: &ReviewSettings,
        reader: Option<Color>,
    ) -> GameReview {
        let mut review = GameReview::new(engine, game, settings);
        if let Self::Html = self {
            review.prepare_exercises(engine, &settings.limits, reader);
        }
        review
    }

    pub fn game(self, review: &GameReview, context: &GameContext) -> String {
        let GameContext { number, damage, reader, .. } = context;
        match self {
            Self::Pgn => pgn::annotated(review).to_string(),
            Self::Json => json::to_text(&json::Game::new(*number, review, damage)),
            Self::Html => html::game(review, context).into_string(),
            Self::Puzzles if context.is_for_one_player && reader.is_none() => String::new(),
            Self::Puzzles => puzzles::of_game(review, *reader),
        }
    }

    /// A game of which nothing could be read.
    pub fn unread_game(self, text: &GameText, damage: &Damage) -> String {
        match self {
            Self::Pgn => text.text_to_copy(),
            Self::Json => json::to_text(&json::UnreadableGame::new(text, damage)),
            Self::Html => html::damaged(text, damage).into_string(),
            Self::Puzzles => String::new(),
        }
    }

    /// The player's summary, which follows the games. PGN has no place for it.
    pub fn summary(self, summary: &PlayerSummary) -> Option<String> {
        match self {
            Self::Pgn | Self::Puzzles => None,
            Self::Json => Some(json::to_text(&json::Player::from(summary))),
            Self::Html => Some(html::summary(summary).into_string()),
        }
    }

    /// What stands between two games.
    pub fn separator(self) -> &'static str {
        match self {
            Self::Pgn | Self::Puzzles => "",
            Self::Json => ",\n",
            Self::Html => "\n",
        }
    }

    /// What ends the report.
    pub fn closing(self) -> &'static str {
        match self {
            Self::Pgn | Self::Puzzles => "",
            Self::Json => "\n]\n",
            Self::Html => html::FOOTER,
        }
    }
}
