//! The arithmetic from a position to the centipawns that Stockfish 17.1 would print.

use std::array;
use std::path::Path;

use multiversion::multiversion;

use super::file::{DenseLayer, LayerStack, StockfishFileError, StockfishWeights};
use super::transformer::{FeatureTransformer, Transformed, bucket};
use crate::board::{Kind, Position};
use crate::formats::files;

const MAX_FILE_BYTES: u64 = 256 << 20;

pub struct StockfishNetwork<const WIDTH: usize = 3072, const PAIRS: usize = 256> {
    transformer: FeatureTransformer<PAIRS>,
    stacks: Vec<LayerStack<WIDTH>>,
}

impl<const WIDTH: usize, const PAIRS: usize> StockfishNetwork<WIDTH, PAIRS> {
    pub fn load(path: &Path) -> Result<Self, StockfishFileError> {
        Self::new(StockfishWeights::from_bytes(&files::read_limited(path, MAX_FILE_BYTES)?)?)
    }

    fn new(weights: StockfishWeights<WIDTH>) -> Result<Self, StockfishFileError> {
        Ok(Self { transformer: FeatureTransformer::new(&weights)?, stacks: weights.stacks })
    }

    /// The static scores for the side to move. It is fastest if neighbours resemble each other.
    pub fn centipawns(&self, positions: &[&Position]) -> Vec<i32> {
        let score = |(position, Transformed { first, material }): (&&Position, _)| {
            let positional = propagate(&self.stacks[bucket(position)], first) / 16;
            to_centipawns(position, (material / 2 / 16).into(), positional)
        };
        positions.iter().zip(self.transformer.transform(positions)).map(score).collect()
    }
}

/// From the totals of the first layer through the other two.
#[multiversion(targets("x86_64+avx2"))]
fn propagate<const WIDTH: usize>(stack: &LayerStack<WIDTH>, totals: [i32; 16]) -> i64 {
    let first: [i32; 16] = array::from_fn(|at| totals[at].wrapping_add(stack.first.biases[at]));
    let clipped = |value: i32| (value >> 6).clamp(0, 127) as i16;
    let hidden = array::from_fn(|index| match index {
        ..15 => (i64::from(first[index]).pow(2) >> 19).min(127) as i16,
        15..30 => clipped(first[index - 15]),
        _ => 0,
    });
    let [output] = stack.third.apply(&stack.second.apply(&hidden).map(clipped));
    // The last neuron of the first layer skips the others.
    i64::from(output) + i64::from(first[15]) * 9600 / 8128
}

impl<const IN: usize> DenseLayer<IN> {
    #[inline(always)]
    fn apply<const OUT: usize>(&self, inputs: &[i16; IN]) -> [i32; OUT] {
        let mut outputs = [0; OUT];
        for ((output, row), bias) in outputs.iter_mut().zip(&self.weights).zip(&self.biases) {
            let mut sum = 0;
            for (&weight, &input) in row.iter().zip(inputs) {
                sum += i32::from(weight) * i32::from(input);
            }
            *output = bias.wrapping_add(sum);
        }
        outputs
    }
}

/// Stockfish trusts its two terms less where they differ, and scales by the material on the board.
fn to_centipawns(position: &Position, material: i64, positional: i64) -> i32 {
    let total = |values: [i64; 5]| -> i64 {
        Kind::ALL
            .iter()
            .zip(values)
            .map(|(&kind, value)| value * i64::from(position.of_kind(kind).len()))
            .sum()
    };
    let mut value = (125 * material + 131 * positional) / 128;
    value -= value * (material - positional).abs() / 18_000;
    value = value * (77_777 + total([535, 781, 825, 1276, 2538])) / 77_777;
    let phase = total([1, 3, 3, 5, 9]).clamp(17, 78) as f64 / 58.0;
    let per_pawn =
        ((-13.500_301_98 * phase + 40.927_808_83) * phase - 36.827_535_45) * phase + 386.830_040_70;
    (100.0 * value as f64 / per_pawn).round() as i32
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::super::file::uniform_file;
    use super::*;

    fn random_network<const PAIRS: usize>() -> StockfishNetwork<64, PAIRS> {
        let mut weights = StockfishWeights::from_bytes(&uniform_file::<64>(0)).unwrap();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        weights.inputs.fill_with(|| rng.random_range(-20..40));
        weights.material.fill_with(|| rng.random_range(-3000..3000));
        for stack in &mut weights.stacks {
            stack.first.weights.as_flattened_mut().fill_with(|| rng.random());
        }
        StockfishNetwork::new(weights).unwrap()
    }

    #[test]
    fn a_score_depends_neither_on_other_positions_nor_on_slices_colour_or_wing() {
        let images = [
            "1k1r4/pp6/8/8/3N4/8/5PP1/6KQ w",
            "6kq/5pp1/8/3n4/8/8/PP6/1K1R4 b",
            "4r1k1/6pp/8/8/4N3/8/1PP5/QK6 w",
        ];
        let images = images.map(|fen| Position::from_fen(fen).unwrap());
        let (alone, sliced) =
            (random_network::<32>().centipawns(&[&images[0]])[0], random_network::<16>());
        for image in &images {
            let others: Vec<_> =
                image.legal_moves().into_iter().map(|mv| image.after(mv)).collect();
            let scores = sliced.centipawns(&Vec::from_iter(others.iter().chain([image])));
            assert!(scores.iter().any(|score| score.abs() != alone.abs()));
            assert_eq!(scores.last(), Some(&alone));
        }
    }
}
