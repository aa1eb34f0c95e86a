//! What the hidden layer's forward pass leaves for the rest of a step.

use super::batch::BATCH;
use super::lanes::GROUP;
use crate::game::memory::HugePages;

/// One example's clipped sums in one group, by side.
pub type Clipped = [[u8; GROUP]; 2];

/// By group and example.
pub struct ClippedSums(pub HugePages<Clipped>);

impl ClippedSums {
    /// No power of two, at which all groups would compete for the same places in the cache.
    pub const STRIDE: usize = BATCH + 5;

    #[inline(always)]
    pub fn by_group(&self) -> impl Iterator<Item = &[Clipped; Self::STRIDE]> {
        self.0.as_chunks().0.iter()
    }
}
