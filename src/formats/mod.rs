//! Users' files: games in PGN, positions in EPD, text in any encoding, and safe writing.

pub mod epd;
pub mod files;
mod interrupts;
pub mod pgn;
pub mod starts;
pub mod text;
