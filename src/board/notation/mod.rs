//! Positions and moves as text.

mod diagram;
mod fen;
mod intent;
mod letters;
mod read_move;
mod refusal;
mod write_move;

pub use fen::FenError;
pub use intent::looks_like_move;
pub use letters::{PieceLetters, plain};
pub use refusal::MoveError;
