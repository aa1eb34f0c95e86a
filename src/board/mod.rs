//! The rules of chess: an 8x8 mailbox with per-colour piece maps, legal moves, and notation.

mod attack_map;
pub mod attacks;
mod bitboard;
mod castling;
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

pub use attack_map::AttackMap;
pub use bitboard::Bitboard;
pub use castling::{CastlingSide, Variant, castling_targets};
pub use movegen::{MoveFilter, MoveSink};
pub use moves::{MAX_MOVES, Move, MoveList};
pub use perft::{MAX_PERFT_DEPTH, divided_perft, perft};
pub use piece::{Color, Piece, PieceKind};
pub use play::PlacedPiece;
pub use position::Position;
pub use record::{FIFTY_MOVES, GameRecord, MAX_GAME_MOVES, Outcome, result_text};
pub use setup::{Setup, SetupError};
pub use square::Square;
pub use zobrist::{BLACK_TO_MOVE, Key, StructureKeys, fibonacci_hash};
