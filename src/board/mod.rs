//! The rules of chess: an 8x8 mailbox with per-colour piece maps, legal moves, and notation.

pub mod attacks;
mod bitboard;
mod castling;
mod influence;
mod king_capture;
mod legality;
mod movegen;
mod moves;
pub mod notation;
mod perft;
mod piece;
mod play;
mod position;
mod record;
mod see;
mod setup;
mod square;
mod zobrist;

pub use bitboard::Bitboard;
pub use castling::{Variant, Wing, castling_targets};
pub use influence::Influence;
pub use movegen::{Selection, Sink};
pub use moves::{MAX_MOVES, Move, MoveList};
pub use perft::{MAX_PERFT_DEPTH, divided_perft, perft};
pub use piece::{Color, Kind, Piece};
pub use play::Placement;
pub use position::Position;
pub use record::{FIFTY_MOVES, MAX_GAME_MOVES, Outcome, Record, result_text};
pub use setup::{Setup, SetupError};
pub use square::Square;
pub use zobrist::{BLACK_TO_MOVE, Key, StructureKeys, scatter};
