//! Portable Game Notation.
//!
//! We have our own reader because `pgn-reader` skips what it cannot read, while we must keep that
//! text and say where it is. `token` recognises single tokens, `lexer` finds them in a stream,
//! `splitter` cuts the stream into games, `parser` plays a game's moves, and `writer` turns a game
//! back into text.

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

#[cfg(feature = "lab")]
pub use damage::ReadError;
pub use damage::{Damage, ResultMismatch};
pub use game::{Game, Movetext, Note, Turn, commands};
pub use parser::ParsedGame;
pub use player::{NameMatches, PlayerName, plain_words};
pub use recovery::UNREAD;
pub use splitter::{GameReader, GameText};
pub(super) use token::{Token, tokens};
pub use token::{move_words, sign_of};
