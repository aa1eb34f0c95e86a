//! A network in memory, ready to evaluate.

use super::inputs::InputSet;
use super::layers::Layers;
use super::quantisation::{Block, NarrowBlock};
use super::simd::Factors;
use crate::game::memory::HugePages;

/// The weights as the kernels use them. Every row is as long as that of the biases.
pub struct Network {
    pub(super) inputs: InputSet,
    pub(super) biases: Vec<Block>,
    /// For each king bucket, a row for each placement.
    pub(super) placements: HugePages<Block>,
    /// A row for each threat and pair of pawns; in an older network, for each relation.
    pub(super) pairs: HugePages<NarrowBlock>,
    /// By output bucket.
    pub(super) layers: Vec<Layers>,
}

impl Network {
    /// The first half of the `sums` is multiplied with the second. An older network squares each.
    #[inline(always)]
    pub(super) fn factors<'a>(&self, sums: &'a [Block]) -> Factors<'a> {
        match self.inputs {
            InputSet::ThreatsAndPawnPairs => sums.split_at(sums.len() / 2).into(),
            InputSet::Relations => [sums, sums],
        }
    }
}
