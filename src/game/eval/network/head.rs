//! A small second layer, which corrects the output from the parts that add up to it.
//!
//! The kernels get those parts for nothing, as the lanes of their vectors. Each sum here has a
//! fixed order, so every CPU rounds alike.

use bytemuck::{Pod, Zeroable};
use multiversion::multiversion;

pub use super::kernel::PARTS;
use super::kernel::{Block, LANES};
use super::{HIDDEN_ONE, OUTPUT_ONE};

/// What a weight of 1.0 is stored as.
const HEAD_ONE: f32 = 1024.0;
/// What a part of 1.0 comes to: a squared activation times an output weight.
const PART_ONE: f32 = HIDDEN_ONE as f32 * HIDDEN_ONE as f32 * OUTPUT_ONE as f32;

/// A number for each neuron of a head.
pub type Row = [f32; LANES];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Head {
    pub weights: [Row; PARTS],
    pub biases: Row,
    pub output: Row,
}

pub type StoredHead = [Block; size_of::<Head>() / size_of::<Row>()];

impl Head {
    pub fn from_stored(rows: &StoredHead) -> Self {
        bytemuck::cast(rows.map(|row| row.0.map(|weight| f32::from(weight) / HEAD_ONE)))
    }

    #[cfg(feature = "lab")]
    pub fn stored(&self) -> StoredHead {
        let rows: &[Row] = bytemuck::cast_slice(std::slice::from_ref(self));
        std::array::from_fn(|at| Block(rows[at].map(|weight| (weight * HEAD_ONE).round() as i16)))
    }

    #[inline(always)]
    pub fn activations(&self, parts: &[f32; PARTS]) -> Row {
        let mut sums = self.biases;
        for (part, weights) in parts.iter().zip(&self.weights) {
            sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += part * weight);
        }
        sums.iter_mut().for_each(|sum| *sum = if *sum > 0.0 { *sum } else { 0.0 });
        sums
    }
}

/// Adds the products in eight lanes, and then those in halves.
#[inline(always)]
pub fn dot(left: &Row, right: &Row) -> f32 {
    let mut lanes = [0.0; 8];
    for (left, right) in left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0) {
        (0..8).for_each(|lane| lanes[lane] += left[lane] * right[lane]);
    }
    // Without this the compiler works back from the last sums, in vectors of only two.
    let [a, b, c, d, e, f, g, h] = std::hint::black_box(lanes);
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

/// What to add to the output, given its `parts` as the kernels sum them.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn correction(head: &Head, parts: &[i32; PARTS]) -> f32 {
    let mut scaled = [PART_ONE.recip(); PARTS];
    scaled.iter_mut().zip(parts).for_each(|(scaled, &part)| *scaled *= part as f32);
    dot(&head.output, &head.activations(&scaled))
}
