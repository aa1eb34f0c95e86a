//! The layers after the accumulators.
//!
//! The second has 8-bit weights. The rest is small, and in floating point: every sum is taken in a
//! fixed order, so all machines get the same bits.

use bytemuck::{Pod, Zeroable};

/// The number of pieces picks one of so many sets of these layers.
pub const OUTPUT_BUCKETS: usize = 8;
/// The second layer's neurons come in tiles of so many. Our networks have one tile.
pub const TILE: usize = 16;
/// The third layer's neurons.
pub const THIRD_WIDTH: usize = 32;
/// The second layer weighs its inputs in groups of so many, and skips a group that is all zeros.
pub const GROUP: usize = 4;
/// The two sides' products take turns in runs of so many, since that is how vectors are packed.
pub const RUN: usize = 8;

pub fn output_bucket(piece_count: u32) -> usize {
    (piece_count.saturating_sub(2) as usize / 4).min(OUTPUT_BUCKETS - 1)
}

/// The weights of a group of inputs, for each neuron of a tile.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct GroupWeights(pub [[i8; GROUP]; TILE]);

/// The layers of one output bucket.
#[derive(Clone)]
pub struct Layers {
    /// The second layer's weights, by tile and then by group. The products' groups come before the
    /// tallies'.
    pub weights: Vec<GroupWeights>,
    pub tiles: Vec<Tile>,
    pub output: OutputLayer,
}

/// The floating-point weights of `TILE` neurons of the second layer, which act on their integer
/// totals.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Tile {
    pub scales: [f32; TILE],
    pub biases: [f32; TILE],
    /// The weights of a skip connection, straight to the output.
    pub skip: [f32; TILE],
    /// The third layer's weights for each ReLU, and for each clipped square.
    pub third_weights: [[[f32; THIRD_WIDTH]; TILE]; 2],
}

/// The third layer's biases, and the output neuron.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct OutputLayer {
    /// The third layer's biases.
    pub biases: [f32; THIRD_WIDTH],
    /// The output's weight for each neuron of the third layer.
    pub weights: [f32; THIRD_WIDTH],
    pub bias: f32,
}

/// The sums to which each tile adds its part.
pub struct OutputSums {
    /// The third layer's sums.
    third: [f32; THIRD_WIDTH],
    /// The sums of the skip connection.
    skipped: [f32; TILE],
}

impl Tile {
    /// Adds this tile's part to the `output_sums`.
    #[inline(always)]
    pub fn propagate(&self, totals: &[i32; TILE], output_sums: &mut OutputSums) {
        let mut sums = self.biases;
        for neuron in 0..TILE {
            sums[neuron] += totals[neuron] as f32 * self.scales[neuron];
            output_sums.skipped[neuron] += sums[neuron] * self.skip[neuron];
        }
        let [rectified, squared] = activations(&sums);
        for neuron in 0..TILE {
            let first = &self.third_weights[0][neuron];
            let second = &self.third_weights[1][neuron];
            for next in 0..THIRD_WIDTH {
                output_sums.third[next] +=
                    rectified[neuron] * first[next] + squared[neuron] * second[next];
            }
        }
    }
}

/// Each neuron of the second layer gives its ReLU, and its square up to 1.
#[inline(always)]
fn activations(sums: &[f32; TILE]) -> [[f32; TILE]; 2] {
    let mut both = [[0.0; TILE]; 2];
    for (neuron, sum) in sums.iter().enumerate() {
        both[0][neuron] = sum.max(0.0);
        both[1][neuron] = (sum * sum).min(1.0);
    }
    // This forces them into memory, from where a CPU broadcasts a number to a vector at no cost.
    std::hint::black_box(&mut both);
    both
}

impl OutputLayer {
    #[inline(always)]
    pub fn begin(&self) -> OutputSums {
        OutputSums { third: self.biases, skipped: [0.0; TILE] }
    }

    #[inline(always)]
    pub fn output(&self, output_sums: &OutputSums) -> f32 {
        let term = |neuron: usize| output_sums.third[neuron].max(0.0) * self.weights[neuron];
        let mut terms = output_sums.skipped;
        for (lane, sum) in terms.iter_mut().enumerate() {
            *sum += term(lane) + term(TILE + lane);
        }
        // Without this the compiler works back from the last sums, in vectors of only two.
        std::hint::black_box(&mut terms);
        for half in [8, 4, 2, 1] {
            for lane in 0..half {
                terms[lane] += terms[half + lane];
            }
        }
        terms[0] + self.bias
    }
}
