//! Why a network cannot be used.

use std::io;

use thiserror::Error;

use crate::formats::files;
use crate::game::eval::nnue::layers::TILE;
use crate::game::eval::nnue::quantisation::MAX_WIDTH;
use crate::game::memory::OutOfMemory;

/// The most neurons that the second layer may have.
pub const MAX_NEURONS: usize = 4 * TILE;

#[derive(Debug, Error)]
pub enum NetworkError {
    #[error("{}", files::describe(.0))]
    Io(#[from] io::Error),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    #[error("it is not a Rocada network")]
    NotNetwork,
    #[error("it has format {0}, which needs a newer Rocada")]
    Newer(u32),
    #[error("it has format {0}, which no release has written")]
    Unreleased(u32),
    #[error("it is damaged or cut short")]
    Damaged,
    #[error("its width is not a multiple of {step} up to {MAX_WIDTH}")]
    BadWidth { step: usize },
    #[error("its second layer is not a multiple of {TILE} up to {MAX_NEURONS}")]
    BadSecondLayer,
    #[error("its weights are large enough to overflow")]
    WeightTooLarge,
}
