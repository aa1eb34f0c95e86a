//! Rocada, a chess engine that speaks XBoard and UCI.
//!
//! The product is the `engine` binary, and this library only holds its code. `docs/architecture.md`
//! describes the modules.

mod analysis;
mod board;
mod cli;
mod console;
mod facade;
mod formats;
mod game;
#[cfg(feature = "lab")]
mod lab;

/// Runs `engine` with the arguments of the process.
pub use cli::main as engine_main;
/// Runs `lab` with the arguments of the process.
#[cfg(feature = "lab")]
pub use lab::main as lab_main;

/// What this package's own tests and benchmarks use. It is not a public API, and changes freely.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::board::*;
    pub use crate::facade::fuzzing;
    pub use crate::formats::{epd, files, pgn, text};
    pub use crate::game::*;
}
