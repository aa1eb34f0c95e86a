//! The NEON kernel.

use std::arch::aarch64::*;

use super::propagation::{self, Propagation};
use super::update::{Arithmetic, Update};
use crate::game::eval::nnue::layers::{STRIP, Strip, TILE};
use crate::game::eval::nnue::quantisation::Block;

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
pub fn propagate(propagation: &Propagation, inputs: &mut [u8]) -> f32 {
    propagation.run::<1, _>(inputs, |totals, inputs, weights| dot(totals, inputs, weights))
}

#[target_feature(enable = "neon")]
pub fn weigh(inputs: &[u8], strips: &[Strip]) -> [i32; TILE] {
    propagation::weigh::<1, _>(inputs, strips, |totals, inputs, weights| {
        dot(totals, inputs, weights)
    })
}

/// Inputs have seven bits, so two products fit in 16.
#[inline]
#[target_feature(enable = "neon")]
fn dot(totals: int32x4_t, inputs: [u8; STRIP], weights: int32x4_t) -> int32x4_t {
    let (inputs, weights) = (bytemuck::cast::<_, int8x16_t>(inputs), vreinterpretq_s8_s32(weights));
    let low = vmull_s8(vget_low_s8(inputs), vget_low_s8(weights));
    vpadalq_s16(totals, vpaddq_s16(low, vmull_high_s8(inputs, weights)))
}
