//! The engine proper: requests in, reports and decisions out. It knows no protocol and never
//! prints.

pub mod bench;
mod control;
mod endgame;
mod engine;
pub mod eval;
mod interop;
pub(crate) mod memory;
pub mod opening;
mod report;
mod reported_score;
mod request;
mod score;
mod search;
pub mod skill;

pub use control::SearchControl;
#[cfg(feature = "internals")]
pub use endgame::{Wdl, is_known_draw};
#[cfg(feature = "lab")]
pub use engine::StartError;
pub use engine::{Engine, options};
pub use interop::can_mate;
#[cfg(feature = "internals")]
pub use opening::Book;
pub use report::{Decision, SearchLine, SearchReport};
pub use reported_score::ReportedScore;
pub use request::{Limits, MAX_DEPTH, Purpose, SearchRequest, TimeLimit, TimeSource};
pub use search::STACK_BYTES;
#[cfg(feature = "tune")]
pub use search::TUNABLES;
pub use skill::Level;
