//! The search. Start reading at `negamax`, whose `search_node` names every step of a node.

mod deepening;
mod extensions;
mod invariants;
mod learning;
mod lookup;
mod negamax;
mod node;
mod optimism;
mod ordering;
mod params;
mod prover;
mod pruning;
mod quiescence;
mod reductions;
mod root;
mod run;
mod searcher;
mod smp;
mod stack;
mod tables;
mod task;
mod threads;
mod time;
mod window;

#[cfg(feature = "tune")]
pub use params::{TUNABLES, Tunable};
pub use run::search;
pub use smp::Workers;
pub use tables::TranspositionTable;
pub use task::{PvLine, SearchTask};
pub use threads::{HelperThreads, STACK_BYTES};

#[cfg(test)]
mod tests;
