//! Chess in the terminal, with saved games.

mod clock;
mod command;
mod diagram;
mod error;
mod estimate;
mod export;
mod game_list;
mod points;
mod practice;
mod review;
mod rules;
mod saved;
mod session;
mod stopwatch;
mod store;
mod terminal;

pub use clock::TimeControl;
pub use error::ConsoleError;
pub use export::export;
pub use game_list::print_log;
pub use practice::{Practice, Theme};
pub use review::TerminalReview;
pub use rules::Rules;
pub use saved::{GameSetup, Player};
pub use session::{Preferences, Session};
pub use store::Store;
pub use terminal::Terminal;
