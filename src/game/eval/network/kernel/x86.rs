//! AVX2 and AVX-512 kernels. An activation times a weight fits 16 bits, so one multiply-add with
//! the activation finishes the square.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_slice};

use super::super::HIDDEN_ONE;
use super::Block;
use super::update::{Arithmetic, Update};

macro_rules! kernels {
    ($feature:literal, $vector:ty,
     $update:ident in tiles of $tile:literal: $add_16:ident, $subtract_16:ident, $widen:ident;
     $weigh_squares:ident: $splat:ident, $max:ident, $min:ident,
     $multiply:ident, $multiply_add:ident, $add:ident) => {
        #[target_feature(enable = $feature)]
        pub fn $update(new: &mut [Block], update: &Update) {
            let math = Arithmetic {
                add: |a, b| $add_16(a, b),
                subtract: |a, b| $subtract_16(a, b),
                widen: |narrow| $widen(narrow),
            };
            update.apply::<$tile, _, _>(new, math);
        }

        #[target_feature(enable = $feature)]
        pub fn $weigh_squares(sums: [&[Block]; 2], weights: [&[Block]; 2]) -> i64 {
            let (zero, one) = ($splat(0), $splat(HIDDEN_ONE));
            let mut total = zero;
            for side in 0..2 {
                let sums: &[$vector] = cast_slice(sums[side]);
                for (&sum, &weight) in sums.iter().zip(cast_slice(weights[side])) {
                    let activation = $min($max(sum, zero), one);
                    total = $add(total, $multiply_add($multiply(activation, weight), activation));
                }
            }
            let lanes: [i32; size_of::<$vector>() / 4] = cast(total);
            lanes.into_iter().map(i64::from).sum()
        }
    };
}

kernels!("avx2", __m256i,
    update_avx2 in tiles of 8: _mm256_add_epi16, _mm256_sub_epi16, _mm256_cvtepi8_epi16;
    weigh_squares_avx2: _mm256_set1_epi16, _mm256_max_epi16, _mm256_min_epi16,
    _mm256_mullo_epi16, _mm256_madd_epi16, _mm256_add_epi32);

kernels!("avx512bw", __m512i,
    update_avx512 in tiles of 16: _mm512_add_epi16, _mm512_sub_epi16, _mm512_cvtepi8_epi16;
    weigh_squares_avx512: _mm512_set1_epi16, _mm512_max_epi16, _mm512_min_epi16,
    _mm512_mullo_epi16, _mm512_madd_epi16, _mm512_add_epi32);
