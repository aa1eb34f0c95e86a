//! Positions and moves as text.

mod diagram;
pub mod epd;
mod fen;
pub mod pgn;
mod read_move;
mod refusal;
mod write_move;

pub use fen::FenError;
pub use refusal::MoveError;
