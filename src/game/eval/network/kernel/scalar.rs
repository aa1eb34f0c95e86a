//! The kernels in plain Rust, which define the right results.

use std::array;

use super::super::HIDDEN_ONE;
use super::Block;
use super::update::{Arithmetic, Update};

pub fn update(new: &mut [Block], update: &Update) {
    type Lanes = [i16; 8];
    let math = Arithmetic {
        add: |a: Lanes, b: Lanes| array::from_fn(|lane| a[lane].wrapping_add(b[lane])),
        subtract: |a: Lanes, b: Lanes| array::from_fn(|lane| a[lane].wrapping_sub(b[lane])),
        widen: |narrow: [i8; 8]| narrow.map(i16::from),
    };
    update.apply::<8, _, _>(new, math);
}

pub fn weigh_squares(sums: [&[Block]; 2], weights: [&[Block]; 2]) -> i64 {
    let term = |(&sum, &weight): (&i16, &i16)| {
        let activation = sum.clamp(0, HIDDEN_ONE);
        i32::from(activation * weight) * i32::from(activation)
    };
    let blocks = sums.into_iter().zip(weights).flat_map(|(sums, weights)| sums.iter().zip(weights));
    blocks
        .map(|(sums, weights)| i64::from(sums.0.iter().zip(&weights.0).map(term).sum::<i32>()))
        .sum()
}
