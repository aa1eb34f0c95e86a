//! The AVX-512 kernel, which needs VNNI too.

use std::arch::x86_64::*;
use std::array::from_fn;

use bytemuck::cast;

use super::propagation::{Activations, EXCESS_SHIFT, Operations, Propagation};
use super::update::{Arithmetic, Update};
use crate::game::eval::nnue::quantisation::{HIDDEN_ONE, VectorBlock};

#[target_feature(enable = "avx512bw")]
pub fn update(new: &mut [VectorBlock], update: &Update) {
    let math = Arithmetic {
        add: |a, b| _mm512_add_epi16(a, b),
        subtract: |a, b| _mm512_sub_epi16(a, b),
        widen: |narrow| _mm512_cvtepi8_epi16(narrow),
    };
    update.apply::<24, _, _>(new, math);
}

#[target_feature(enable = "avx512bw,avx512vnni,popcnt")]
pub fn propagate(propagation: &Propagation, buffer: &mut Activations) -> f32 {
    let zero = _mm512_setzero_si512();
    let one = _mm512_set1_epi16(HIDDEN_ONE);
    let operations = Operations {
        multiply: |first, second| {
            let first = _mm512_min_epi16(_mm512_max_epi16(first, zero), one);
            let first = _mm512_slli_epi16::<{ EXCESS_SHIFT as u32 }>(first);
            _mm512_mulhrs_epi16(first, _mm512_min_epi16(second, one))
        },
        pack: |ours, theirs| _mm512_packus_epi16(ours, theirs),
        non_zero: |bytes| _mm512_test_epi32_mask(bytes, bytes),
        list: |mask, first: u16, list: &mut _| {
            let places: __m512i = cast(from_fn::<_, 16, _>(|place| place as i32));
            let places = _mm512_add_epi32(places, _mm512_set1_epi32(first.into()));
            *list = cast(_mm512_cvtepi32_epi16(_mm512_maskz_compress_epi32(mask, places)));
        },
        dot: |totals, inputs, weights| {
            _mm512_dpbusd_epi32(totals, _mm512_set1_epi32(i32::from_le_bytes(inputs)), weights)
        },
    };
    operations.propagate::<4, _>(propagation, buffer)
}
