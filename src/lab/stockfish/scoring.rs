//! The arithmetic from a position to the centipawns that Stockfish 17.1 would print.

use std::array;
use std::path::Path;

use multiversion::multiversion;

use super::file::{BUCKETS, DenseLayer, LayerStack, StockfishFileError, StockfishWeights};
use crate::board::{Bitboard, Color, Kind, Piece, Position, Square};
use crate::formats::files;

const MAX_FILE_BYTES: u64 = 256 << 20;

/// One side's sums for the pieces that stood on the board when its king was last on some square.
#[derive(Clone)]
struct CachedSums<const WIDTH: usize> {
    pieces: [Bitboard; Piece::COUNT],
    sums: [i16; WIDTH],
    material: [i32; BUCKETS],
}

pub struct StockfishNetwork<const WIDTH: usize = 3072> {
    weights: StockfishWeights<WIDTH>,
    /// By side and king square.
    cache: Vec<CachedSums<WIDTH>>,
}

impl<const WIDTH: usize> StockfishNetwork<WIDTH> {
    pub fn load(path: &Path) -> Result<Self, StockfishFileError> {
        StockfishWeights::from_bytes(&files::read_limited(path, MAX_FILE_BYTES)?).map(Self::new)
    }

    fn new(weights: StockfishWeights<WIDTH>) -> Self {
        let sums = array::from_fn(|neuron| weights.biases[neuron]);
        let empty = CachedSums { pieces: Default::default(), sums, material: [0; BUCKETS] };
        Self { weights, cache: vec![empty; 2 * Square::COUNT] }
    }

    /// The static score for the side to move.
    pub fn centipawns(&mut self, position: &Position) -> i32 {
        let us = position.side_to_move();
        let [ours, theirs] = [us, !us].map(|side| {
            let index = side.index() * Square::COUNT + position.king(side).index();
            refresh(&mut self.cache[index], &self.weights, position, side);
            index
        });
        let (ours, theirs) = (&self.cache[ours], &self.cache[theirs]);
        let bucket = (position.occupied().len() as usize - 1) / 4;
        let material = ours.material[bucket].wrapping_sub(theirs.material[bucket]) / 2 / 16;
        let positional = propagate(&self.weights.stacks[bucket], [&ours.sums, &theirs.sums]) / 16;
        to_centipawns(position, material.into(), positional)
    }
}

/// The input for a piece as `side` sees it: from its own first rank, with its king on files e to h.
fn input(side: Color, king: Square, piece: Piece, square: Square) -> usize {
    let flips = 56 * side.index() + if king.file() < 4 { 7 } else { 0 };
    let plane = match piece.kind() {
        Kind::King => 10,
        kind => 2 * kind.index() + usize::from(piece.color() != side),
    };
    let king = king.index() ^ flips;
    (((7 - king / 8) * 4 + 7 - king % 8) * 11 + plane) * Square::COUNT + (square.index() ^ flips)
}

#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
fn refresh<const WIDTH: usize>(
    cached: &mut CachedSums<WIDTH>,
    weights: &StockfishWeights<WIDTH>,
    position: &Position,
    side: Color,
) {
    for piece in Piece::ALL {
        let now = position.pieces(piece.color(), piece.kind());
        for square in now ^ std::mem::replace(&mut cached.pieces[piece.index()], now) {
            let input = input(side, position.king(side), piece, square);
            let sign: i16 = if now.has(square) { 1 } else { -1 };
            for (sum, weight) in
                cached.sums.iter_mut().zip(&weights.inputs[input * WIDTH..][..WIDTH])
            {
                *sum = sum.wrapping_add(weight.wrapping_mul(sign));
            }
            for (sum, weight) in
                cached.material.iter_mut().zip(&weights.material[input * BUCKETS..])
            {
                *sum = sum.wrapping_add(weight.wrapping_mul(sign.into()));
            }
        }
    }
}

/// From the sums of the side to move and of the other side, by pairwise products and three layers.
#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
fn propagate<const WIDTH: usize>(stack: &LayerStack<WIDTH>, sums: [&[i16; WIDTH]; 2]) -> i64 {
    let mut products = [0; WIDTH];
    for (products, sums) in products.chunks_exact_mut(WIDTH / 2).zip(sums) {
        let (left, right) = sums.split_at(WIDTH / 2);
        for (product, (&left, &right)) in products.iter_mut().zip(left.iter().zip(right)) {
            *product = (left.clamp(0, 127) * right.clamp(0, 127)) >> 7;
        }
    }
    let first: [i32; 16] = stack.first.apply(&products);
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

    fn random_network() -> StockfishNetwork<32> {
        let mut weights = StockfishWeights::from_bytes(&uniform_file::<32>(0)).unwrap();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        weights.inputs.fill_with(|| rng.random_range(-20..40));
        weights.material.fill_with(|| rng.random_range(-3000..3000));
        for stack in &mut weights.stacks {
            stack.first.weights.as_flattened_mut().fill_with(|| rng.random());
        }
        StockfishNetwork::new(weights)
    }

    #[test]
    fn a_score_depends_neither_on_earlier_positions_nor_on_colour_or_wing() {
        let position = |fen| Position::from_fen(fen).unwrap();
        let images = [
            "1k1r4/pp6/8/8/3N4/8/5PP1/6KQ w",
            "6kq/5pp1/8/3n4/8/8/PP6/1K1R4 b",
            "4r1k1/6pp/8/8/4N3/8/1PP5/QK6 w",
        ];
        let (fresh, mut network) =
            (random_network().centipawns(&position(images[0])), random_network());
        for image in images.map(position) {
            let others =
                image.legal_moves().into_iter().map(|mv| network.centipawns(&image.after(mv)));
            assert!(Vec::from_iter(others).iter().any(|other| other.abs() != fresh.abs()));
            assert_eq!(network.centipawns(&image), fresh);
        }
    }
}
