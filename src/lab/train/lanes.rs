//! The trainer's unit of work.

use bytemuck::{Pod, Zeroable};

use crate::game::eval::nnue::WIDTH_STEP;

/// Neurons that are trained together: their weights fit the nearest caches.
pub const GROUP: usize = WIDTH_STEP;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [f32; GROUP]);
