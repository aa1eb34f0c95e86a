//! How good a move is. The engine is asked about it and about the best move, and the difference
//! decides its mark.

pub mod comparison;
pub mod judgement;
pub mod main_line;
pub mod only_move;
pub mod scale;
pub mod scored_line;
pub mod threat;
