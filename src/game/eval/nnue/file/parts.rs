//! The parts of a network that every format stores alike, and how they are arranged for the kernels.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut, pod_collect_to_vec};

use super::error::{MAX_NEURONS, NetworkError};
use super::sections::Sections;
use crate::board::{Piece, PieceKind};
use crate::game::eval::nnue::inputs::{KING_BUCKETS, PLACEMENTS, TALLIES};
use crate::game::eval::nnue::layers::{
    GROUP, GroupWeights, Layers, OUTPUT_BUCKETS, OutputLayer, RUN, TILE, Tile,
};
use crate::game::eval::nnue::quantisation::{LANES, VectorBlock};
use crate::game::memory::{HugePages, OutOfMemory};

/// A bias and the shared weights of 32 pieces must sum within an `i16`.
const MAX_SHARED_WEIGHT: u16 = i16::MAX as u16 / 33;
/// With weights up to this size, no sum in floating point becomes infinite.
const MAX_REAL_WEIGHT: f32 = 1e6;
/// A file has the second layer's weights in strips of so many inputs.
const STRIP: usize = 16;

/// The weights of placements that all king buckets share, followed by the biases.
pub struct SharedWeights(Vec<i16>);

impl SharedWeights {
    pub fn read(sections: &mut Sections, width: usize) -> Result<Self, NetworkError> {
        let weights = sections.numbers((PLACEMENTS + 1) * width, i16::from_le_bytes)?;
        let largest = weights.iter().map(|weight| weight.unsigned_abs()).fold(0, u16::max);
        if largest > MAX_SHARED_WEIGHT {
            Err(NetworkError::WeightTooLarge)
        } else {
            Ok(Self(weights))
        }
    }

    /// The size of one king bucket's weights.
    pub fn bucket_size(&self) -> usize {
        self.0.len() / (PLACEMENTS + 1) * PLACEMENTS
    }

    pub fn biases(&self) -> Vec<VectorBlock> {
        pod_collect_to_vec(&self.0[self.bucket_size()..])
    }

    /// The rows of all placements: these weights plus the `own` ones of each king bucket.
    pub fn plus<'a>(
        &self,
        own: impl Fn(usize) -> &'a [u8],
    ) -> Result<HugePages<VectorBlock>, NetworkError> {
        let mut rows = HugePages::zeroed(KING_BUCKETS * self.bucket_size() / LANES)
            .map_err(|_| OutOfMemory)?;
        let buckets = cast_slice_mut::<VectorBlock, i16>(&mut rows).chunks_mut(self.bucket_size());
        let piece_size = self.bucket_size() / Piece::COUNT;
        for (bucket, weights) in buckets.enumerate() {
            for (piece, weights) in Piece::ALL.iter().zip(weights.chunks_mut(piece_size)) {
                // A file has all of the viewer's pieces before those of the other side.
                let stored = piece.color().index() * PieceKind::ALL.len() + piece.kind().index();
                let shared = &self.0[stored * piece_size..];
                let own = &own(bucket)[stored * piece_size..];
                for ((weight, shared), own) in weights.iter_mut().zip(shared).zip(own) {
                    *weight = shared + i16::from(own.cast_signed());
                }
            }
        }
        Ok(rows)
    }
}

/// Reads the size of the second layer, in tiles.
pub fn read_tile_count(sections: &mut Sections) -> Result<usize, NetworkError> {
    match sections.word()? as usize {
        neurons @ 1..=MAX_NEURONS if neurons.is_multiple_of(TILE) => Ok(neurons / TILE),
        _ => Err(NetworkError::BadSecondLayer),
    }
}

/// Reads the last three sections, for a network whose sides have so many `products` each.
pub fn read_layers(
    sections: &mut Sections,
    products: usize,
    tile_count: usize,
) -> Result<Vec<Layers>, NetworkError> {
    let tile_size = TILE * (2 * products + TALLIES);
    let strips = sections.bytes(OUTPUT_BUCKETS * tile_count * tile_size)?;
    let mut reals = |bytes: usize| sections.numbers(OUTPUT_BUCKETS * bytes / 4, f32::from_le_bytes);
    let tiles: Vec<Tile> = pod_collect_to_vec(&reals(tile_count * size_of::<Tile>())?);
    let outputs: Vec<OutputLayer> = pod_collect_to_vec(&reals(size_of::<OutputLayer>())?);
    let bucket = |bucket: usize| {
        let weight = |neuron: usize, input: usize| {
            let tile = &strips[(bucket * tile_count + neuron / TILE) * tile_size..];
            tile[(input / STRIP * TILE + neuron % TILE) * STRIP + input % STRIP].cast_signed()
        };
        let tiles = tiles[bucket * tile_count..][..tile_count].to_vec();
        arrange_layers(products, weight, tiles, outputs[bucket])
    };
    (0..OUTPUT_BUCKETS).map(bucket).collect()
}

/// Puts the second layer's weights in the order that the kernels read. `weight` gives that of a
/// neuron and an input. The inputs are the `products` of the side to move, as many of the other
/// side, and then the tallies.
pub fn arrange_layers(
    products: usize,
    weight: impl Fn(usize, usize) -> i8,
    tiles: Vec<Tile>,
    output: OutputLayer,
) -> Result<Layers, NetworkError> {
    let mut reals =
        cast_slice::<_, f32>(&tiles).iter().chain(cast_slice(std::slice::from_ref(&output)));
    if !reals.all(|real| real.abs() <= MAX_REAL_WEIGHT) {
        return Err(NetworkError::WeightTooLarge);
    }
    let inputs = 2 * products + TALLIES;
    let mut weights = vec![GroupWeights::zeroed(); tiles.len() * inputs / GROUP];
    for input in 0..inputs {
        let place = match (input / products, input % products) {
            (side @ ..2, product) => (product / RUN * 2 + side) * RUN + product % RUN,
            _ => input,
        };
        for neuron in 0..tiles.len() * TILE {
            let group = &mut weights[(neuron / TILE * inputs + place) / GROUP];
            group.0[neuron % TILE][place % GROUP] = weight(neuron, input);
        }
    }
    Ok(Layers { weights, tiles, output })
}
