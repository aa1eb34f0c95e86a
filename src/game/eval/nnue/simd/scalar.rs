//! The kernels in plain Rust, which define the right results.

use std::array::from_fn;

use bytemuck::cast;

use super::propagation::{Activations, Operations, Propagation, list_by_table};
use super::update::{Arithmetic, Update};
use crate::game::eval::nnue::layers::{GROUP, RUN};
use crate::game::eval::nnue::quantisation::{HIDDEN_ONE, PRODUCT_SHIFT, VectorBlock};

type ScalarVector = [i16; RUN];

pub fn update(new: &mut [VectorBlock], update: &Update) {
    let math = Arithmetic {
        add: |a: ScalarVector, b: ScalarVector| from_fn(|lane| a[lane].wrapping_add(b[lane])),
        subtract: |a: ScalarVector, b: ScalarVector| from_fn(|lane| a[lane].wrapping_sub(b[lane])),
        widen: |narrow: [i8; RUN]| narrow.map(i16::from),
    };
    update.apply::<12, _, _>(new, math);
}

pub fn propagate(propagation: &Propagation, buffer: &mut Activations) -> f32 {
    Operations { multiply, pack, non_zero, list: list_by_table, dot }
        .propagate::<1, _>(propagation, buffer)
}

#[inline(always)]
fn multiply(first: ScalarVector, second: ScalarVector) -> ScalarVector {
    let clip = |sum: i16| sum.clamp(0, HIDDEN_ONE).cast_unsigned();
    let half = 1 << (PRODUCT_SHIFT - 1);
    from_fn(|lane| ((clip(first[lane]) * clip(second[lane]) + half) >> PRODUCT_SHIFT).cast_signed())
}

#[inline(always)]
fn pack(ours: ScalarVector, theirs: ScalarVector) -> ScalarVector {
    cast([ours.map(|product| product as u8), theirs.map(|product| product as u8)])
}

#[inline(always)]
fn non_zero(bytes: ScalarVector) -> u16 {
    let groups: [u32; 4] = cast(bytes);
    (0..4).map(|group| u16::from(groups[group] != 0) << group).sum()
}

#[inline(always)]
fn dot(totals: ScalarVector, inputs: [u8; GROUP], weights: ScalarVector) -> ScalarVector {
    let mut totals: [i32; 4] = cast(totals);
    let weights: [i8; 4 * GROUP] = cast(weights);
    for (at, &weight) in weights.iter().enumerate() {
        totals[at / GROUP] += i32::from(i16::from(inputs[at % GROUP]) * i16::from(weight));
    }
    cast(totals)
}
