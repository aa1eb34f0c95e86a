//! A network in memory, ready to evaluate.

use super::inputs::{Features, InputSet};
use super::layers::Layers;
use super::quantisation::{LANES, NarrowBlock, VectorBlock};
use super::simd::Factors;
use crate::board::Color;
use crate::game::memory::{HugePages, prefetch_far};

/// The length of a row in the default network.
const DEFAULT_BLOCKS: usize = 768 / LANES;

/// The weights as the kernels use them. Every row is as long as that of the biases.
pub struct Network {
    pub(super) inputs: InputSet,
    pub(super) biases: Vec<VectorBlock>,
    /// For each king bucket, a row for each placement.
    pub(super) placements: HugePages<VectorBlock>,
    /// A row for each threat and pair of pawns; in an older network, for each relation.
    pub(super) pairs: HugePages<NarrowBlock>,
    /// The later layers of each output bucket.
    pub(super) layers: Vec<Layers>,
}

impl Network {
    /// Whether it came from a file of format 4 or 5.
    pub fn is_legacy(&self) -> bool {
        self.inputs == InputSet::Relations
    }

    /// Starts loading the rows of the `features`, as one `side` numbers them.
    #[inline(always)]
    pub(super) fn prefetch(&self, features: &Features, side: Color) {
        // A constant length unrolls the loop over a row. Networks of other widths are not
        // prefetched.
        if self.biases.len() != DEFAULT_BLOCKS {
            return;
        }
        let placements = self.placements.as_chunks::<DEFAULT_BLOCKS>().0;
        for rows in &features.placements {
            prefetch_far(&placements[usize::from(rows[side.index()])]);
        }
        let pairs = self.pairs.as_chunks::<DEFAULT_BLOCKS>().0;
        for rows in &features.pairs {
            prefetch_far(&pairs[usize::from(rows[side.index()])]);
        }
    }

    /// The first half of the `sums` is multiplied with the second. An older network squares each.
    #[inline(always)]
    pub(super) fn factors<'a>(&self, sums: &'a [VectorBlock]) -> Factors<'a> {
        match self.inputs {
            InputSet::ThreatsAndPawnPairs => sums.split_at(sums.len() / 2).into(),
            InputSet::Relations => [sums, sums],
        }
    }
}
