//! A small second layer, which corrects the output from the parts that add up to it.
//!
//! The kernels get those parts for nothing, as the lanes of their vectors.

use std::array;

use bytemuck::{Pod, Zeroable, cast, cast_ref, cast_slice, cast_slice_mut};

use super::quantisation::{Block, HIDDEN_ONE, LANES, OUTPUT_ONE};

/// A row's blocks take turns at so many stripes. Two neighbouring lanes of a stripe make a part.
pub const STRIPES: usize = 2;
pub const PARTS_PER_STRIPE: usize = LANES / 2;
/// Those of the side to move, and then those of the other side.
pub const PARTS: usize = 2 * STRIPES * PARTS_PER_STRIPE;
/// What a weight of 1.0 is stored as.
pub const HEAD_ONE: i32 = 1024;
/// What a part of 1.0 comes to: a squared activation times an output weight.
const PART_ONE: i32 = HIDDEN_ONE as i32 * HIDDEN_ONE as i32 * OUTPUT_ONE as i32;

/// Rows with a number for each neuron: the weights of each part, the biases, the output weights.
pub type StoredHead = [Block; PARTS + 2];

/// 32-bit numbers, aligned for any vector.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Totals(pub [i32; LANES]);

/// Its totals are in the unit of the parts. They may wrap round, but only with absurd weights.
#[derive(Clone)]
pub struct Head {
    /// For each two parts, each neuron's two weights: CPUs multiply and add such pairs at once.
    weights: [[Block; 2]; PARTS / 2],
    biases: Totals,
    output: Totals,
}

impl Head {
    pub fn from_stored([weights @ .., biases, output]: &StoredHead) -> Self {
        let interleaved = |[first, second]: [Block; 2]| -> [[i16; 2]; LANES] {
            array::from_fn(|neuron| [first.0[neuron], second.0[neuron]])
        };
        Self {
            weights: array::from_fn(|pair| cast(interleaved(weights.as_chunks().0[pair]))),
            biases: Totals(biases.0.map(|bias| i32::from(bias) * (PART_ONE / HEAD_ONE))),
            output: Totals(output.0.map(i32::from)),
        }
    }

    /// What to add to the sum of the `parts`. Always inlined, to get its caller's instruction set.
    #[inline(always)]
    pub fn correction<V: Pod>(
        &self,
        parts: &[i32; PARTS],
        add_products: impl Fn(V, V, V) -> V,
    ) -> i32 {
        let mut inputs = [0; PARTS];
        for (input, &part) in inputs.iter_mut().zip(parts) {
            *input = shrink(part).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        }
        let mut totals = [self.biases];
        let pairs: &[[i16; 2]; PARTS / 2] = cast_ref(&inputs);
        for (&pair, weights) in pairs.iter().zip(&self.weights) {
            let repeated: Block = cast([cast::<_, i32>(pair); LANES / 2]);
            let pair: V = cast_slice(&[repeated])[0];
            for (total, &weights) in cast_slice_mut(&mut totals).iter_mut().zip(cast_slice(weights))
            {
                *total = add_products(*total, pair, weights);
            }
        }
        let term = |(&total, &weight): (&i32, &i32)| shrink(total.max(0)).wrapping_mul(weight);
        totals[0].0.iter().zip(&self.output.0).map(term).fold(0, i32::wrapping_add)
    }
}

/// Divides by what a multiplication by a weight adds, and rounds.
#[inline(always)]
fn shrink(value: i32) -> i32 {
    value.wrapping_add(HEAD_ONE / 2) >> HEAD_ONE.ilog2()
}
