//! Symmetric multiprocessing (SMP): the threads of a search, and what they share.

mod abdada;
mod pool;
mod team;
mod workers;

pub use abdada::Abdada;
pub use pool::{HelperThreads, STACK_BYTES};
pub use team::{Iteration, Team};
pub use workers::{Worker, Workers};
