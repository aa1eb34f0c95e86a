//! What the index of the HTML report shows of a game.

use serde::Serialize;
#[cfg(test)]
use ts_rs::TS;

use super::context::GameContext;
use crate::analysis::review::GameReview;
use crate::analysis::rounding::rounded;
use crate::board::Color;
use crate::formats::pgn::{Damage, Game, GameText, plain_words};

/// The tags that the index shows.
const TAGS: [&str; 7] = ["White", "Black", "WhiteElo", "BlackElo", "Event", "Date", "Result"];

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(TS))]
pub struct Heading {
    #[cfg_attr(test, ts(type = "number"))]
    number: u64,
    /// White's name, and Black's.
    players: [String; 2],
    ratings: [Option<String>; 2],
    event: Option<String>,
    date: Option<String>,
    opening: Option<String>,
    result: String,
    accuracy: [Option<f64>; 2],
    is_damaged: bool,
    /// Why nothing of the game could be read. Its data is then only its text.
    error: Option<String>,
    /// The words of the names and the event in plain ASCII, for the search.
    words: String,
}

impl Heading {
    pub fn new(review: &GameReview, context: &GameContext) -> Self {
        let accuracy = |color| review.summary(color).accuracy.map(|it| rounded(it, 1));
        Self {
            opening: review.opening.as_ref().map(ToString::to_string),
            accuracy: Color::ALL.map(accuracy),
            is_damaged: !context.damage.is_empty(),
            ..Self::of_tags(context.number, &review.game)
        }
    }

    pub fn of_unread_game(text: &GameText, damage: &Damage) -> Self {
        let mut game = Game::default();
        for name in TAGS {
            game.set_tag(name, text.tag(name).unwrap_or("*"));
        }
        let error = Some(damage.to_string());
        Self { is_damaged: true, error, ..Self::of_tags(text.number, &game) }
    }

    fn of_tags(number: u64, game: &Game) -> Self {
        let known = |name: &str| game.known_tag(name).map(str::to_owned);
        let player = |color: Color| {
            let name = game.tag(&color.to_string()).filter(|name| !["", "?", "*"].contains(name));
            name.map_or(color.to_string(), str::to_owned)
        };
        let names = ["White", "Black", "Event"].into_iter().filter_map(|it| game.known_tag(it));
        Self {
            number,
            players: Color::ALL.map(player),
            ratings: Color::ALL.map(|color| known(&format!("{color}Elo"))),
            event: known("Event"),
            date: game.date().or(known("Date")),
            opening: None,
            result: game.result(),
            accuracy: [None; 2],
            is_damaged: false,
            error: None,
            words: names.flat_map(plain_words).collect::<Vec<_>>().join(" "),
        }
    }
}
