//! The trainer's unit of work, and arithmetic on arrays that compiles to vectors.

use bytemuck::{Pod, Zeroable};

use crate::game::eval::nnue::quantisation::LANES;

/// Neurons that are trained together: their weights fit the nearest caches.
pub const GROUP: usize = LANES;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [f32; GROUP]);

/// Unlike `array::from_fn`, this is always inlined, and so gets its caller's instruction set.
#[inline(always)]
pub fn each<T: Zeroable, const COUNT: usize>(mut value: impl FnMut(usize) -> T) -> [T; COUNT] {
    let mut result = <[T; COUNT]>::zeroed();
    for (lane, result) in result.iter_mut().enumerate() {
        *result = value(lane);
    }
    result
}

#[inline(always)]
pub fn add<const COUNT: usize>(sums: &mut [f32; COUNT], terms: &[f32; COUNT]) {
    *sums = each(|lane| sums[lane] + terms[lane]);
}

#[inline(always)]
pub fn add_scaled<const COUNT: usize>(sums: &mut [f32; COUNT], factor: f32, terms: &[f32; COUNT]) {
    *sums = each(|lane| terms[lane].mul_add(factor, sums[lane]));
}

/// The sum of the `rows`, each times its factor. Their number is even.
#[inline(always)]
pub fn combine<const COUNT: usize>(factors: &[f32], rows: &[[f32; COUNT]]) -> [f32; COUNT] {
    let mut sums = [[0.0; COUNT]; 2];
    for (factors, rows) in factors.as_chunks::<2>().0.iter().zip(rows.as_chunks::<2>().0) {
        add_scaled(&mut sums[0], factors[0], &rows[0]);
        add_scaled(&mut sums[1], factors[1], &rows[1]);
    }
    each(|lane| sums[0][lane] + sums[1][lane])
}

/// Keeps the compiler from vectorising a loop across rows, with slow gathers, instead of along them.
#[inline(always)]
pub fn one_by_one() {
    std::hint::black_box(());
}
