//! The numbers that make up a network, and their limits.

use std::io;

use bytemuck::{cast_slice, cast_slice_mut, zeroed_vec};
use thiserror::Error;

use super::features::{KING_BUCKETS, OUTPUT_BUCKETS, PLACEMENT_COUNT, RELATION_COUNT};
use super::layers::{OutputLayer, STRIP, Strip, TILE, Tile, second_layer_inputs};
use super::quantisation::{Block, LANES, MAX_WIDTH, NarrowBlock, WIDTH_STEP};
use super::sections::Numbers;
use crate::formats::files;

pub const MAX_TILES: usize = 4;
/// A bias and the shared weights of 32 pieces must sum within an `i16`.
const MAX_HIDDEN_WEIGHT: u16 = i16::MAX as u16 / 33;
/// With these, no sum in floating point becomes infinite.
const MAX_REAL_WEIGHT: f32 = 1e6;

#[derive(Debug, Error)]
pub enum NetworkError {
    #[error("{}", files::describe(.0))]
    Io(#[from] io::Error),
    #[error("it is not a Rocada network")]
    Foreign,
    #[error("it has format {0}, which needs a newer Rocada")]
    Newer(u32),
    #[error("it has format {0}, which no release has written")]
    Unreleased(u32),
    #[error("it is damaged or cut short")]
    Damaged,
    #[error("its width is not a multiple of {WIDTH_STEP} up to {MAX_WIDTH}")]
    BadWidth,
    #[error("its second layer is not a multiple of {TILE} up to {}", MAX_TILES * TILE)]
    BadSecondLayer,
    #[error("its weights are large enough to overflow")]
    WeightTooLarge,
}

/// What a file holds, in its order. Each row is `blocks` blocks long.
pub struct Weights {
    pub blocks: usize,
    /// A row for each placement, then the row of biases.
    pub placements: Vec<Block>,
    pub relations: Vec<NarrowBlock>,
    /// For each king bucket, what it adds to the row of each placement.
    pub by_king: Vec<NarrowBlock>,
    /// By output bucket, tile and input.
    pub strips: Vec<Strip>,
    /// By output bucket.
    pub tiles: Vec<Tile>,
    pub outputs: Vec<OutputLayer>,
}

impl Weights {
    pub fn zeroed(blocks: usize, tiles: usize) -> Self {
        Self {
            blocks,
            placements: zeroed_vec((PLACEMENT_COUNT + 1) * blocks),
            relations: zeroed_vec(RELATION_COUNT * blocks),
            by_king: zeroed_vec(KING_BUCKETS * PLACEMENT_COUNT * blocks),
            strips: zeroed_vec(
                OUTPUT_BUCKETS * tiles * second_layer_inputs(blocks * LANES) / STRIP,
            ),
            tiles: zeroed_vec(OUTPUT_BUCKETS * tiles),
            outputs: zeroed_vec(OUTPUT_BUCKETS),
        }
    }

    pub(super) fn sections(&mut self) -> [Numbers<'_>; 6] {
        [
            Numbers::Halves(cast_slice_mut(&mut self.placements)),
            Numbers::Bytes(cast_slice_mut(&mut self.relations)),
            Numbers::Bytes(cast_slice_mut(&mut self.by_king)),
            Numbers::Bytes(cast_slice_mut(&mut self.strips)),
            Numbers::Words(cast_slice_mut(&mut self.tiles)),
            Numbers::Words(cast_slice_mut(&mut self.outputs)),
        ]
    }

    pub(super) fn is_within_limits(&self) -> bool {
        let hidden = cast_slice(&self.placements).iter().copied().map(i16::unsigned_abs);
        let mut reals = cast_slice::<_, f32>(&self.tiles).iter().chain(cast_slice(&self.outputs));
        hidden.fold(0, u16::max) <= MAX_HIDDEN_WEIGHT && reals.all(|it| it.abs() <= MAX_REAL_WEIGHT)
    }
}
