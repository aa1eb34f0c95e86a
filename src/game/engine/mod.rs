//! The `Engine`, which both protocols and every command drive.

mod decide;
mod line;
pub mod options;
mod resources;
mod settings;
mod workspace;

pub use resources::Engine;
#[cfg(feature = "lab")]
pub use resources::StartError;
