//! The wide part of the network, for many positions at once.
//!
//! Its 138 MB of weights would be read from memory for each position. So the work is sorted by king
//! square and cut into slices of neurons, whose weights stay in a near cache and whose sums stay in
//! the registers. The first layer is linear, so its totals can be added up over slices and sides.

use std::array;
use std::io;

use bytemuck::Zeroable;
use multiversion::multiversion;

use super::file::{BUCKETS, KING_SQUARES, PLANES, StockfishWeights};
use crate::board::{Bitboard, Color, Kind, Position, Square};
use crate::game::eval::nnue::Kernel;
use crate::game::eval::nnue::layers::{STRIP, Strip, TILE};
use crate::game::memory::HugePages;

/// The inputs for one king square.
const PLACEMENTS: usize = PLANES * Square::COUNT;

/// Weights or sums of one slice: the left factors of its products, and the right ones.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
struct SliceRow<const PAIRS: usize>([[i16; PAIRS]; 2]);

#[derive(Clone, Copy, Default)]
pub struct Transformed {
    /// The first layer's, without its biases.
    pub first: [i32; TILE],
    pub material: i32,
}

/// A position as one side sees it: from its own first rank, with its king on files e to h.
#[derive(Clone)]
struct View {
    position: usize,
    planes: [Bitboard; PLANES],
    bucket: usize,
    is_on_move: bool,
}

/// The inputs by which each view differs from the one before it.
#[derive(Default)]
struct InputChanges {
    inputs: Vec<u16>,
    /// How many of them each view adds, and then removes.
    counts: Vec<[usize; 2]>,
    /// Which of the first layer's weights it needs.
    layers: Vec<usize>,
}

pub struct FeatureTransformer<const PAIRS: usize> {
    /// By slice.
    biases: Vec<SliceRow<PAIRS>>,
    /// By king square, slice and placement.
    rows: HugePages<SliceRow<PAIRS>>,
    material: Vec<[i32; BUCKETS]>,
    /// The first layer's weights by slice, then by bucket and side, then by product.
    first: Vec<Vec<Strip>>,
}

pub fn bucket(position: &Position) -> usize {
    (position.occupied().len() as usize - 1) / 4
}

impl<const PAIRS: usize> FeatureTransformer<PAIRS> {
    pub fn new<const WIDTH: usize>(weights: &StockfishWeights<WIDTH>) -> io::Result<Self> {
        let slices = WIDTH / 2 / PAIRS;
        let cut = |row: &[i16], slice: usize| {
            SliceRow([0, WIDTH / 2].map(|half| array::from_fn(|at| row[half + slice * PAIRS + at])))
        };
        let mut rows = HugePages::zeroed(KING_SQUARES * slices * PLACEMENTS)?;
        for (number, row) in rows.iter_mut().enumerate() {
            let input = number / (slices * PLACEMENTS) * PLACEMENTS + number % PLACEMENTS;
            *row = cut(&weights.inputs[input * WIDTH..], number / PLACEMENTS % slices);
        }
        let strips = |slice: usize| {
            let starts = [0, WIDTH / 2]
                .map(|side| (side + slice * PAIRS..).step_by(STRIP).take(PAIRS / STRIP));
            let strips = weights.stacks.iter().flat_map(|stack| {
                let strip = |start| {
                    array::from_fn(|neuron| {
                        array::from_fn(|at| stack.first.weights[neuron][start + at])
                    })
                };
                starts.clone().into_iter().flatten().map(strip)
            });
            strips.map(Strip).collect()
        };
        Ok(Self {
            biases: (0..slices).map(|slice| cut(&weights.biases, slice)).collect(),
            rows,
            material: weights.material.as_chunks().0.to_vec(),
            first: (0..slices).map(strips).collect(),
        })
    }

    pub fn transform(&self, positions: &[&Position]) -> Vec<Transformed> {
        let mut by_king = vec![Vec::new(); KING_SQUARES];
        // One colour after the other, so that neighbours stay together.
        for side in Color::ALL {
            for (number, position) in positions.iter().enumerate() {
                let (king, view) = view(position, number, side);
                by_king[king].push(view);
            }
        }
        let mut results = vec![Transformed::default(); positions.len()];
        let weights =
            self.rows.chunks(self.biases.len() * PLACEMENTS).zip(self.material.chunks(PLACEMENTS));
        for (views, (rows, material)) in by_king.iter().zip(weights) {
            let changes = list_changes(views, material, &mut results);
            let mut totals = vec![[0; TILE]; views.len()];
            for ((biases, rows), first) in
                self.biases.iter().zip(rows.chunks(PLACEMENTS)).zip(&self.first)
            {
                sweep(biases, rows, first, &changes, &mut totals);
            }
            for (view, totals) in views.iter().zip(&totals) {
                add(&mut results[view.position].first, totals);
            }
        }
        results
    }
}

