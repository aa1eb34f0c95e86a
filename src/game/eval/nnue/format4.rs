//! Reads a network of format 4, and converts it.
//!
//! Its output is a weighted sum of the activations, plus a head: 32 ReLUs on 64 parts of that sum.
//! The sum and each of those are linear in the activations, so they become neurons of the second
//! layer. Rounding their weights to 8 bits moves a score by a few centipawns.

use bytemuck::{cast_slice, cast_slice_mut, zeroed_vec};

use super::features::{KING_BUCKET_OF_SQUARE, OUTPUT_BUCKETS, PLACEMENT_COUNT};
use super::layers::{STRIP, Strip, THIRD, TILE, second_layer_inputs};
use super::quantisation::{ACTIVATION_ONE, Block, HIDDEN_ONE, LANES, NarrowBlock};
use super::sections::{self, Numbers};
use super::weights::Weights;

const KING_BUCKETS: usize = 6;
/// By the king's rank; files a and b have this bucket, and files c and d the next.
const KING_BUCKET_OF_RANK: [usize; 8] = [0, 2, 2, 4, 4, 4, 4, 4];
/// What weights of 1.0 are stored as.
const OUTPUT_ONE: f32 = 64.0;
const HEAD_ONE: f32 = 1024.0;
const PARTS: usize = 64;
/// Enough for the sum and the head.
const TILES: usize = (1 + THIRD).div_ceil(TILE);

/// The weights of each part, the biases, and the output weights.
type Head = [[i16; THIRD]; PARTS + 2];

pub fn read(blocks: usize, body: &[u8]) -> Option<Weights> {
    let mut weights = Weights::zeroed(blocks, TILES);
    let mut output: Vec<Block> = zeroed_vec(2 * OUTPUT_BUCKETS * blocks);
    let mut biases = [0i32; OUTPUT_BUCKETS];
    let mut by_king: Vec<NarrowBlock> = zeroed_vec(KING_BUCKETS * PLACEMENT_COUNT * blocks);
    let mut heads: Vec<Head> = zeroed_vec(OUTPUT_BUCKETS);
    let sections = [
        Numbers::Halves(cast_slice_mut(&mut weights.placements)),
        Numbers::Halves(cast_slice_mut(&mut output)),
        Numbers::Words(cast_slice_mut(&mut biases)),
        Numbers::Bytes(cast_slice_mut(&mut weights.relations)),
        Numbers::Bytes(cast_slice_mut(&mut by_king)),
        Numbers::Halves(cast_slice_mut(&mut heads)),
    ];
    sections::unpack(body, sections)?;

    split_king_buckets(&by_king, &mut weights.by_king);
    for (bucket, output) in output.chunks(2 * blocks).enumerate() {
        convert_output(cast_slice(output), &heads[bucket], bucket, &mut weights);
        weights.outputs[bucket].bias = biases[bucket] as f32 / f32::from(HIDDEN_ONE) / OUTPUT_ONE;
    }
    Some(weights)
}

/// Each of today's king buckets lies within one of the old.
fn split_king_buckets(old: &[NarrowBlock], new: &mut [NarrowBlock]) {
    let size = old.len() / KING_BUCKETS;
    for (buckets, first) in KING_BUCKET_OF_SQUARE.iter().zip(KING_BUCKET_OF_RANK) {
        for (file, &bucket) in buckets.iter().enumerate() {
            let rows = &old[(first + file / 2) * size..][..size];
            new[usize::from(bucket) * size..][..size].copy_from_slice(rows);
        }
    }
}

fn convert_output(output: &[i16], head: &Head, bucket: usize, weights: &mut Weights) {
    let width = weights.blocks * LANES;
    let strips = second_layer_inputs(width) / STRIP;
    let tiles = &mut weights.tiles[bucket * TILES..][..TILES];
    // Gives a neuron the output weights, each times a factor for its part.
    let mut fill = |neuron: usize, factor: &dyn Fn(usize) -> f32| {
        let weigh = |(input, &weight): (usize, &i16)| {
            let part = input / width * (PARTS / 2) + input % width % PARTS / 2;
            f32::from(weight) / OUTPUT_ONE * factor(part)
        };
        let real: Vec<_> = output.iter().enumerate().map(weigh).collect();
        let strips = &mut weights.strips[(bucket * TILES + neuron / TILE) * strips..];
        Strip::quantise(strips, neuron % TILE, &real) / f32::from(ACTIVATION_ONE)
    };
    (tiles[0].scales[0], tiles[0].skip[0]) = (fill(0, &|_| 1.0), 1.0);
    for third in 0..THIRD {
        let real = |row: usize| f32::from(head[row][third]) / HEAD_ONE;
        let (tile, lane) = (&mut tiles[(1 + third) / TILE], (1 + third) % TILE);
        (tile.scales[lane], tile.biases[lane]) = (fill(1 + third, &real), real(PARTS));
        // The third layer passes each ReLU on as it is.
        tile.onward[0][lane][third] = 1.0;
        weights.outputs[bucket].weights[third] = real(PARTS + 1);
    }
}
