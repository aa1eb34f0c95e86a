//! Time management. `budget` shares out the clock before a move, and `timer` decides during the
//! search when to stop.

mod budget;
mod timer;

pub use timer::Timer;
