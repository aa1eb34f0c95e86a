//! Samples decoded for one pass: the inputs of each example, and the examples of each input.
//!
//! With both at hand, either direction of the hidden layer is a sum of rows, which needs no writes.

use std::ops::Range;

use multiversion::multiversion;

use super::model::INPUTS;
use crate::game::eval::nnue::features::{self, Features, Perspective, RELATION_COUNT};
use crate::game::eval::nnue::relations::InputBoard;
use crate::lab::sample::Sample;

/// The most examples in one pass.
pub const CHUNK: usize = 4096;
/// Lists are padded to whole quads with this row, which is always zero.
pub const NO_ROW: u16 = u16::MAX;

pub type Quad = [u16; 4];

pub struct Example {
    /// Which of the samples it is.
    pub sample: usize,
    /// Its inputs, as the side to move and as the other side number them.
    pub inputs: [Range<usize>; 2],
    pub bucket: usize,
    /// The output that the network should give.
    pub target: f32,
}

#[derive(Default)]
pub struct Chunk {
    pub examples: Vec<Example>,
    pub inputs: Vec<Quad>,
    /// For each input, its stretch of `users`.
    pub users_by_input: Vec<Range<usize>>,
    /// The sides that have an input, numbered `2 × example + side`.
    pub users: Vec<Quad>,
}

impl Chunk {
    pub fn decode(&mut self, samples: &[Sample], scale: f32) {
        self.examples.clear();
        self.inputs.clear();
        append_examples(self, samples, scale);
        // Equal lengths in a row make the inner loops predictable.
        self.examples.sort_by_key(|example| example.inputs[0].len());
    }

    /// Lists the users of each input, by a counting sort.
    pub fn transpose(&mut self) {
        let slot = |input: u16| usize::from(input).min(INPUTS);
        let mut counts = vec![0usize; INPUTS + 1];
        self.inputs.as_flattened().iter().for_each(|&input| counts[slot(input)] += 1);
        let mut end = 0;
        let stretch = |count: &usize| {
            end += count.div_ceil(4);
            end - count.div_ceil(4)..end
        };
        self.users_by_input = counts.iter().map(stretch).collect();
        self.users.clear();
        self.users.resize(end, [NO_ROW; 4]);

        let mut next: Vec<_> = self.users_by_input.iter().map(|range| 4 * range.start).collect();
        let users = self.users.as_flattened_mut();
        for (user, inputs) in self.examples.iter().flat_map(|it| &it.inputs).enumerate() {
            for &input in self.inputs[inputs.clone()].as_flattened() {
                users[next[slot(input)]] = user as u16;
                next[slot(input)] += 1;
            }
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn append_examples(chunk: &mut Chunk, samples: &[Sample], scale: f32) {
    let mut features = Features::default();
    for (number, sample) in samples.iter().enumerate() {
        let board = InputBoard::from_placements(sample.placements());
        features.gather(&board, &InputBoard::EMPTY, Perspective::both(&board));
        let Features { placements, relations } = &features;
        let inputs = [0, 1].map(|side| {
            let start = chunk.inputs.len();
            let end = start + (placements.len() + relations.len()).div_ceil(4);
            chunk.inputs.resize(end, [NO_ROW; 4]);
            let (first, rest) =
                chunk.inputs[start..].as_flattened_mut().split_at_mut(placements.len());
            for (slot, input) in first.iter_mut().zip(placements) {
                *slot = RELATION_COUNT as u16 + input[side];
            }
            rest.iter_mut().zip(relations).for_each(|(slot, input)| *slot = input[side]);
            start..end
        });
        let bucket = features::output_bucket(placements.len() as u32);
        let target = f32::from(sample.centipawns()) / scale;
        chunk.examples.push(Example { sample: number, inputs, bucket, target });
    }
}
