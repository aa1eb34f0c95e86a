//! The neural evaluation: `(inputs -> width) x 2 -> 1`, with one output for each range of material.

mod accumulator;
pub mod features;
mod file;
mod kernel;
pub mod scene;

use std::sync::{Arc, LazyLock};

pub use accumulator::Accumulators;
use file::NetworkError;
use kernel::LANES;
pub use kernel::{Block, Kernel, NarrowBlock};

/// What a hidden weight of 1.0 is stored as, and so where an activation is clipped.
pub const HIDDEN_ONE: i16 = 255;
/// What an output weight of 1.0 is stored as.
pub const OUTPUT_ONE: i16 = 64;
/// The score for an output of 1.0.
pub const SCORE_SCALE: i64 = 340;
/// The kernels' sums cannot overflow up to this width.
pub const MAX_WIDTH: usize = 1024;
pub const WIDTH_STEP: usize = LANES;

/// `default.nnue`, unless the build script was told of another file.
static EMBEDDED: LazyLock<Result<Arc<Network>, NetworkError>> =
    LazyLock::new(|| Network::from_bytes(include_bytes!(env!("EMBEDDED_NETWORK"))).map(Arc::new));

/// Quantised weights. Each row is `blocks` blocks long.
pub struct Network {
    pub(crate) blocks: usize,
    /// A row for each placement, then the row of biases.
    pub(crate) placements: Vec<Block>,
    pub(crate) relations: Vec<NarrowBlock>,
    /// For each bucket, a row for the side to move and a row for the other side.
    pub(crate) output: Vec<Block>,
    pub(crate) output_biases: [i32; features::BUCKETS],
}

impl Network {
    pub fn embedded() -> Arc<Self> {
        Arc::clone(EMBEDDED.as_ref().expect("it is checked at the start"))
    }

    pub fn check_embedded() -> Result<(), &'static NetworkError> {
        EMBEDDED.as_ref().map(drop)
    }

    fn hidden_biases(&self) -> &[Block] {
        &self.placements[features::PLACEMENT_COUNT * self.blocks..]
    }

    /// The score from the hidden sums of the side to move and of the other side.
    fn score(&self, kernel: Kernel, sums: [&[Block]; 2], bucket: usize) -> i32 {
        let row = |side| &self.output[(2 * bucket + side) * self.blocks..][..self.blocks];
        let squares = kernel.weigh_squares(sums, [row(0), row(1)]);
        let output = squares / i64::from(HIDDEN_ONE) + i64::from(self.output_biases[bucket]);
        (output * SCORE_SCALE / i64::from(HIDDEN_ONE * OUTPUT_ONE)) as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sums wrap round, so a network that broke this would give absurd scores, but no crash.
    #[test]
    fn no_position_overflows_the_sums_of_the_embedded_network() {
        let network = Network::embedded();
        for (block, lane) in (0..network.blocks * LANES).map(|at| (at / LANES, at % LANES)) {
            let largest = |count: usize, mut weights: Vec<i32>| -> i32 {
                weights.sort_unstable_by_key(|weight| -weight.abs());
                weights[..count].iter().map(|weight| weight.abs()).sum()
            };
            let placements = network.placements[block..].iter().step_by(network.blocks);
            let relations = network.relations[block..].iter().step_by(network.blocks);
            // Two neighbours can share an input, so each weight of a relation may count twice.
            let bound = largest(33, placements.map(|row| row.0[lane].into()).collect())
                + 2 * largest(
                    features::MAX_RELATIONS / 2,
                    relations.map(|row| row.0[lane].into()).collect(),
                );
            assert!(bound <= i16::MAX.into(), "neuron {block}.{lane} could reach {bound}");
        }
    }
}
