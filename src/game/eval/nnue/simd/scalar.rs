//! The kernels in plain Rust, which define the right results.

use std::array;

use bytemuck::cast;

use super::output::{OutputLayer, Products};
use super::update::{Arithmetic, Update};
use crate::game::eval::nnue::quantisation::{Block, HIDDEN_ONE};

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

pub fn total(output: &OutputLayer) -> i64 {
    output.total(Products {
        clip: |sums: ScalarVector| sums.map(|sum| sum.clamp(0, HIDDEN_ONE)),
        multiply: |a: ScalarVector, b: ScalarVector| array::from_fn(|lane| a[lane] * b[lane]),
        add_products: |totals: ScalarVector, a: ScalarVector, b: ScalarVector| {
            let product = |lane: usize| i32::from(a[lane]) * i32::from(b[lane]);
            let mut totals: [i32; 4] = cast(totals);
            for (at, total) in totals.iter_mut().enumerate() {
                *total = total.wrapping_add(product(2 * at).wrapping_add(product(2 * at + 1)));
            }
            cast(totals)
        },
    })
}
