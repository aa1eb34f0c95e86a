//! The search. Start reading at `negamax`, whose `search` names every step of a node.

mod deepening;
mod extensions;
mod learning;
mod lookup;
mod negamax;
mod node;
mod ordering;
mod params;
mod prover;
mod pruning;
mod quiescence;
mod reductions;
mod root;
mod searcher;
mod smp;
mod stack;
mod tables;
mod task;
mod threads;
mod timer;
mod window;

#[cfg(feature = "tune")]
pub use params::{TUNABLES, Tunable};
pub use smp::{HelperThreads, STACK_BYTES, Workers};
pub use tables::TranspositionTable;
pub use task::{PvLine, Task};
pub use threads::search;

#[cfg(test)]
mod tests;
