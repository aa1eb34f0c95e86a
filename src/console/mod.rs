//! Chess in the terminal, with saved games.

mod command;
mod diagram;
mod error;
mod export;
mod game_list;
mod points;
mod practice;
mod review;
mod rules;
mod saved;
mod session;
mod store;
mod terminal;

pub use error::ConsoleError;
pub use export::export;
pub use game_list::print_log;
pub use practice::{Practice, Theme};
pub use review::TerminalReview;
pub use rules::Rules;
pub use saved::{GameSetup, Player};
pub use session::Session;
pub use store::Store;
pub use terminal::Terminal;
