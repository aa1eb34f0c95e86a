//! How good a move is. The engine is asked about it and about the best move, and the difference
//! decides its mark.

pub mod alternatives;
pub mod comparison;
pub mod judgement;
pub mod main_line;
pub mod scale;
pub mod scored_line;
