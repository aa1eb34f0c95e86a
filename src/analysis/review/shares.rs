//! How many players of a rating would choose a move, by the model that the levels play with.

use crate::board::{Color, Move};
use crate::formats::pgn::Game;
use crate::game::skill::Rating;

/// A move that fewer players choose than this is not worth asking the engine about.
const RARE_SHARE: f32 = 0.02;

/// For each legal move of a position, the share of such players who would choose it.
pub struct MoveShares {
    pub rating: Rating,
    pub shares: Vec<(Move, f32)>,
}

impl MoveShares {
    /// From 0 to 1.
    pub fn of(&self, wanted: Move) -> f32 {
        self.shares.iter().find(|&&(mv, _)| mv == wanted).map_or(0.0, |&(_, share)| share)
    }

    /// The moves that are not rare.
    pub fn usual_moves(&self) -> impl Iterator<Item = Move> {
        self.shares.iter().filter(|&&(_, share)| share >= RARE_SHARE).map(|&(mv, _)| mv)
    }

    /// Such as `12%`. The model is not exact enough to name a share near none or all.
    pub fn in_words(&self, mv: Move) -> String {
        match 100.0 * self.of(mv) {
            ..2.0 => "under 2%".to_owned(),
            95.0.. => "over 95%".to_owned(),
            percent => format!("about {percent:.0}%"),
        }
    }
}

/// The rating in a side's `WhiteElo` or `BlackElo` tag. Lichess marks a provisional one with `?`.
pub fn tagged_rating(game: &Game, color: Color) -> Option<Rating> {
    let rating = game.tag(&format!("{color}Elo"))?.trim().trim_end_matches('?').parse().ok()?;
    Some(Rating(rating)).filter(|rating| (Rating::MIN.0..=4000).contains(&rating.0))
}
