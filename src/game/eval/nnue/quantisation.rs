//! The network's integers: their scales, and the blocks in which they lie.

use bytemuck::{Pod, Zeroable};

/// What a hidden weight of 1.0 is stored as, and so where an activation is clipped.
pub const HIDDEN_ONE: i16 = 255;
/// What an input of 1.0 to the second layer is stored as. Seven bits suit every instruction set.
pub const ACTIVATION_ONE: u8 = 127;
/// A product of two clipped sums is rounded off by so many bits, which leaves `ACTIVATION_ONE`.
pub const PRODUCT_SHIFT: i32 = 9;
/// The score for an output of 1.0.
pub const SCORE_SCALE: f32 = 340.0;
/// The most sums that one side may have.
pub const MAX_WIDTH: usize = 1024;

/// The number of values in a block.
pub const LANES: usize = 32;

/// One cache line of weights or sums.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct VectorBlock(pub [i16; LANES]);

/// A block of 8-bit weights.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct NarrowBlock(pub [i8; LANES]);
