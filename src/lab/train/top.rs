//! The step from the parts of the output to the output, and back.

use std::array;

use bytemuck::{Pod, Zeroable, cast, cast_mut, cast_ref};

use super::lanes::{GROUP, Lanes};
use crate::game::eval::nnue::Block;
use crate::game::eval::nnue::head::{HEAD_ONE, PARTS, STRIPES, StoredHead};

/// A number for each neuron of a head.
type Row = [f32; GROUP];
/// An output's terms by side and stripe, or the loss's slopes by them. Two make a part.
pub type HeadTerms = [[Lanes; STRIPES]; 2];

/// The engine's head in floating point, in the order in which it is stored.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FloatHead {
    pub weights: [Row; PARTS],
    pub biases: Row,
    pub output: Row,
}

impl FloatHead {
    pub fn from_stored(rows: &StoredHead) -> Self {
        cast(rows.map(|row| row.0.map(|weight| f32::from(weight) / HEAD_ONE as f32)))
    }

    pub fn stored(&self) -> StoredHead {
        let rows: &[Row; PARTS + 2] = cast_ref(self);
        rows.map(|row| Block(row.map(|weight| (weight * HEAD_ONE as f32).round() as i16)))
    }
}

/// The weights of a bucket that belong to no group.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Top {
    pub head: FloatHead,
    pub bias: f32,
}

/// What the forward pass leaves for the backward one.
pub struct Trace {
    pub output: f32,
    parts: [f32; PARTS],
    activations: Row,
}

impl Top {
    #[inline(always)]
    pub fn forward(&self, terms: &HeadTerms) -> Trace {
        let pairs: &[[f32; 2]; PARTS] = cast_ref(terms);
        let parts = array::from_fn(|part| pairs[part][0] + pairs[part][1]);
        let mut sums = self.head.biases;
        parts.iter().zip(&self.head.weights).for_each(|(&part, row)| add(&mut sums, part, row));
        let activations = array::from_fn(|neuron| sums[neuron].max(0.0));
        let output = parts.iter().sum::<f32>() + self.bias + dot(&self.head.output, &activations);
        Trace { output, parts, activations }
    }

    /// Adds to the `gradient`, and turns the loss's `slope` by the output into those by the terms.
    #[inline(always)]
    pub fn backward(&self, gradient: &mut Self, trace: &Trace, slope: f32) -> HeadTerms {
        let by_sums: Row = array::from_fn(|neuron| {
            slope * self.head.output[neuron] * f32::from(trace.activations[neuron] > 0.0)
        });
        gradient.bias += slope;
        add(&mut gradient.head.output, slope, &trace.activations);
        add(&mut gradient.head.biases, 1.0, &by_sums);
        let mut by_terms = HeadTerms::zeroed();
        for (part, pair) in cast_mut::<_, [[f32; 2]; PARTS]>(&mut by_terms).iter_mut().enumerate() {
            add(&mut gradient.head.weights[part], trace.parts[part], &by_sums);
            *pair = [slope + dot(&self.head.weights[part], &by_sums); 2];
        }
        by_terms
    }
}

#[inline(always)]
fn add(sum: &mut Row, factor: f32, row: &Row) {
    *sum = array::from_fn(|neuron| sum[neuron] + factor * row[neuron]);
}

/// Adds the products in eight lanes, and then those in halves.
#[inline(always)]
fn dot(left: &Row, right: &Row) -> f32 {
    let mut lanes = [0.0; 8];
    for (left, right) in left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0) {
        (0..8).for_each(|lane| lanes[lane] += left[lane] * right[lane]);
    }
    // Without this the compiler works back from the last sums, in vectors of only two.
    let [a, b, c, d, e, f, g, h] = std::hint::black_box(lanes);
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}
