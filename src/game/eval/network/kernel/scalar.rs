//! The kernels in plain Rust, which define the right results.

use std::array;

use super::super::HIDDEN_ONE;
use super::update::{Arithmetic, Update};
use super::{Block, PARTS};

pub fn update(new: &mut [Block], update: &Update) {
    type Lanes = [i16; 8];
    let math = Arithmetic {
        add: |a: Lanes, b: Lanes| array::from_fn(|lane| a[lane].wrapping_add(b[lane])),
        subtract: |a: Lanes, b: Lanes| array::from_fn(|lane| a[lane].wrapping_sub(b[lane])),
        widen: |narrow: [i8; 8]| narrow.map(i16::from),
    };
    update.apply::<8, _, _>(new, math);
}

pub fn weigh_squares(sums: [&[Block]; 2], weights: [&[Block]; 2]) -> [i32; PARTS] {
    let mut parts = [0; PARTS];
    for side in 0..2 {
        for (sums, weights) in sums[side].iter().zip(weights[side]) {
            let term = |lane: usize| {
                let activation = sums.0[lane].clamp(0, HIDDEN_ONE);
                i32::from(activation * weights.0[lane]) * i32::from(activation)
            };
            parts = array::from_fn(|part| parts[part] + term(2 * part) + term(2 * part + 1));
        }
    }
    parts
}
