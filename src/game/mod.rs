//! The engine proper: requests in, reports and decisions out. It knows no protocol and never prints.

mod assessment;
mod clock;
mod control;
mod endgame;
mod engine;
pub mod eval;
mod interop;
pub(crate) mod memory;
pub mod opening;
mod report;
mod request;
mod score;
mod search;
pub mod skill;

pub use assessment::Assessment;
pub use control::Control;
#[cfg(feature = "internals")]
pub use endgame::{Wdl, is_known_draw};
#[cfg(feature = "lab")]
pub use engine::StartError;
pub use engine::{Engine, options};
#[cfg(feature = "internals")]
pub use opening::Book;
pub use report::{Decision, Line, Report, nodes_per_second};
pub use request::{Limits, MAX_DEPTH, Pace, Purpose, Request, TimeLimit};
pub use search::STACK_BYTES;
#[cfg(feature = "tune")]
pub use search::TUNABLES;
pub use skill::Level;
