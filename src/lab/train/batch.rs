//! The samples of one step, decoded.

use multiversion::multiversion;
use rayon::prelude::*;

use crate::board::{Bitboard, Color, Influence, Square};
use crate::game::eval::nnue::features::{
    self, Features, KING_BUCKETS, PLACEMENT_COUNT, Perspective, RELATION_COUNT,
};
use crate::game::eval::nnue::relations::InputBoard;
use crate::game::eval::nnue::tallies::{Tallies, tally};
use crate::lab::sample::Sample;

pub const BATCH: usize = 16_384;
/// A thread's share at a time.
pub const CHUNK: usize = 1024;
/// The relations, and then the placements of each king bucket.
pub const INPUTS: usize = placement_input(KING_BUCKETS, 0);
/// Lists are padded with this input, whose row is always zero.
const NO_INPUT: u16 = INPUTS as u16;

pub const fn placement_input(king_bucket: usize, placement: usize) -> usize {
    RELATION_COUNT + king_bucket * PLACEMENT_COUNT + placement
}

/// Lists of rows come in fours, which suits the loops that add them up.
pub type Four = [u16; 4];

pub struct Example {
    pub tallies: Tallies,
    pub bucket: usize,
    /// The output that the network should give.
    pub target: f32,
}

pub struct Chunk {
    /// Sorted by bucket.
    pub examples: Vec<Example>,
    /// Where the inputs of each example begin, and where the last ones end.
    starts: Vec<u32>,
    inputs: Vec<Four>,
}

impl Chunk {
    /// As the side to move and as the other side number them.
    #[inline(always)]
    pub fn inputs(&self, example: usize) -> [&[Four]; 2] {
        let both = &self.inputs[self.starts[example] as usize..self.starts[example + 1] as usize];
        both.split_at(both.len() / 2).into()
    }
}

pub struct Batch(pub Vec<Chunk>);

impl Batch {
    /// `scale` is the teacher's centipawns for an output of 1.0.
    pub fn new(mut samples: Vec<Sample>, scale: f32) -> Self {
        // So that a chunk needs the layers of few buckets.
        samples.sort_by_cached_key(|sample| sample.piece_count() as u8);
        Self(samples.par_chunks(CHUNK).map(|samples| decode(samples, scale)).collect())
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|chunk| chunk.examples.len()).sum()
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn decode(samples: &[Sample], scale: f32) -> Chunk {
    let (mut lists, mut inputs) = (Default::default(), Vec::with_capacity(128 * samples.len()));
    let mut decoded = Vec::with_capacity(samples.len());
    for sample in samples {
        let (mut mailbox, mut maps) = ([None; Square::COUNT], [[Bitboard::EMPTY; 6]; 2]);
        for (piece, square) in sample.placements() {
            mailbox[square.index()] = Some(piece);
            maps[piece.color().index()][piece.kind().index()] |= square.bit();
        }
        let influence = Influence::both(maps);
        let boards = [&InputBoard::new(&mailbox, &influence), &InputBoard::EMPTY];
        Features::compare(&mut lists, boards, Perspective::both(&influence));
        let [features, _] = &lists;
        let start = inputs.len() / 4;
        for side in 0..2 {
            inputs.extend(features.relations.iter().map(|both| both[side]));
            inputs
                .extend(features.placements.iter().map(|both| RELATION_COUNT as u16 + both[side]));
            inputs.resize(inputs.len().next_multiple_of(4), NO_INPUT);
        }

        let bucket = features::output_bucket(features.placements.len() as u32);
        let target = f32::from(sample.centipawns()) / scale;
        let mut example = Example { tallies: bytemuck::Zeroable::zeroed(), bucket, target };
        tally(&influence, Color::White, &mut example.tallies);
        decoded.push((example, start..inputs.len() / 4));
    }
    // Equal lengths in a row make the inner loops predictable.
    decoded.sort_by_cached_key(|(example, own)| (example.bucket as u8, own.len() as u8));
    let mut chunk = Chunk {
        examples: Vec::with_capacity(samples.len()),
        starts: vec![0],
        inputs: Vec::with_capacity(inputs.len() / 4),
    };
    for (example, own) in decoded {
        chunk.examples.push(example);
        chunk.inputs.extend_from_slice(&inputs.as_chunks().0[own]);
        chunk.starts.push(chunk.inputs.len() as u32);
    }
    chunk
}
