//! The review of a whole game, and the figures that sum it up.

mod accuracy;
pub mod cleaning;
mod game;
pub mod phase;
pub mod player_summary;

pub use game::{GameReview, MoveReview, REVIEW_NODES};
