//! Lazy symmetric multiprocessing (SMP): the threads of a search, and what they share.
//!
//! Each thread deepens on the same root at its own pace, and finds the results of the others in the
//! TT. Nothing divides the tree among them: the bet is that they soon drift apart. At the end they
//! vote on the move.

mod diversity;
mod shared;
mod voting;
mod workers;

pub use diversity::Diversity;
pub use shared::SharedState;
pub use voting::elect;
pub use workers::{Worker, Workers};
