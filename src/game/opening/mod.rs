//! How games begin.

mod book;
mod names;
mod random;

pub use book::{Book, BookError, BookMove};
pub use names::{Opening, name_of};
pub use random::random_moves_from;
