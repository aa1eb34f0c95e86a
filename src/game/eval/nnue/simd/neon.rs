//! The NEON kernel.

use std::arch::aarch64::*;

use super::output::{OutputLayer, Products};
use super::update::{Arithmetic, Update};
use crate::game::eval::nnue::quantisation::{Block, HIDDEN_ONE};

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
pub fn total(output: &OutputLayer) -> i64 {
    output.total(Products {
        clip: |sums| vminq_s16(vmaxq_s16(sums, vdupq_n_s16(0)), vdupq_n_s16(HIDDEN_ONE)),
        multiply: |a, b| vmulq_s16(a, b),
        add_products: |totals, a, b| {
            let pairs =
                vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b));
            vreinterpretq_s16_s32(vaddq_s32(vreinterpretq_s32_s16(totals), pairs))
        },
    })
}
