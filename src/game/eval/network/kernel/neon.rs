//! The NEON kernel.

use std::arch::aarch64::*;

use bytemuck::cast_slice;

use super::super::HIDDEN_ONE;
use super::Block;
use super::update::{Arithmetic, Update};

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
pub fn weigh_squares(sums: [&[Block]; 2], weights: [&[Block]; 2]) -> i64 {
    let (zero, one) = (vdupq_n_s16(0), vdupq_n_s16(HIDDEN_ONE));
    let (mut low, mut high) = (vdupq_n_s32(0), vdupq_n_s32(0));
    for side in 0..2 {
        let sums: &[int16x8_t] = cast_slice(sums[side]);
        for (&sum, &weight) in sums.iter().zip(cast_slice(weights[side])) {
            let activation = vminq_s16(vmaxq_s16(sum, zero), one);
            let product = vmulq_s16(activation, weight);
            low = vmlal_s16(low, vget_low_s16(product), vget_low_s16(activation));
            high = vmlal_high_s16(high, product, activation);
        }
    }
    vaddlvq_s32(low) + vaddlvq_s32(high)
}
