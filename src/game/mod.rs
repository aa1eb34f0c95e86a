//! The engine proper: requests in, reports and decisions out. It knows no protocol and never prints.

mod assessment;
mod book;
mod clock;
mod control;
mod decide;
mod endgame;
mod engine;
pub mod eval;
mod foreign;
mod hints;
mod line;
pub mod opening;
pub mod options;
mod pages;
mod report;
mod request;
mod score;
mod search;
mod skill;
mod workspace;

pub use assessment::Assessment;
#[cfg(feature = "internals")]
pub use book::Book;
pub use control::Control;
#[cfg(feature = "internals")]
pub use endgame::{Wdl, is_known_draw};
pub use engine::Engine;
#[cfg(feature = "lab")]
pub use engine::StartError;
pub use report::{Decision, Line, Report, nodes_per_second};
pub use request::{Limits, MAX_DEPTH, Pace, Purpose, Request, TimeLimit};
pub use search::STACK_BYTES;
pub use skill::Level;
