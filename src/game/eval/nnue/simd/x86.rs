//! AVX2 and AVX-512 kernels.

macro_rules! kernel {
    ($name:ident with $features:literal in tiles of $tile:literal: $add:ident, $subtract:ident, $widen:ident; in $chains:literal chains: $dot:expr) => {
        pub mod $name {
            use std::arch::x86_64::*;

            use super::super::propagation::{self, Propagation};
            use super::super::update::{Arithmetic, Update};
            use crate::game::eval::nnue::layers::{Strip, TILE};
            use crate::game::eval::nnue::quantisation::Block;

            #[target_feature(enable = $features)]
            pub fn update(new: &mut [Block], update: &Update) {
                let math = Arithmetic {
                    add: |a, b| $add(a, b),
                    subtract: |a, b| $subtract(a, b),
                    widen: |narrow| $widen(narrow),
                };
                update.apply::<$tile, _, _>(new, math);
            }

            #[target_feature(enable = $features)]
            pub fn propagate(propagation: &Propagation, inputs: &mut [u8]) -> f32 {
                propagation.run::<$chains, _>(inputs, $dot)
            }

            #[target_feature(enable = $features)]
            pub fn weigh(inputs: &[u8], strips: &[Strip]) -> [i32; TILE] {
                propagation::weigh::<$chains, _>(inputs, strips, $dot)
            }
        }
    };
}

// Inputs have seven bits, so two products fit in 16.
kernel!(avx2 with "avx2" in tiles of 8: _mm256_add_epi16, _mm256_sub_epi16, _mm256_cvtepi8_epi16;
in 1 chains: |totals, inputs, weights| {
    let pairs = _mm256_maddubs_epi16(_mm256_broadcastsi128_si256(bytemuck::cast(inputs)), weights);
    _mm256_add_epi32(totals, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
});

kernel!(avx512 with "avx512bw,avx512vnni" in tiles of 16: _mm512_add_epi16, _mm512_sub_epi16, _mm512_cvtepi8_epi16;
in 3 chains: |totals, inputs, weights| {
    _mm512_dpbusd_epi32(totals, _mm512_broadcast_i32x4(bytemuck::cast(inputs)), weights)
});
