//! The tests that need nothing but this package.

mod annotate;
mod command_line;
mod dialogue;
mod endings;
mod games;
mod lab;
mod limits;
mod network;
mod openbench;
mod playing;
mod process;
mod properties;
mod random_dialogue;
mod rules;
mod scripts;
mod solve;
mod storage;