/// With the number of its king's square.
fn view(position: &Position, number: usize, side: Color) -> (usize, View) {
    let is_mirrored = position.king(side).file() < 4;
    let see = |Bitboard(set)| {
        let set = if is_mirrored { set.reverse_bits() } else { set };
        Bitboard(if is_mirrored == (side == Color::White) { set.swap_bytes() } else { set })
    };
    let planes = array::from_fn(|plane| match Kind::ALL[plane / 2] {
        Kind::King => see(position.of_kind(Kind::King)),
        kind => see(position.pieces([side, !side][plane % 2], kind)),
    });
    let king = see(position.king(side).bit()).0.trailing_zeros() as usize;
    let is_on_move = side == position.side_to_move();
    (
        (7 - king / 8) * 4 + 7 - king % 8,
        View { position: number, planes, bucket: bucket(position), is_on_move },
    )
}

/// Also adds each view's material to the `results`.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn list_changes(
    views: &[View],
    material: &[[i32; BUCKETS]],
    results: &mut [Transformed],
) -> InputChanges {
    let (mut changes, mut before, mut sums) =
        (InputChanges::default(), &[Bitboard::EMPTY; PLANES], [0i32; BUCKETS]);
    for view in views {
        let mut counts = [0; 2];
        for (count, (own, other, sign)) in
            counts.iter_mut().zip([(&view.planes, before, 1), (before, &view.planes, -1)])
        {
            for plane in 0..PLANES {
                for square in own[plane] & !other[plane] {
                    let input = plane * Square::COUNT + square.index();
                    add(&mut sums, &material[input].map(|weight| weight.wrapping_mul(sign)));
                    changes.inputs.push(input as u16);
                    *count += 1;
                }
            }
        }
        changes.counts.push(counts);
        changes.layers.push(2 * view.bucket + usize::from(!view.is_on_move));
        let total = &mut results[view.position].material;
        *total = total.wrapping_add(sums[view.bucket].wrapping_mul(if view.is_on_move {
            1
        } else {
            -1
        }));
        before = &view.planes;
    }
    changes
}

/// Adds one slice's part to the `totals` of each view.
#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
fn sweep<const PAIRS: usize>(
    biases: &SliceRow<PAIRS>,
    rows: &[SliceRow<PAIRS>],
    first: &[Strip],
    changes: &InputChanges,
    totals: &mut [[i32; TILE]],
) {
    let (kernel, mut sums, mut inputs) = (Kernel::fastest(), *biases, changes.inputs.iter());
    for ((&[added, removed], layer), totals) in
        changes.counts.iter().zip(&changes.layers).zip(totals)
    {
        for &input in inputs.by_ref().take(added) {
            let pairs =
                sums.0.as_flattened_mut().iter_mut().zip(rows[usize::from(input)].0.as_flattened());
            pairs.for_each(|(sum, &weight)| *sum = sum.wrapping_add(weight));
        }
        for &input in inputs.by_ref().take(removed) {
            let pairs =
                sums.0.as_flattened_mut().iter_mut().zip(rows[usize::from(input)].0.as_flattened());
            pairs.for_each(|(sum, &weight)| *sum = sum.wrapping_sub(weight));
        }
        let ([left, right], mut products) = (&sums.0, [0; PAIRS]);
        for pair in 0..PAIRS {
            products[pair] = ((left[pair].clamp(0, 127) * right[pair].clamp(0, 127)) >> 7) as u8;
        }
        add(totals, &kernel.weigh(&products, &first[layer * PAIRS / STRIP..]));
    }
}

#[inline(always)]
fn add<const COUNT: usize>(sums: &mut [i32; COUNT], terms: &[i32; COUNT]) {
    (0..COUNT).for_each(|at| sums[at] = sums[at].wrapping_add(terms[at]));
}
