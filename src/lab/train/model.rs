//! The network in floating point, laid out for training.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use rand::{Rng, RngExt};

use crate::game::eval::network::features::{BUCKETS, PLACEMENT_COUNT, RELATION_COUNT};
use crate::game::eval::network::{Block, HIDDEN_ONE, NarrowBlock, Network, OUTPUT_ONE, WIDTH_STEP};

/// Neurons that are trained together: their weights fit the nearest caches.
pub const GROUP: usize = WIDTH_STEP;
/// The placements, and then the relations.
pub const INPUTS: usize = PLACEMENT_COUNT + RELATION_COUNT;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [f32; GROUP]);

/// All the weights of one group of neurons.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Group {
    pub hidden: [Lanes; INPUTS],
    pub hidden_biases: Lanes,
    /// By bucket, for the side to move and for the other side.
    pub output: [[Lanes; 2]; BUCKETS],
    /// By bucket. Every group has its own, and the network's bias is their sum.
    pub output_biases: Lanes,
}

/// Weights, or anything else of their shape: gradients and the optimiser's moments.
#[derive(Clone)]
pub struct Model(pub Vec<Group>);

impl Model {
    pub fn zeroed(width: usize) -> Self {
        Self(bytemuck::zeroed_vec(width / GROUP))
    }

    pub fn random(width: usize, rng: &mut impl Rng) -> Self {
        let mut model = Self::zeroed(width);
        let mut fill = |rows: &mut [Lanes], limit: f32| {
            let weights = rows.iter_mut().flat_map(|row| &mut row.0);
            weights.for_each(|weight| *weight = rng.random_range(-limit..limit));
        };
        for group in &mut model.0 {
            fill(&mut group.hidden[..PLACEMENT_COUNT], 0.1);
            group.hidden_biases = Lanes([0.1; GROUP]);
            // Buckets start alike, so that a neuron begins with one meaning in all of them.
            fill(&mut group.output[0], (width as f32).sqrt().recip());
            group.output = [group.output[0]; BUCKETS];
        }
        model
    }

    /// Takes over the neurons of a network that is no wider. Any others start out silent.
    pub fn import(&mut self, network: &Network) {
        let real = |weights: [i16; GROUP], one: i16| {
            Lanes(weights.map(|weight| f32::from(weight) / f32::from(one)))
        };
        self.0.iter_mut().for_each(|group| group.output = Zeroable::zeroed());
        for (index, group) in self.0.iter_mut().enumerate().take(network.blocks) {
            let at = |row: usize| row * network.blocks + index;
            for (input, row) in group.hidden.iter_mut().enumerate() {
                let weights = match input.checked_sub(PLACEMENT_COUNT) {
                    Some(relation) => network.relations[at(relation)].0.map(i16::from),
                    None => network.placements[at(input)].0,
                };
                *row = real(weights, HIDDEN_ONE);
            }
            group.hidden_biases = real(network.placements[at(PLACEMENT_COUNT)].0, HIDDEN_ONE);
            for (number, row) in group.output.as_flattened_mut().iter_mut().enumerate() {
                *row = real(network.output[at(number)].0, OUTPUT_ONE);
            }
        }
        for (bias, stored) in self.0[0].output_biases.0.iter_mut().zip(network.output_biases) {
            *bias = stored as f32 / f32::from(HIDDEN_ONE * OUTPUT_ONE);
        }
    }

    /// Moves every weight by `share` of the way towards `other`'s.
    pub fn blend(&mut self, other: &Self, share: f32) {
        let weights: &mut [f32] = cast_slice_mut(&mut self.0);
        for (weight, other) in weights.iter_mut().zip(cast_slice::<_, f32>(&other.0)) {
            *weight += share * (other - *weight);
        }
    }

    /// Moves each output weight to the nearest value that a network file can hold.
    pub fn round_output(&mut self) {
        let one = f32::from(OUTPUT_ONE);
        let rows = self.0.iter_mut().flat_map(|group| group.output.as_flattened_mut());
        for weight in rows.flat_map(|row| &mut row.0) {
            *weight = (*weight * one).round_ties_even() / one;
        }
    }

    pub fn export(&self) -> Network {
        let hidden = |input| self.rounded_row(HIDDEN_ONE, move |group| group.hidden[input]);
        let biases = self.rounded_row(HIDDEN_ONE, |group| group.hidden_biases);
        let output = |row| self.rounded_row(OUTPUT_ONE, move |it| it.output.as_flattened()[row]);
        let narrow = |block: Block| NarrowBlock(block.0.map(|weight| weight as i8));
        Network {
            blocks: self.0.len(),
            placements: (0..PLACEMENT_COUNT).flat_map(hidden).chain(biases).collect(),
            relations: (PLACEMENT_COUNT..INPUTS).flat_map(hidden).map(narrow).collect(),
            output: (0..2 * BUCKETS).flat_map(output).collect(),
            output_biases: std::array::from_fn(|bucket| {
                let bias: f32 = self.0.iter().map(|group| group.output_biases.0[bucket]).sum();
                (bias * f32::from(HIDDEN_ONE * OUTPUT_ONE)).round() as i32
            }),
        }
    }

    fn rounded_row(&self, one: i16, of: impl Fn(&Group) -> Lanes) -> impl Iterator<Item = Block> {
        let round = move |weight: f32| (weight * f32::from(one)).round_ties_even() as i16;
        self.0.iter().map(move |group| Block(of(group).0.map(round)))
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
        let output = |model: &Model| model.0[0].output.map(|bucket| bucket.map(|row| row.0));
        let mut exported = Model::zeroed(GROUP);
        exported.import(&model.export());
        assert_ne!(output(&model), output(&exported));
        model.round_output();
        assert_eq!(output(&model), output(&exported));
    }
}
