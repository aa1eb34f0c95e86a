//! The network in floating point, laid out for training.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut, zeroed_vec};
use rand::{Rng, RngExt};

use super::adam::{Adam, combined, floats_mut};
use super::batch::placement_input;
use super::lanes::{GROUP, Lanes, each, one_by_one};
use crate::game::eval::nnue::features::{
    KING_BUCKETS, OUTPUT_BUCKETS, PLACEMENT_COUNT, RELATION_COUNT,
};
use crate::game::eval::nnue::layers::{OutputLayer, THIRD, TILE};
use crate::game::eval::nnue::quantisation::{Block, HIDDEN_ONE, round};
use crate::game::eval::nnue::tallies::TALLIES;
use crate::game::memory::HugePages;
use crate::lab::error::LabError;

/// A group's weights for each input as the engine will have them, so that training makes up for
/// the rounding. There is a row for every `u16`, which spares the checks of bounds.
pub type Rows = [Block; 1 << 16];

/// The second layer's weights for a group: by side, and by that layer's neuron.
pub type Outgoing = [[Lanes; TILE]; 2];

/// All the weights of one group of hidden neurons. Where there are buckets, the last part is shared.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Group {
    pub relations: [Adam<Lanes>; RELATION_COUNT],
    pub placements: [[Adam<Lanes>; KING_BUCKETS + 1]; PLACEMENT_COUNT],
    pub biases: Adam<Lanes>,
    pub outgoing: [Adam<Outgoing>; OUTPUT_BUCKETS + 1],
}

impl Group {
    #[inline(always)]
    pub fn round_relation(&self, relation: usize, rows: &mut Rows) {
        rows[relation] = rounded(self.relations[relation].weights());
    }

    #[inline(always)]
    pub fn round_placement(&self, placement: usize, rows: &mut Rows) {
        for bucket in 0..KING_BUCKETS {
            one_by_one();
            rows[placement_input(bucket, placement)] =
                rounded(&combined(&self.placements[placement], bucket));
        }
    }

    pub fn round_all(&self, rows: &mut Rows) {
        (0..RELATION_COUNT).for_each(|relation| self.round_relation(relation, rows));
        (0..PLACEMENT_COUNT).for_each(|placement| self.round_placement(placement, rows));
    }
}

#[inline(always)]
pub fn rounded(weights: &Lanes) -> Block {
    Block(each(|lane| round(weights.0[lane] * f32::from(HIDDEN_ONE))))
}

/// The weights of a bucket that belong to no group, as in the engine's `Tile`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Top {
    pub tallies: [[f32; TILE]; TALLIES],
    pub biases: [f32; TILE],
    pub skip: [f32; TILE],
    pub onward: [[[f32; THIRD]; TILE]; 2],
    pub output: OutputLayer,
}

pub struct Model {
    pub groups: HugePages<Group>,
    /// By output bucket, and last the shared part.
    pub tops: Vec<Adam<Top>>,
}

impl Model {
    /// Only the shared weights are random, so that a neuron begins with one meaning in all buckets.
    pub fn random(width: usize, rng: &mut impl Rng) -> Result<Self, LabError> {
        let groups = HugePages::<Group>::zeroed(width / GROUP).map_err(|_| LabError::Memory)?;
        let mut model = Self { groups, tops: zeroed_vec(OUTPUT_BUCKETS + 1) };
        let mut fill = |weights: &mut [f32], limit: f32| {
            weights.fill_with(|| rng.random_range(-limit..limit));
        };
        for group in model.groups.iter_mut() {
            for [.., shared] in &mut group.placements {
                fill(&mut shared.weights_mut().0, 0.08);
            }
            group.biases.weights_mut().0.fill(0.1);
            fill(
                floats_mut(group.outgoing[OUTPUT_BUCKETS].weights_mut()),
                2.0 / (width as f32).sqrt(),
            );
        }
        let top = model.tops[OUTPUT_BUCKETS].weights_mut();
        fill(floats_mut(&mut top.onward), 0.3);
        fill(&mut top.output.weights, 0.2);
        top.skip[0] = 1.0;
        Ok(model)
    }

    pub fn bytes(&self) -> [&[u8]; 2] {
        [cast_slice(&self.groups), cast_slice(&self.tops)]
    }

    pub fn bytes_mut(&mut self) -> [&mut [u8]; 2] {
        [cast_slice_mut(&mut self.groups), cast_slice_mut(&mut self.tops)]
    }

    /// Moves each weight by a `share` of the way to the `other` model's, which is as wide.
    pub fn blend(&mut self, other: &Self, share: f32) {
        for (ours, theirs) in self.bytes_mut().into_iter().zip(other.bytes()) {
            let (ours, theirs): (&mut [f32], &[f32]) = (cast_slice_mut(ours), cast_slice(theirs));
            for (ours, theirs) in ours.iter_mut().zip(theirs) {
                *ours = (1.0 - share) * *ours + share * theirs;
            }
        }
    }

    pub fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        self.bytes().into_iter().for_each(|part| hasher.update(part));
        hasher.finalize()
    }
}
