//! The tests that need nothing but this package.

mod annotate;
mod architecture;
mod book;
mod coach;
mod command_line;
mod dialogue;
mod endings;
mod games;
mod lab;
mod levels;
mod limits;
mod network;
mod openbench;
mod pgn;
mod pgn_properties;
mod playing;
mod process;
mod properties;
mod random_dialogue;
mod reasons;
mod rules;
mod scripts;
mod solve;
mod storage;
