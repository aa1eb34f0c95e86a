//! Portable Game Notation.
//!
//! The reader is ours because `pgn-reader` skips what it cannot read, while we must keep it and
//! say where it is. `token` knows the words, `lexer` finds them in a stream, `splitter` cuts that
//! into games, `parser` plays a game out, and `writer` turns it back into text.

mod damage;
mod game;
mod header;
mod lexer;
mod parser;
mod player;
mod prose;
mod recovery;
mod result;
mod splitter;
mod token;
mod writer;

pub use damage::Damage;
#[cfg(feature = "lab")]
pub use damage::ReadError;
pub use game::{Game, Movetext, Note, Turn};
pub use parser::ParsedGame;
pub use player::{Namesakes, PlayerName};
pub use recovery::UNREAD;
pub use splitter::{GameReader, GameText};
pub(super) use token::{Token, tokens};
