//! Positions and moves as text.

mod diagram;
mod fen;
mod read_move;
mod refusal;
mod write_move;

pub use fen::FenError;
pub use refusal::MoveError;
