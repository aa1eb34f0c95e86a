//! The review of a whole game, and the figures that sum it up.

mod accuracy;
pub mod cleaning;
mod game;
mod moves;
pub mod phase;
mod shares;

pub use game::{GameReview, REVIEW_NODES, ReviewSettings, SideSummary};
pub use moves::MoveReview;
