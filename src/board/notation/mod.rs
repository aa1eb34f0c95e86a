//! Positions and moves as text.

mod diagram;
mod fen;
mod letters;
mod move_error;
mod pattern;
mod read_move;
mod write_move;

pub use fen::FenError;
pub use letters::{PieceLetters, normalise_char};
pub use move_error::MoveError;
pub use pattern::looks_like_move;
