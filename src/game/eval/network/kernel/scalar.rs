//! The kernels in plain Rust, which define the right results.

use super::super::HIDDEN_ONE;
use super::{Block, LANES};

/// Always inlined, so that each caller compiles it for its own instruction set.
#[inline(always)]
pub fn combine<const A: usize, const R: usize>(
    new: &mut [Block],
    old: &[Block],
    added: [&[Block]; A],
    removed: [&[Block]; R],
) {
    for (index, target) in new.iter_mut().enumerate() {
        let mut block = old[index].0;
        for row in added {
            let weights = &row[index].0;
            (0..LANES).for_each(|lane| block[lane] = block[lane].wrapping_add(weights[lane]));
        }
        for row in removed {
            let weights = &row[index].0;
            (0..LANES).for_each(|lane| block[lane] = block[lane].wrapping_sub(weights[lane]));
        }
        target.0 = block;
    }
}

pub fn weigh_squares(sums: [&[Block]; 2], weights: [&[Block]; 2]) -> i64 {
    let term = |(&sum, &weight): (&i16, &i16)| {
        let activation = sum.clamp(0, HIDDEN_ONE);
        i32::from(activation * weight) * i32::from(activation)
    };
    let blocks = sums.into_iter().zip(weights).flat_map(|(sums, weights)| sums.iter().zip(weights));
    blocks
        .map(|(sums, weights)| i64::from(sums.0.iter().zip(&weights.0).map(term).sum::<i32>()))
        .sum()
}
