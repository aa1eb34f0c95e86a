//! The search. Start reading at `negamax`, whose `search` names every step of a node.

mod claims;
mod correction;
mod deepening;
mod extension;
mod history;
mod learning;
mod lookup;
mod negamax;
mod node;
mod params;
mod picker;
mod promise;
mod prover;
mod pruning;
mod quiescence;
mod reduction;
mod root;
mod rules;
mod searcher;
mod table;
mod team;
mod threads;
mod threats;
mod timer;
mod worker;

#[cfg(feature = "tune")]
pub use params::TUNABLES;
pub use root::Variation;
pub use searcher::Task;
pub use table::Table;
pub use threads::{HelperThreads, STACK_BYTES, search};
pub use worker::Workers;

#[cfg(test)]
mod tests;
