//! A network in memory, ready to evaluate.

use std::array;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::features::{self, OUTPUT_BUCKETS};
use super::layers::{self, OutputLayer, Strip, Tile};
use super::quantisation::{Block, LANES, NarrowBlock};
use super::simd::BucketLayers;
use super::weights::{NetworkError, Weights};
use crate::game::memory::HugePages;

/// `default.nnue`, unless the build script was told of another file.
static EMBEDDED: LazyLock<Result<Arc<Network>, NetworkError>> =
    LazyLock::new(|| Network::from_bytes(include_bytes!(env!("EMBEDDED_NETWORK"))).map(Arc::new));

/// The weights as the kernels use them. Each row is `blocks` blocks long.
pub struct Network {
    pub(super) blocks: usize,
    /// For each king bucket, a row for each placement.
    pub(super) placements: HugePages<Block>,
    pub(super) relations: HugePages<NarrowBlock>,
    pub(super) hidden_biases: Vec<Block>,
    strips: Vec<Strip>,
    tiles: Vec<Tile>,
    outputs: Vec<OutputLayer>,
}

impl Network {
    pub fn load(path: &Path) -> Result<Self, NetworkError> {
        Self::arrange(Weights::load(path)?)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        Self::arrange(Weights::from_bytes(bytes)?)
    }

    fn arrange(weights: Weights) -> Result<Self, NetworkError> {
        let (shared, biases) =
            weights.placements.split_at(features::PLACEMENT_COUNT * weights.blocks);
        let mut placements = HugePages::<Block>::zeroed(weights.by_king.len())?;
        for (sum, (own, shared)) in
            placements.iter_mut().zip(weights.by_king.iter().zip(shared.iter().cycle()))
        {
            sum.0 = array::from_fn(|lane| shared.0[lane] + i16::from(own.0[lane]));
        }
        Ok(Self {
            blocks: weights.blocks,
            placements,
            relations: HugePages::copy_of(&weights.relations)?,
            hidden_biases: biases.to_vec(),
            strips: weights.strips,
            tiles: weights.tiles,
            outputs: weights.outputs,
        })
    }

    /// `None` if there is no memory for it.
    pub(crate) fn try_clone(&self) -> Option<Self> {
        Some(Self {
            placements: HugePages::copy_of(&self.placements).ok()?,
            relations: HugePages::copy_of(&self.relations).ok()?,
            hidden_biases: self.hidden_biases.clone(),
            strips: self.strips.clone(),
            tiles: self.tiles.clone(),
            outputs: self.outputs.clone(),
            ..*self
        })
    }

    pub fn embedded() -> Result<Arc<Self>, &'static NetworkError> {
        EMBEDDED.as_ref().cloned()
    }

    pub(super) fn second_layer_inputs(&self) -> usize {
        layers::second_layer_inputs(self.blocks * LANES)
    }

    #[inline(always)]
    pub(super) fn layers(&self, bucket: usize) -> BucketLayers<'_> {
        let (strips, tiles) =
            (self.strips.len() / OUTPUT_BUCKETS, self.tiles.len() / OUTPUT_BUCKETS);
        BucketLayers {
            strips: &self.strips[bucket * strips..][..strips],
            tiles: &self.tiles[bucket * tiles..][..tiles],
            output: &self.outputs[bucket],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Accumulators, Kernel};
    use super::*;
    use crate::board::Position;

    #[test]
    fn a_copy_gives_the_same_scores() {
        let network = Network::embedded().unwrap();
        let copy = Arc::new(network.try_clone().unwrap());
        let mut both = [network, copy].map(|it| Accumulators::new(it, Kernel::fastest()));
        let start = Position::from_fen("r3k2r/1P1p1n2/8/4P3/2b5/5Q2/6p1/R3K2R w KQkq -").unwrap();
        for mv in start.legal_moves() {
            let child = start.after(mv);
            let [ours, theirs] =
                both.each_mut().map(|it| it.evaluate(&child, &child.influence(), 1));
            assert_eq!(ours, theirs, "{mv}");
        }
    }

    /// Sums wrap round, so a network that broke this would give absurd scores, but no crash.
    #[test]
    fn no_position_overflows_the_sums_of_the_embedded_network() {
        let network = Network::embedded().unwrap();
        for (block, lane) in (0..network.blocks * LANES).map(|at| (at / LANES, at % LANES)) {
            let largest = |count: usize, mut weights: Vec<i32>| -> i32 {
                weights.sort_unstable_by_key(|weight| -weight.abs());
                weights[..count].iter().map(|weight| weight.abs()).sum()
            };
            let placements = network.placements[block..].iter().step_by(network.blocks);
            let relations = network.relations[block..].iter().step_by(network.blocks);
            // Two neighbours can share an input, so each weight of a relation may count twice.
            let bound = i32::from(network.hidden_biases[block].0[lane]).abs()
                + largest(32, placements.map(|row| row.0[lane].into()).collect())
                + 2 * largest(
                    features::MAX_RELATIONS / 2,
                    relations.map(|row| row.0[lane].into()).collect(),
                );
            assert!(bound <= i16::MAX.into(), "neuron {block}.{lane} could reach {bound}");
        }
    }
}
