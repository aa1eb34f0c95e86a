//! How games begin.

mod book;
mod random;

pub use book::{Book, BookError, BookMove};
pub use random::random_moves_from;
