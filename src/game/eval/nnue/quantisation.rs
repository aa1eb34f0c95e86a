//! The network's integers: their scales, and the blocks in which they lie.

use bytemuck::{Pod, Zeroable};

/// What a hidden weight of 1.0 is stored as, and so where an activation is clipped.
pub const HIDDEN_ONE: i16 = 255;
/// What an output weight of 1.0 is stored as.
pub const OUTPUT_ONE: i16 = 64;
/// The score for an output of 1.0.
pub const SCORE_SCALE: i64 = 340;
/// The kernels' sums cannot overflow up to this width.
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
