//! Questions about one position: its best lines, and whether the engine solves it.

mod best_lines;
mod solving;

pub use best_lines::PositionAnalysis;
pub use solving::SolveResult;
