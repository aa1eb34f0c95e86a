//! The neural evaluation: `(768 -> width) x 2 -> 1`, with one output for each range of material.

mod accumulator;
pub mod features;
mod file;
mod kernel;

use std::sync::{Arc, LazyLock};

pub use accumulator::Accumulators;
use kernel::LANES;
pub use kernel::{Block, Kernel};

/// What a hidden weight of 1.0 is stored as, and so where an activation is clipped.
pub const HIDDEN_ONE: i16 = 255;
/// What an output weight of 1.0 is stored as.
pub const OUTPUT_ONE: i16 = 64;
/// The score for an output of 1.0.
pub const SCORE_SCALE: i64 = 340;
/// The kernels' sums cannot overflow up to this width.
pub const MAX_WIDTH: usize = 1024;
pub const WIDTH_STEP: usize = LANES;

static EMBEDDED: LazyLock<Arc<Network>> = LazyLock::new(|| {
    Arc::new(Network::from_bytes(include_bytes!("default.nnue")).expect("tests load it"))
});

/// Quantised weights. Each row is `blocks` blocks long.
pub struct Network {
    blocks: usize,
    /// A row for each feature, then the row of biases.
    hidden: Vec<Block>,
    /// For each bucket, a row for the side to move and a row for the other side.
    output: Vec<Block>,
    output_biases: [i32; features::BUCKETS],
}

impl Network {
    pub fn embedded() -> Arc<Self> {
        Arc::clone(&EMBEDDED)
    }

    fn hidden_row(&self, feature: usize) -> &[Block] {
        &self.hidden[feature * self.blocks..][..self.blocks]
    }

    fn hidden_biases(&self) -> &[Block] {
        self.hidden_row(features::COUNT)
    }

    /// The score from the hidden sums of the side to move and of the other side.
    fn score(&self, kernel: Kernel, sums: [&[Block]; 2], bucket: usize) -> i32 {
        let row = |side| &self.output[(2 * bucket + side) * self.blocks..][..self.blocks];
        let squares = kernel.weigh_squares(sums, [row(0), row(1)]);
        let output = squares / i64::from(HIDDEN_ONE) + i64::from(self.output_biases[bucket]);
        (output * SCORE_SCALE / i64::from(HIDDEN_ONE * OUTPUT_ONE)) as i32
    }
}
