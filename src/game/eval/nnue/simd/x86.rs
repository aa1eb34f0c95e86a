//! AVX2 and AVX-512 kernels.

use std::arch::x86_64::*;

use super::output::{OutputLayer, Products};
use super::update::{Arithmetic, Update};
use crate::game::eval::nnue::quantisation::{Block, HIDDEN_ONE};

macro_rules! kernels {
    ($feature:literal,
     $update:ident in tiles of $tile:literal: $add_16:ident, $subtract_16:ident, $widen:ident;
     $total:ident: $splat:ident, $max:ident, $min:ident,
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
        pub fn $total(output: &OutputLayer) -> i64 {
            output.total(Products {
                clip: |sums| $min($max(sums, $splat(0)), $splat(HIDDEN_ONE)),
                multiply: |a, b| $multiply(a, b),
                add_products: |totals, a, b| $add(totals, $multiply_add(a, b)),
            })
        }
    };
}

kernels!("avx2",
    update_avx2 in tiles of 8: _mm256_add_epi16, _mm256_sub_epi16, _mm256_cvtepi8_epi16;
    total_avx2: _mm256_set1_epi16, _mm256_max_epi16, _mm256_min_epi16,
    _mm256_mullo_epi16, _mm256_madd_epi16, _mm256_add_epi32);

kernels!("avx512bw",
    update_avx512 in tiles of 16: _mm512_add_epi16, _mm512_sub_epi16, _mm512_cvtepi8_epi16;
    total_avx512: _mm512_set1_epi16, _mm512_max_epi16, _mm512_min_epi16,
    _mm512_mullo_epi16, _mm512_madd_epi16, _mm512_add_epi32);
