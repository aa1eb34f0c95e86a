//! Openings: Polyglot books, the names of openings, and random first moves.

mod book;
mod builder;
mod counts;
mod names;
mod random;

pub use book::{Book, BookError, BookMove};
pub use builder::BookBuilder;
#[cfg(feature = "lab")]
pub use builder::BookTooLarge;
pub use counts::{GameMoves, MoveCounts};
pub use names::{Opening, name_of};
pub use random::random_moves_from;
