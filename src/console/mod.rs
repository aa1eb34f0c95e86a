//! Chess in the terminal, with saved games.

mod card;
mod command;
mod error;
mod export;
mod logbook;
mod picture;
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
pub use logbook::print_log;
pub use practice::Practice;
pub use review::Reviewer;
pub use rules::Rules;
pub use saved::{Lineup, Player};
pub use session::Session;
pub use store::Store;
pub use terminal::Terminal;
