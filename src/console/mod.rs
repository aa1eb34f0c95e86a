//! Chess in the terminal, with saved games.

mod command;
mod export;
mod logbook;
mod picture;
mod points;
mod rules;
mod saved;
mod session;
mod store;
mod terminal;

use std::io;

use thiserror::Error;

pub use export::export;
pub use logbook::print_log;
pub use rules::Rules;
pub use saved::{Lineup, Player};
pub use session::Session;
pub use store::{Store, StoreError};
pub use terminal::Terminal;

#[derive(Debug, Error)]
pub enum ConsoleError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("cannot use the terminal: {0}")]
    Io(#[from] io::Error),
}
