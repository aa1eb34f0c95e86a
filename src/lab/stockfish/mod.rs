//! The large network of Stockfish 17.1, as a teacher inside this process. It only scores
//! positions: none of its weights goes into ours.

mod file;
mod scoring;
mod transformer;

pub use file::StockfishFileError;
pub use scoring::StockfishNetwork;
