//! What a report knows of a game besides its review.

use crate::board::Color;
use crate::formats::pgn::{Damage, ResultMismatch};

#[derive(Default)]
pub struct GameContext {
    pub number: u64,
    /// What kept parts of it from being reviewed.
    pub damage: Vec<Damage>,
    pub result_mismatch: Option<ResultMismatch>,
    /// The side of the player whom the report is for.
    pub reader: Option<Color>,
    /// Whether the report is for one player, who need not be in this game.
    pub is_for_one_player: bool,
}
