//! The network in floating point, laid out for training.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use rand::{Rng, RngExt};

use super::lanes::{GROUP, Lanes};
use super::top::{FloatHead, Top};
use crate::game::eval::nnue::features::{
    KING_BUCKETS, OUTPUT_BUCKETS, PLACEMENT_COUNT, RELATION_COUNT,
};
use crate::game::eval::nnue::{Block, HIDDEN_ONE, NarrowBlock, OUTPUT_ONE, Weights};

/// The relations, and then the placements of each king bucket.
pub const INPUTS: usize = RELATION_COUNT + KING_BUCKETS * PLACEMENT_COUNT;
/// A king bucket's own weights are stored as multiples of this, which packs smaller.
pub const KING_BUCKET_STEP: i16 = 2;

/// All the weights of one group of neurons.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Group {
    /// A placement's weight is the sum of its own and of one that all king buckets share, which
    /// spares each king bucket from learning everything for itself.
    pub hidden: [Lanes; INPUTS],
    pub shared: [Lanes; PLACEMENT_COUNT],
    pub hidden_biases: Lanes,
    /// By bucket, for the side to move and for the other side.
    pub output: [[Lanes; 2]; OUTPUT_BUCKETS],
}

/// Weights, or anything else of their shape: gradients and the optimiser's moments.
#[derive(Clone)]
pub struct Model {
    pub groups: Vec<Group>,
    /// By bucket.
    pub tops: Vec<Top>,
}

impl Model {
    pub fn zeroed(width: usize) -> Self {
        Self {
            groups: bytemuck::zeroed_vec(width / GROUP),
            tops: bytemuck::zeroed_vec(OUTPUT_BUCKETS),
        }
    }

    pub fn random(width: usize, rng: &mut impl Rng) -> Self {
        let mut model = Self::zeroed(width);
        let mut fill = |weights: &mut [f32], limit: f32| {
            weights.fill_with(|| rng.random_range(-limit..limit));
        };
        // Buckets start alike, so that a neuron begins with one meaning in all of them.
        for group in &mut model.groups {
            fill(cast_slice_mut(&mut group.shared), 0.1);
            group.hidden_biases = Lanes([0.1; GROUP]);
            fill(cast_slice_mut(&mut group.output[0]), (width as f32).sqrt().recip());
            group.output = [group.output[0]; OUTPUT_BUCKETS];
        }
        let mut top = Top::zeroed();
        fill(top.head.weights.as_flattened_mut(), 0.5);
        model.tops.fill(top);
        model
    }

    pub fn floats(&self) -> [&[f32]; 2] {
        [cast_slice(&self.groups), cast_slice(&self.tops)]
    }

    pub fn floats_mut(&mut self) -> [&mut [f32]; 2] {
        [cast_slice_mut(&mut self.groups), cast_slice_mut(&mut self.tops)]
    }

    pub fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        self.floats().into_iter().for_each(|part| hasher.update(cast_slice(part)));
        hasher.finalize()
    }

    /// Takes over the neurons of a network that is no wider. Any others start out silent.
    pub fn import(&mut self, network: &Weights) {
        let real = |weights: [i16; GROUP], one: i16| {
            Lanes(weights.map(|weight| f32::from(weight) / f32::from(one)))
        };
        self.groups.iter_mut().for_each(|group| group.output = Zeroable::zeroed());
        for (index, group) in self.groups.iter_mut().enumerate().take(network.blocks) {
            let at = |row: usize| row * network.blocks + index;
            let narrow = network.relations.iter().chain(&network.by_king);
            for (row, stored) in
                group.hidden.iter_mut().zip(narrow.skip(index).step_by(network.blocks))
            {
                *row = real(stored.0.map(i16::from), HIDDEN_ONE);
            }
            for (number, row) in
                group.shared.iter_mut().chain([&mut group.hidden_biases]).enumerate()
            {
                *row = real(network.placements[at(number)].0, HIDDEN_ONE);
            }
            for (number, row) in group.output.as_flattened_mut().iter_mut().enumerate() {
                *row = real(network.output[at(number)].0, OUTPUT_ONE);
            }
        }
        for (bucket, top) in self.tops.iter_mut().enumerate() {
            top.bias = network.output_biases[bucket] as f32 / f32::from(HIDDEN_ONE * OUTPUT_ONE);
            let head = FloatHead::from_stored(&network.heads[bucket]);
            top.head.output = head.output;
            // An older format has a head of zeros, which could never learn.
            if head.output != [0.0; GROUP] {
                top.head = head;
            }
        }
    }

    /// Moves every weight by `share` of the way towards `other`'s.
    pub fn blend(&mut self, other: &Self, share: f32) {
        let weights = self.floats_mut().into_iter().flatten();
        for (weight, other) in weights.zip(other.floats().into_iter().flatten()) {
            *weight += share * (other - *weight);
        }
    }

    /// Moves each output weight to the nearest value that a network file can hold.
    pub fn round_output(&mut self) {
        let one = f32::from(OUTPUT_ONE);
        let rows = self.groups.iter_mut().flat_map(|group| group.output.as_flattened_mut());
        for weight in rows.flat_map(|row| &mut row.0) {
            *weight = (*weight * one).round_ties_even() / one;
        }
    }

    pub fn export(&self) -> Weights {
        let hidden = |step, input| self.row(HIDDEN_ONE, step, move |group| group.hidden[input]);
        let relation = |input| hidden(1, input);
        let by_king = |input| hidden(KING_BUCKET_STEP, input);
        let shared = |input| self.row(HIDDEN_ONE, 1, move |group| group.shared[input]);
        let biases = self.row(HIDDEN_ONE, 1, |group| group.hidden_biases);
        let output = |row| self.row(OUTPUT_ONE, 1, move |it| it.output.as_flattened()[row]);
        let narrow = |block: Block| NarrowBlock(block.0.map(|weight| weight as i8));
        Weights {
            blocks: self.groups.len(),
            placements: (0..PLACEMENT_COUNT).flat_map(shared).chain(biases).collect(),
            output: (0..2 * OUTPUT_BUCKETS).flat_map(output).collect(),
            output_biases: std::array::from_fn(|bucket| {
                (self.tops[bucket].bias * f32::from(HIDDEN_ONE * OUTPUT_ONE)).round() as i32
            }),
            relations: (0..RELATION_COUNT).flat_map(relation).map(narrow).collect(),
            by_king: (RELATION_COUNT..INPUTS).flat_map(by_king).map(narrow).collect(),
            heads: self.tops.iter().map(|top| top.head.stored()).collect(),
        }
    }

    /// Some weights of all groups, in units of `1 / one` and rounded to multiples of `step`.
    fn row(
        &self,
        one: i16,
        step: i16,
        of: impl Fn(&Group) -> Lanes,
    ) -> impl Iterator<Item = Block> {
        let scale = f32::from(one) / f32::from(step);
        let round = move |weight: f32| (weight * scale).round_ties_even() as i16 * step;
        self.groups.iter().map(move |group| Block(of(group).0.map(round)))
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn rounded_output_weights_survive_the_export() {
        let mut model = Model::random(GROUP, &mut Xoshiro256PlusPlus::seed_from_u64(1));
        let output = |model: &Model| model.groups[0].output.map(|bucket| bucket.map(|row| row.0));
        let mut exported = Model::zeroed(GROUP);
        exported.import(&model.export());
        assert_ne!(output(&model), output(&exported));
        model.round_output();
        assert_eq!(output(&model), output(&exported));
    }
}
