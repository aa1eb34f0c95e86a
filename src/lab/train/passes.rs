//! The forward and backward pass over one group of neurons.
//!
//! Nearly all the time goes into adding rows of the hidden layer, so those rows are 16-bit
//! integers, which are twice as fast as floats and stay in a near cache. In the forward pass
//! they are the very weights that the engine will use, so training makes up for their rounding.

use bytemuck::Zeroable;
use multiversion::multiversion;

use super::chunk::{CHUNK, Chunk, Quad};
use super::lanes::{GROUP, Lanes};
use super::model::{Group, INPUTS, KING_BUCKET_STEP};
use crate::game::eval::nnue::features::{PLACEMENT_COUNT, RELATION_COUNT};
use crate::game::eval::nnue::{Block, HIDDEN_ONE};

/// What a neuron's rounded slopes may add up to, less the worst that rounding adds.
const SLOPE_BUDGET: f32 = (i16::MAX as usize - CHUNK) as f32;

/// Weights or slopes. There is a row for every `u16`, which spares the checks of bounds.
pub type Rows = [Block; 1 << 16];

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
fn sum_rows(mut sum: Block, rows: &Rows, numbers: &[Quad]) -> Block {
    for quad in numbers {
        let [a, b, c, d] = quad.map(|number| &rows[usize::from(number)].0);
        for lane in 0..GROUP {
            let four = a[lane].wrapping_add(b[lane]).wrapping_add(c[lane].wrapping_add(d[lane]));
            sum.0[lane] = sum.0[lane].wrapping_add(four);
        }
    }
    sum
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

/// Notes each example's clipped sums, and adds this group's part of its output to its stripe's `terms`.
#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
pub fn forward(
    group: &Group,
    chunk: &Chunk,
    rows: &mut Rows,
    clipped: &mut [[Block; 2]],
    terms: &mut [[Lanes; 2]],
) {
    let Chunk { examples, inputs, .. } = chunk;
    let scale = Lanes([HIDDEN_ONE.into(); GROUP]);
    let coarse = Lanes([f32::from(HIDDEN_ONE) / f32::from(KING_BUCKET_STEP); GROUP]);
    let (relations, by_king) = group.hidden.split_at(RELATION_COUNT);
    for (row, weights) in rows.iter_mut().zip(one_by_one(relations)) {
        *row = rounded(weights, &scale);
    }
    let placements = one_by_one(by_king).zip(group.shared.iter().cycle());
    for (row, (own, shared)) in rows[RELATION_COUNT..].iter_mut().zip(placements) {
        let (own, shared) = (rounded(own, &coarse), rounded(shared, &scale));
        (0..GROUP).for_each(|lane| row.0[lane] = own.0[lane] * KING_BUCKET_STEP + shared.0[lane]);
    }
    let biases = rounded(&group.hidden_biases, &scale);
    for (example, clipped) in examples.iter().zip(&mut *clipped) {
        for (clipped, own) in clipped.iter_mut().zip(&example.inputs) {
            let sums = sum_rows(biases, rows, &inputs[own.clone()]);
            (0..GROUP).for_each(|lane| clipped.0[lane] = sums.0[lane].clamp(0, HIDDEN_ONE));
        }
    }
    for ((example, clipped), terms) in examples.iter().zip(clipped).zip(terms) {
        for ((clipped, weights), sum) in
            clipped.iter().zip(&group.output[example.bucket]).zip(terms)
        {
            let active = activation(clipped);
            add(sum, lanes(|lane| active.0[lane] * active.0[lane] * weights.0[lane]));
        }
    }
}

/// The slope of the loss by one side's sums, given its `slopes` by the terms of the output.
#[inline(always)]
fn by_sums(clipped: &Block, weights: &Lanes, slopes: &Lanes) -> Lanes {
    let active = activation(clipped);
    lanes(|lane| {
        let unsaturated = if clipped.0[lane] < HIDDEN_ONE { active.0[lane] } else { 0.0 };
        2.0 * slopes.0[lane] * weights.0[lane] * unsaturated
    })
}

/// Adds the gradient of all but the hidden weights. Returns for each neuron the scale at which no
/// sum of its rounded slopes overflows.
#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
pub fn backward_to_sums(
    group: &Group,
    gradient: &mut Group,
    chunk: &Chunk,
    clipped: &[[Block; 2]],
    slopes: &[[Lanes; 2]],
) -> Lanes {
    let (mut total, mut magnitude) = (Lanes::zeroed(), Lanes([1e-12; GROUP]));
    for ((example, clipped), slopes) in chunk.examples.iter().zip(one_by_one(clipped)).zip(slopes) {
        for (side, (clipped, slopes)) in clipped.iter().zip(slopes).enumerate() {
            let active = activation(clipped);
            let by_weights = lanes(|lane| slopes.0[lane] * active.0[lane] * active.0[lane]);
            add(&mut gradient.output[example.bucket][side], by_weights);
            let by_sums = by_sums(clipped, &group.output[example.bucket][side], slopes);
            add(&mut total, by_sums);
            add(&mut magnitude, lanes(|lane| by_sums.0[lane].abs()));
        }
    }
    add(&mut gradient.hidden_biases, total);
    // The worst case is an input that meets all the slopes of one sign.
    lanes(|lane| 2.0 * SLOPE_BUDGET / (magnitude.0[lane] + total.0[lane].abs()))
}

/// Adds the gradient of the hidden weights.
#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
pub fn backward_to_inputs(
    group: &Group,
    gradient: &mut Group,
    chunk: &Chunk,
    clipped: &[[Block; 2]],
    slopes: &[[Lanes; 2]],
    scales: &Lanes,
    rows: &mut Rows,
) {
    let examples = chunk.examples.iter().zip(one_by_one(clipped)).zip(slopes);
    for (((example, clipped), slopes), rows) in examples.zip(rows.as_chunks_mut::<2>().0) {
        for side in 0..2 {
            let weights = &group.output[example.bucket][side];
            rows[side] = rounded(&by_sums(&clipped[side], weights, &slopes[side]), scales);
        }
    }
    let units = Lanes(scales.0.map(f32::recip));
    for (input, users) in chunk.users_by_input[..INPUTS].iter().enumerate() {
        if users.is_empty() {
            continue;
        }
        let sum = sum_rows(Block::zeroed(), rows, &chunk.users[users.clone()]);
        let by_weights = lanes(|lane| f32::from(sum.0[lane]) * units.0[lane]);
        add(&mut gradient.hidden[input], by_weights);
        if let Some(placement) = input.checked_sub(RELATION_COUNT) {
            add(&mut gradient.shared[placement % PLACEMENT_COUNT], by_weights);
        }
    }
}
