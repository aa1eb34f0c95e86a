//! What the network sees of a position.

mod board;
mod changes;
mod pairs;
mod perspective;
mod relations;
mod tallies;
mod threats;

pub use board::InputBoard;
pub use changes::{Features, InputChanges, InputSet};
pub use pairs::PAIR_ROWS;
pub use perspective::{KING_BUCKETS, PLACEMENTS, Perspective};
pub use relations::RELATION_ROWS;
pub use tallies::{TALLIES, Tallies, tally};
