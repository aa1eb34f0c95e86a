//! The kernels in plain Rust, which define the right results.

use std::array;

use bytemuck::cast;

use super::propagation::{self, Propagation};
use super::update::{Arithmetic, Update};
use crate::game::eval::nnue::layers::{STRIP, Strip, TILE};
use crate::game::eval::nnue::quantisation::Block;

type ScalarVector = [i16; 8];

pub fn update(new: &mut [Block], update: &Update) {
    let math = Arithmetic {
        add: |a: ScalarVector, b: ScalarVector| {
            array::from_fn(|lane| a[lane].wrapping_add(b[lane]))
        },
        subtract: |a: ScalarVector, b: ScalarVector| {
            array::from_fn(|lane| a[lane].wrapping_sub(b[lane]))
        },
        widen: |narrow: [i8; 8]| narrow.map(i16::from),
    };
    update.apply::<8, _, _>(new, math);
}

pub fn propagate(propagation: &Propagation, inputs: &mut [u8]) -> f32 {
    propagation.run::<1, _>(inputs, dot)
}

pub fn weigh(inputs: &[u8], strips: &[Strip]) -> [i32; TILE] {
    propagation::weigh::<1, _>(inputs, strips, dot)
}

fn dot(mut totals: [i32; 4], inputs: [u8; STRIP], weights: [i32; 4]) -> [i32; 4] {
    let weights: [i8; STRIP] = cast(weights);
    (0..STRIP)
        .for_each(|at| totals[at / 4] += i32::from(i16::from(inputs[at]) * i16::from(weights[at])));
    totals
}
