//! The AVX2 kernel.

use std::arch::x86_64::*;

use super::propagation::{Activations, EXCESS_SHIFT, Operations, Propagation, list_by_table};
use super::update::{Arithmetic, Update};
use crate::game::eval::nnue::quantisation::{HIDDEN_ONE, VectorBlock};

#[target_feature(enable = "avx2")]
pub fn update(new: &mut [VectorBlock], update: &Update) {
    let math = Arithmetic {
        add: |a, b| _mm256_add_epi16(a, b),
        subtract: |a, b| _mm256_sub_epi16(a, b),
        widen: |narrow| _mm256_cvtepi8_epi16(narrow),
    };
    update.apply::<12, _, _>(new, math);
}

#[target_feature(enable = "avx2,popcnt")]
pub fn propagate(propagation: &Propagation, buffer: &mut Activations) -> f32 {
    let zero = _mm256_setzero_si256();
    let one = _mm256_set1_epi16(HIDDEN_ONE);
    let operations = Operations {
        multiply: |first, second| {
            let first = _mm256_min_epi16(_mm256_max_epi16(first, zero), one);
            let first = _mm256_slli_epi16::<EXCESS_SHIFT>(first);
            _mm256_mulhrs_epi16(first, _mm256_min_epi16(second, one))
        },
        pack: |ours, theirs| _mm256_packus_epi16(ours, theirs),
        non_zero: |bytes| {
            _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(bytes, zero))) as u16
        },
        list: list_by_table,
        // Inputs have seven bits, so two products fit in 16.
        dot: |totals, inputs, weights| {
            let inputs = _mm256_set1_epi32(i32::from_le_bytes(inputs));
            let pairs = _mm256_maddubs_epi16(inputs, weights);
            _mm256_add_epi32(totals, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
        },
    };
    operations.propagate::<2, _>(propagation, buffer)
}
