//! Reads a network of format 5, whose inputs are relations and whose sums are squared.

use bytemuck::cast_slice_mut;

use super::error::NetworkError;
use super::parts::{SharedWeights, read_layers, read_tile_count};
use super::sections::Sections;
use crate::game::eval::nnue::inputs::{InputSet, RELATION_ROWS};
use crate::game::eval::nnue::network::Network;
use crate::game::eval::nnue::quantisation::{LANES, NarrowBlock};
use crate::game::memory::{HugePages, OutOfMemory};

const KING_BUCKETS: usize = 12;
/// For each king bucket in memory, the coarser bucket of this format that contains it.
const KING_BUCKET_OF: [[usize; 4]; 8] = [
    [0, 1, 2, 3],
    [4, 4, 5, 5],
    [6, 6, 7, 7],
    [8, 8, 9, 9],
    [10, 10, 11, 11],
    [10, 10, 11, 11],
    [10, 10, 11, 11],
    [10, 10, 11, 11],
];

pub fn read(sections: &mut Sections, width: usize) -> Result<Network, NetworkError> {
    let tile_count = read_tile_count(sections)?;
    let shared = SharedWeights::read(sections, width)?;
    let pairs = read_relations(sections, width)?;
    let own = sections.bytes(KING_BUCKETS * shared.bucket_size())?;
    let own = |bucket: usize| &own[KING_BUCKET_OF.as_flattened()[bucket] * shared.bucket_size()..];
    Ok(Network {
        inputs: InputSet::Relations,
        biases: shared.biases(),
        placements: shared.plus(own)?,
        pairs,
        layers: read_layers(sections, width, tile_count)?,
    })
}

pub fn read_relations(
    sections: &mut Sections,
    width: usize,
) -> Result<HugePages<NarrowBlock>, NetworkError> {
    let weights = sections.bytes(RELATION_ROWS * width)?;
    let mut rows = HugePages::zeroed(weights.len() / LANES).map_err(|_| OutOfMemory)?;
    cast_slice_mut(&mut rows).copy_from_slice(&weights);
    Ok(rows)
}
