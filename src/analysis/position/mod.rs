//! Questions about one position: its evaluation, its best lines, and whether the engine solves it.

mod best_lines;
mod evaluation;
mod solving;

pub use best_lines::PositionAnalysis;
pub use evaluation::evaluation_lines;
pub use solving::SolveResult;
