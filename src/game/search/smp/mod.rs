//! Symmetric multiprocessing (SMP): the threads of a search, and what they share.
//!
//! All threads search the same root to the same depth. ABDADA spreads them over different moves,
//! and each finds the results of the others in the TT.

mod abdada;
mod shared;
mod threads;
mod workers;

pub use abdada::DeferredMoves;
pub use shared::{Iteration, SharedState};
pub use threads::{HelperThreads, STACK_BYTES};
pub use workers::{Worker, Workers};
