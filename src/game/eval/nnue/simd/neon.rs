//! The NEON kernel.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::propagation::{Activations, EXCESS_SHIFT, Operations, Propagation, list_by_table};
use super::update::{Arithmetic, Update};
use crate::game::eval::nnue::quantisation::{HIDDEN_ONE, VectorBlock};

#[target_feature(enable = "neon")]
pub fn update(new: &mut [VectorBlock], update: &Update) {
    let math = Arithmetic {
        add: |a, b| vaddq_s16(a, b),
        subtract: |a, b| vsubq_s16(a, b),
        widen: |narrow| vmovl_s8(narrow),
    };
    update.apply::<24, _, _>(new, math);
}

#[target_feature(enable = "neon")]
pub fn propagate(propagation: &Propagation, buffer: &mut Activations) -> f32 {
    let zero = vdupq_n_s16(0);
    let one = vdupq_n_s16(HIDDEN_ONE);
    let operations = Operations {
        multiply: |first, second| {
            let first = vminq_s16(vmaxq_s16(first, zero), one);
            vqrdmulhq_s16(vshlq_n_s16::<EXCESS_SHIFT>(first), vminq_s16(second, one))
        },
        pack: |ours, theirs| cast(vqmovun_high_s16(vqmovun_s16(ours), theirs)),
        non_zero: |bytes| {
            let is_set = vtstq_u32(cast(bytes), cast(bytes));
            vaddvq_u32(vandq_u32(is_set, cast([1u32, 2, 4, 8]))) as u16
        },
        list: list_by_table,
        // Inputs have seven bits, so two products fit in 16.
        dot: |totals, inputs, weights| {
            let inputs: int8x16_t = cast(vdupq_n_u32(u32::from_ne_bytes(inputs)));
            let weights: int8x16_t = cast(weights);
            let low = vmull_s8(vget_low_s8(inputs), vget_low_s8(weights));
            cast(vpadalq_s16(cast(totals), vpaddq_s16(low, vmull_high_s8(inputs, weights))))
        },
    };
    operations.propagate::<2, int16x8_t>(propagation, buffer)
}
