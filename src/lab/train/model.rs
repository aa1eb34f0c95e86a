//! The network in floating point, laid out for training.

use bytemuck::{Pod, Zeroable};
use rand::{Rng, RngExt};

use crate::game::eval::network::features::{self, BUCKETS};
use crate::game::eval::network::{HIDDEN_ONE, Network, OUTPUT_ONE, WIDTH_STEP};

/// Neurons that are trained together: their weights fit the nearest caches.
pub const GROUP: usize = WIDTH_STEP;
/// Keeps every quantised weight within what the engine's kernels take.
pub const MAX_WEIGHT: f32 = 1.98;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [f32; GROUP]);

/// All the weights of one group of neurons.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Group {
    pub hidden: [Lanes; features::COUNT],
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
        Self(vec![Group::zeroed(); width / GROUP])
    }

    pub fn random(width: usize, rng: &mut impl Rng) -> Self {
        let mut model = Self::zeroed(width);
        let mut fill = |rows: &mut [Lanes], limit: f32| {
            let weights = rows.iter_mut().flat_map(|row| &mut row.0);
            weights.for_each(|weight| *weight = rng.random_range(-limit..limit));
        };
        for group in &mut model.0 {
            fill(&mut group.hidden, 0.1);
            group.hidden_biases = Lanes([0.1; GROUP]);
            // Buckets start alike, so that a neuron begins with one meaning in all of them.
            fill(&mut group.output[0], (width as f32).sqrt().recip());
            group.output = [group.output[0]; BUCKETS];
        }
        model
    }

    /// The quantised network, as a file.
    pub fn export(&self) -> Vec<u8> {
        let mut weights = Vec::new();
        let mut add_row = |one: i16, row_of: &dyn Fn(&Group) -> Lanes| {
            let row = self.0.iter().flat_map(|group| row_of(group).0);
            weights.extend(row.map(|weight| (weight * f32::from(one)).round_ties_even() as i16));
        };
        for feature in 0..features::COUNT {
            add_row(HIDDEN_ONE, &|group| group.hidden[feature]);
        }
        add_row(HIDDEN_ONE, &|group| group.hidden_biases);
        for row in 0..2 * BUCKETS {
            add_row(OUTPUT_ONE, &|group| group.output[row / 2][row % 2]);
        }
        let biases: [i32; BUCKETS] = std::array::from_fn(|bucket| {
            let bias: f32 = self.0.iter().map(|group| group.output_biases.0[bucket]).sum();
            (bias * f32::from(HIDDEN_ONE * OUTPUT_ONE)).round() as i32
        });
        Network::encode(self.0.len() * GROUP, &weights, &biases)
    }
}
