//! The NEON kernel.

use std::arch::aarch64::*;

use bytemuck::{cast, cast_slice};

use super::super::HIDDEN_ONE;
use super::update::{Arithmetic, Update};
use super::{Block, PARTS};

#[target_feature(enable = "neon")]
pub fn update(new: &mut [Block], update: &Update) {
    let math = Arithmetic {
        add: |a, b| vaddq_s16(a, b),
        subtract: |a, b| vsubq_s16(a, b),
        widen: |narrow| vmovl_s8(narrow),
    };
    update.apply::<16, _, _>(new, math);
}

#[target_feature(enable = "neon")]
pub fn weigh_squares(sums: [&[Block]; 2], weights: [&[Block]; 2]) -> [i32; PARTS] {
    let (zero, one) = (vdupq_n_s16(0), vdupq_n_s16(HIDDEN_ONE));
    let mut totals = [[vdupq_n_s32(0); 2]; 4];
    for side in 0..2 {
        let blocks = cast_slice::<_, [int16x8_t; 4]>(sums[side]).iter();
        for (sums, weights) in blocks.zip(cast_slice::<_, [int16x8_t; 4]>(weights[side])) {
            for (at, [low, high]) in totals.iter_mut().enumerate() {
                let activation = vminq_s16(vmaxq_s16(sums[at], zero), one);
                let product = vmulq_s16(activation, weights[at]);
                *low = vmlal_s16(*low, vget_low_s16(product), vget_low_s16(activation));
                *high = vmlal_high_s16(*high, product, activation);
            }
        }
    }
    cast(totals.map(|[low, high]| vpaddq_s32(low, high)))
}
