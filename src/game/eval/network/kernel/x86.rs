//! AVX2 and AVX-512 kernels. An activation times a weight fits 16 bits, so one multiply-add with
//! the activation finishes the square.

use std::arch::x86_64::*;

use bytemuck::{Zeroable, cast, cast_slice};

use super::super::HIDDEN_ONE;
use super::update::{Arithmetic, Update};
use super::{Block, PARTS};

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
        pub fn $weigh_squares(sums: [&[Block]; 2], weights: [&[Block]; 2]) -> [i32; PARTS] {
            let (zero, one) = ($splat(0), $splat(HIDDEN_ONE));
            type Vectors = [$vector; size_of::<Block>() / size_of::<$vector>()];
            let mut parts: Vectors = Zeroable::zeroed();
            for side in 0..2 {
                let blocks = cast_slice::<_, Vectors>(sums[side]).iter();
                for (sums, weights) in blocks.zip(cast_slice::<_, Vectors>(weights[side])) {
                    for (at, part) in parts.iter_mut().enumerate() {
                        let activation = $min($max(sums[at], zero), one);
                        let product = $multiply(activation, weights[at]);
                        *part = $add(*part, $multiply_add(product, activation));
                    }
                }
            }
            cast(parts)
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
