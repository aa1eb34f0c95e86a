//! The tests that need nothing but this package.

mod annotate;
mod command_line;
mod dialogue;
mod lab;
mod network;
mod playing;
mod process;
mod properties;
mod rules;
mod scripts;
mod solve;
mod storage;
