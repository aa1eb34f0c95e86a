//! The forward and backward pass over one group of neurons.
//!
//! Nearly all the time goes into adding rows of the hidden layer, so those rows are 16-bit
//! integers, which are twice as fast as floats and stay in the first cache. In the forward pass
//! they are the very weights that the engine will use, so training makes up for their rounding.

use std::array;

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use multiversion::multiversion;

use super::model::{GROUP, Group, Lanes};
use crate::game::eval::network::{Block, HIDDEN_ONE, features};

/// The most examples in one pass.
pub const CHUNK: usize = 1024;
/// What a neuron's rounded slopes may add up to, less the worst that rounding adds.
const SLOPE_BUDGET: f32 = (i16::MAX as usize - CHUNK) as f32;

pub type Rows = [Block; features::COUNT];

pub struct Example {
    /// Each piece's feature for the side to move and for the other side.
    pub features: ArrayVec<[u16; 2], 32>,
    pub bucket: usize,
    pub target: f32,
}

#[inline(always)]
fn lanes(value: impl Fn(usize) -> f32) -> Lanes {
    let mut result = Lanes::zeroed();
    for lane in 0..GROUP {
        result.0[lane] = value(lane);
    }
    result
}

#[inline(always)]
fn add(sum: &mut Lanes, term: Lanes) {
    *sum = lanes(|lane| sum.0[lane] + term.0[lane]);
}

#[inline(always)]
fn add_row(sum: &mut Block, row: &Block) {
    (0..GROUP).for_each(|lane| sum.0[lane] = sum.0[lane].wrapping_add(row.0[lane]));
}

/// Rounds by pushing the fraction out of the mantissa, which unlike `as` compiles to vectors.
#[inline(always)]
fn rounded(values: &Lanes, scales: &Lanes) -> Block {
    const SHIFT: f32 = (3 << 22) as f32;
    let mut block = Block::zeroed();
    for lane in 0..GROUP {
        block.0[lane] = (values.0[lane] * scales.0[lane] + SHIFT).to_bits() as i16;
    }
    block
}

/// Keeps the compiler from vectorising across rows, with slow gathers, instead of along them.
#[inline(always)]
fn one_by_one<T>(rows: &[T]) -> impl Iterator<Item = &T> {
    rows.iter().map(std::hint::black_box)
}

#[inline(always)]
fn activation(clipped: &Block) -> Lanes {
    lanes(|lane| f32::from(clipped.0[lane]) * f32::from(HIDDEN_ONE).recip())
}

/// Notes each example's clipped sums, and adds this group's part of its output to `terms`.
#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
pub fn forward(
    group: &Group,
    examples: &[Example],
    rows: &mut Rows,
    clipped: &mut [[Block; 2]],
    terms: &mut [Lanes],
) {
    let scale = Lanes([HIDDEN_ONE.into(); GROUP]);
    for (row, weights) in rows.iter_mut().zip(one_by_one(&group.hidden)) {
        *row = rounded(weights, &scale);
    }
    let biases = rounded(&group.hidden_biases, &scale);
    for (example, clipped) in examples.iter().zip(&mut *clipped) {
        let (mut ours, mut theirs) = (biases, biases);
        for features in &example.features {
            add_row(&mut ours, &rows[usize::from(features[0])]);
            add_row(&mut theirs, &rows[usize::from(features[1])]);
        }
        for (clipped, sums) in clipped.iter_mut().zip([ours, theirs]) {
            (0..GROUP).for_each(|lane| clipped.0[lane] = sums.0[lane].clamp(0, HIDDEN_ONE));
        }
    }
    for ((example, clipped), terms) in examples.iter().zip(clipped).zip(terms) {
        let mut sum = Lanes([group.output_biases.0[example.bucket] / GROUP as f32; GROUP]);
        for (clipped, weights) in clipped.iter().zip(&group.output[example.bucket]) {
            let active = activation(clipped);
            add(&mut sum, lanes(|lane| active.0[lane] * active.0[lane] * weights.0[lane]));
        }
        add(terms, sum);
    }
}

/// Adds the output layer's gradient, and passes each example's `slope` back to its hidden sums.
#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
pub fn backward_to_sums(
    group: &Group,
    gradient: &mut Group,
    examples: &[Example],
    clipped: &[[Block; 2]],
    slopes: &[f32],
    sum_slopes: &mut [[Lanes; 2]],
) {
    for (index, (example, &slope)) in examples.iter().zip(slopes).enumerate() {
        gradient.output_biases.0[example.bucket] += slope;
        for side in 0..2 {
            let (clipped, weights) = (&clipped[index][side], &group.output[example.bucket][side]);
            let active = activation(clipped);
            let by_weight = lanes(|lane| slope * active.0[lane] * active.0[lane]);
            add(&mut gradient.output[example.bucket][side], by_weight);
            sum_slopes[index][side] = lanes(|lane| {
                let unsaturated = if clipped.0[lane] < HIDDEN_ONE { active.0[lane] } else { 0.0 };
                2.0 * slope * weights.0[lane] * unsaturated
            });
        }
    }
}

/// Adds the hidden layer's gradient. Each neuron's slopes are scaled so that no sum overflows.
#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
pub fn backward_to_features(
    gradient: &mut Group,
    examples: &[Example],
    sum_slopes: &[[Lanes; 2]],
    rows: &mut Rows,
) {
    let (mut total, mut magnitude) = (Lanes::zeroed(), Lanes([1e-12; GROUP]));
    for slopes in one_by_one(sum_slopes[..examples.len()].as_flattened()) {
        add(&mut total, *slopes);
        add(&mut magnitude, lanes(|lane| slopes.0[lane].abs()));
    }
    add(&mut gradient.hidden_biases, total);
    let scales = Lanes(array::from_fn(|lane| SLOPE_BUDGET / magnitude.0[lane]));
    rows.fill(Block::zeroed());
    for (example, slopes) in examples.iter().zip(sum_slopes) {
        let (ours, theirs) = (rounded(&slopes[0], &scales), rounded(&slopes[1], &scales));
        for features in &example.features {
            add_row(&mut rows[usize::from(features[0])], &ours);
            add_row(&mut rows[usize::from(features[1])], &theirs);
        }
    }
    let units = Lanes(scales.0.map(f32::recip));
    for (weights, row) in gradient.hidden.iter_mut().zip(one_by_one(rows)) {
        add(weights, lanes(|lane| f32::from(row.0[lane]) * units.0[lane]));
    }
}
