//! Time management. `budget` shares out the clock before a move. During the search, `difficulty`
//! judges how much of its share the move deserves, and `timer` decides when to stop.

mod budget;
mod difficulty;
mod timer;

pub use difficulty::Rivalry;
pub use timer::Timer;
