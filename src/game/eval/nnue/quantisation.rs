//! The network's integers: their scales, and the blocks in which they lie.

use bytemuck::{Pod, Zeroable};

/// What a hidden weight of 1.0 is stored as, and so where an activation is clipped.
pub const HIDDEN_ONE: i16 = 255;
/// What an input of 1.0 to the second layer is stored as. Seven bits suit every instruction set.
pub const ACTIVATION_ONE: u8 = 127;
/// The score for an output of 1.0.
pub const SCORE_SCALE: f32 = 340.0;
pub const MAX_WIDTH: usize = 1024;
pub const WIDTH_STEP: usize = LANES;

pub const LANES: usize = 32;

/// One cache line of weights or sums.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; LANES]);

/// The same weights in half the memory.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct NarrowBlock(pub [i8; LANES]);

/// Clips a hidden sum to 0..=`HIDDEN_ONE`.
#[inline(always)]
pub fn clip(sum: i16) -> u16 {
    sum.clamp(0, HIDDEN_ONE).cast_unsigned()
}

/// The squared clipped ReLU (SCReLU), up to `ACTIVATION_ONE`.
#[inline(always)]
pub fn square(clipped: u16) -> u8 {
    ((clipped * clipped + 256) >> 9) as u8
}

/// Rounds by pushing the fraction out of the mantissa, which unlike `as` compiles to vectors.
#[inline(always)]
pub fn round(value: f32) -> i16 {
    const SHIFT: f32 = (3 << 22) as f32;
    (value + SHIFT).to_bits() as i16
}
