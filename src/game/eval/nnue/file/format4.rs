//! Reads a network of format 4, and converts its later layers to those of the current format.
//!
//! Its output is a weighted sum of the activations, plus a head: 32 ReLUs on 64 parts of that sum.
//! The sum and each of those are linear in the activations, so they become neurons of the second
//! layer. Rounding their weights to 8 bits moves a score by a few centipawns.

use bytemuck::{Zeroable, cast_slice};

use super::error::NetworkError;
use super::format5::read_relations;
use super::parts::{SharedWeights, arrange_layers};
use super::sections::Sections;
use crate::game::eval::nnue::inputs::InputSet;
use crate::game::eval::nnue::layers::{
    Layers, OUTPUT_BUCKETS, OutputLayer, THIRD_WIDTH, TILE, Tile,
};
use crate::game::eval::nnue::network::Network;
use crate::game::eval::nnue::quantisation::{ACTIVATION_ONE, HIDDEN_ONE};

const KING_BUCKETS: usize = 6;
/// For each rank of the king, its bucket on files a and b. Files c and d have the next bucket.
const KING_BUCKET_OF_RANK: [usize; 8] = [0, 2, 2, 4, 4, 4, 4, 4];
/// What weights of 1.0 are stored as.
const OUTPUT_ONE: f32 = 64.0;
const HEAD_ONE: f32 = 1024.0;
/// The head splits the output's sum into this many parts.
const PARTS: usize = 64;
/// The tiles that hold one neuron for the sum and one for each of the head's ReLUs.
const TILES: usize = (1 + THIRD_WIDTH).div_ceil(TILE);

/// The weights of each part, the biases, and the output weights.
type Head = [[i16; THIRD_WIDTH]; PARTS + 2];

pub fn read(sections: &mut Sections, width: usize) -> Result<Network, NetworkError> {
    let shared = SharedWeights::read(sections, width)?;
    let outputs = sections.numbers(OUTPUT_BUCKETS * 2 * width, i16::from_le_bytes)?;
    let biases = sections.numbers(OUTPUT_BUCKETS, i32::from_le_bytes)?;
    let pairs = read_relations(sections, width)?;
    let own = sections.bytes(KING_BUCKETS * shared.bucket_size())?;
    let heads = sections.numbers(OUTPUT_BUCKETS * size_of::<Head>() / 2, i16::from_le_bytes)?;

    let own = |bucket: usize| {
        let old_bucket = KING_BUCKET_OF_RANK[bucket / 4] + bucket % 4 / 2;
        &own[old_bucket * shared.bucket_size()..]
    };
    let layers = |bucket: usize| {
        let output = &outputs[bucket * 2 * width..][..2 * width];
        convert_layers(output, biases[bucket], &cast_slice(&heads)[bucket])
    };
    Ok(Network {
        inputs: InputSet::Relations,
        biases: shared.biases(),
        placements: shared.plus(own)?,
        pairs,
        layers: (0..OUTPUT_BUCKETS).map(layers).collect::<Result<_, _>>()?,
    })
}

fn convert_layers(weights: &[i16], bias: i32, head: &Head) -> Result<Layers, NetworkError> {
    let mut tiles = vec![Tile::zeroed(); TILES];
    let mut output = OutputLayer::zeroed();
    output.bias = bias as f32 / f32::from(HIDDEN_ONE) / OUTPUT_ONE;

    let (sum, scale) = neuron(weights, |_| 1.0);
    let mut neurons = vec![sum];
    tiles[0].scales[0] = scale;
    tiles[0].skip[0] = 1.0;
    for (third, output_weight) in output.weights.iter_mut().enumerate() {
        let real = |row: usize| f32::from(head[row][third]) / HEAD_ONE;
        let (rounded, scale) = neuron(weights, real);
        let tile = &mut tiles[neurons.len() / TILE];
        let lane = neurons.len() % TILE;
        tile.scales[lane] = scale;
        tile.biases[lane] = real(PARTS);
        // The third layer passes each ReLU on as it is.
        tile.third_weights[0][lane][third] = 1.0;
        *output_weight = real(PARTS + 1);
        neurons.push(rounded);
    }
    // The spare neurons and the tallies have no weights.
    let weight = |neuron: usize, input: usize| {
        neurons.get(neuron).and_then(|weights| weights.get(input)).copied().unwrap_or(0)
    };
    arrange_layers(weights.len() / 2, weight, tiles, output)
}

/// A neuron with the output's `weights`, each times a `factor` for its part. Returns them rounded
/// as finely as 8 bits allow, with their scale.
fn neuron(weights: &[i16], factor: impl Fn(usize) -> f32) -> (Vec<i8>, f32) {
    let width = weights.len() / 2;
    let weigh = |(input, &weight): (usize, &i16)| {
        let part = input / width * (PARTS / 2) + input % width % PARTS / 2;
        f32::from(weight) / OUTPUT_ONE * factor(part)
    };
    let reals: Vec<_> = weights.iter().enumerate().map(weigh).collect();
    let largest = reals.iter().map(|real| real.abs()).fold(1e-9, f32::max);
    let steps = f32::from(i8::MAX) / largest;
    let rounded = reals.iter().map(|real| (real * steps).round_ties_even() as i8).collect();
    (rounded, steps.recip() / f32::from(ACTIVATION_ONE))
}
