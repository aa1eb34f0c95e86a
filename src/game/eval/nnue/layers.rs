//! The layers after the accumulators.
//!
//! The second has 8-bit weights. The rest is small, and in floating point: every sum is taken in a
//! fixed order, so all machines get the same bits.

use bytemuck::{Pod, Zeroable};

use super::quantisation::round;
use super::tallies::TALLIES;

/// The second layer's neurons come in tiles of so many. Our networks have one tile.
pub const TILE: usize = 16;
/// The third layer's neurons.
pub const THIRD: usize = 32;

/// The second layer reads the neurons of the side to move, those of the other side, and the tallies.
pub const fn second_layer_inputs(width: usize) -> usize {
    2 * width + TALLIES
}

/// Inputs are weighed so many at a time.
pub const STRIP: usize = 16;

/// The weights of a strip of inputs, for each neuron of a tile.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Strip(pub [[i8; STRIP]; TILE]);

impl Strip {
    /// Rounds a neuron's weights into the `strips` as finely as they allow, and returns their unit.
    #[inline(always)]
    pub fn quantise(strips: &mut [Self], neuron: usize, weights: &[f32]) -> f32 {
        // The bits of positive floats have the same order, and compare faster.
        let largest = weights.iter().map(|weight| weight.abs().to_bits()).fold(0, u32::max);
        let scale = f32::from(i8::MAX) / f32::from_bits(largest).max(1e-9);
        for (strip, weights) in strips.iter_mut().zip(weights.as_chunks::<STRIP>().0) {
            (0..STRIP).for_each(|at| strip.0[neuron][at] = round(weights[at] * scale) as i8);
        }
        scale.recip()
    }
}

/// What becomes of the totals of one tile.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Tile {
    pub scales: [f32; TILE],
    pub biases: [f32; TILE],
    /// The weights of a skip connection, straight to the output.
    pub skip: [f32; TILE],
    /// The third layer's weights for each ReLU, and for each clipped square.
    pub onward: [[[f32; THIRD]; TILE]; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct OutputLayer {
    /// The third layer's.
    pub biases: [f32; THIRD],
    pub weights: [f32; THIRD],
    pub bias: f32,
}

/// What the tiles add up to.
pub struct Signals {
    /// The third layer's sums.
    pub third: [f32; THIRD],
    skipped: [f32; TILE],
}

impl Tile {
    /// Adds this tile's part to the `signals`, and returns its neurons' sums.
    #[inline(always)]
    pub fn feed(&self, totals: &[i32; TILE], signals: &mut Signals) -> [f32; TILE] {
        let mut sums = self.biases;
        for neuron in 0..TILE {
            sums[neuron] += totals[neuron] as f32 * self.scales[neuron];
            signals.skipped[neuron] += sums[neuron] * self.skip[neuron];
        }
        let [rectified, squared] = activations(&sums);
        for neuron in 0..TILE {
            let (first, second) = (&self.onward[0][neuron], &self.onward[1][neuron]);
            for next in 0..THIRD {
                signals.third[next] +=
                    rectified[neuron] * first[next] + squared[neuron] * second[next];
            }
        }
        sums
    }
}

/// Each neuron of the second layer gives its ReLU, and its square up to 1.
#[inline(always)]
pub fn activations(sums: &[f32; TILE]) -> [[f32; TILE]; 2] {
    let mut both = [[0.0; TILE]; 2];
    for (neuron, sum) in sums.iter().enumerate() {
        (both[0][neuron], both[1][neuron]) = (sum.max(0.0), (sum * sum).min(1.0));
    }
    // In memory, from where a CPU can spread a number over a vector for nothing.
    std::hint::black_box(&mut both);
    both
}

impl OutputLayer {
    #[inline(always)]
    pub fn begin(&self) -> Signals {
        Signals { third: self.biases, skipped: [0.0; TILE] }
    }

    #[inline(always)]
    pub fn output(&self, signals: &Signals) -> f32 {
        let term = |neuron: usize| signals.third[neuron].max(0.0) * self.weights[neuron];
        let mut terms = signals.skipped;
        (0..TILE).for_each(|lane| terms[lane] += term(lane) + term(TILE + lane));
        // Without this the compiler works back from the last sums, in vectors of only two.
        std::hint::black_box(&mut terms);
        for half in [8, 4, 2, 1] {
            (0..half).for_each(|lane| terms[lane] += terms[half + lane]);
        }
        terms[0] + self.bias
    }
}
