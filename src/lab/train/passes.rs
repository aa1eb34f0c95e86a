//! The forward and backward pass over one group of hidden neurons.
//!
//! Most of the time goes into adding rows, so those have 16 bits a number in either direction: a row
//! is one cache line, and all that a group needs stays in a near cache.

use bytemuck::{Pod, Zeroable, cast_slice};
use multiversion::multiversion;

use super::adam::{Adam, Regime, Regimes, combined, descend_all};
use super::batch::{Batch, Four, INPUTS, placement_input};
use super::clipped::Clipped;
use super::lanes::{GROUP, Lanes, add, add_scaled, combine, each, one_by_one};
use super::model::{Group, Outgoing, Rows, rounded};
use super::top::MiniBatch;
use super::users::Users;
use crate::game::eval::nnue::features::{
    KING_BUCKETS, OUTPUT_BUCKETS, PLACEMENT_COUNT, RELATION_COUNT,
};
use crate::game::eval::nnue::layers::TILE;
use crate::game::eval::nnue::quantisation::{Block, HIDDEN_ONE, clip};
use crate::game::memory::prefetch;

const HALF: usize = GROUP / 2;

/// The upper halves (bfloat16) of a group's slopes, two to a word.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct ShortSlopes([u32; HALF]);

/// There is one for every `u16`, which spares the checks of bounds.
pub type SlopeRows = [ShortSlopes; 1 << 16];

impl ShortSlopes {
    #[inline(always)]
    fn new(slopes: &[f32; GROUP]) -> Self {
        Self(each(|lane| slopes[lane].to_bits() & !0xFFFF | slopes[HALF + lane].to_bits() >> 16))
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
pub fn forward(group: &Group, rows: &Rows, batch: &Batch, clipped: &mut [Clipped]) {
    // Read in order, the rows come from memory far sooner than when they are needed.
    rows[..INPUTS].iter().for_each(prefetch);
    let (biases, mut clipped) = (rounded(group.biases.weights()), clipped.iter_mut());
    for chunk in &batch.0 {
        for (example, clipped) in (0..chunk.examples.len()).zip(&mut clipped) {
            for (inputs, clipped) in chunk.inputs(example).into_iter().zip(clipped) {
                let sums = sum_rows(biases, rows, inputs);
                (0..GROUP).for_each(|lane| clipped[lane] = clip(sums.0[lane]) as u8);
            }
        }
    }
}

#[inline(always)]
fn sum_rows(mut sums: Block, rows: &Rows, inputs: &[Four]) -> Block {
    for four in inputs {
        let [a, b, c, d] = four.map(|input| &rows[usize::from(input)].0);
        for lane in 0..GROUP {
            let four = a[lane].wrapping_add(b[lane]).wrapping_add(c[lane].wrapping_add(d[lane]));
            sums.0[lane] = sums.0[lane].wrapping_add(four);
        }
    }
    sums
}

/// Moves the group's outgoing weights and biases, and leaves the slopes by its sums in `rows`.
#[multiversion(targets("x86_64+avx512f+avx512bw+fma", "x86_64+avx2+fma"))]
pub fn backward_to_sums(
    group: &mut Group,
    clipped: &[Clipped],
    mini_batches: &[MiniBatch],
    rows: &mut SlopeRows,
    regimes: &Regimes,
) {
    let (mut gradient, mut by_biases) = ([Outgoing::zeroed(); OUTPUT_BUCKETS], Lanes::zeroed());
    let (mut rows, mut activations) = (rows.as_chunks_mut::<2>().0, Vec::new());
    for mini_batch in mini_batches {
        let weights = combined(&group.outgoing, mini_batch.bucket);
        let rows = rows.split_off_mut(..mini_batch.examples.len()).expect("there are enough rows");
        for side in 0..2 {
            activations.clear();
            for ((&example, slopes), rows) in
                mini_batch.examples.iter().zip(&mini_batch.slopes).zip(&mut *rows)
            {
                let sums: [f32; GROUP] = each(|lane| {
                    f32::from(clipped[example][side][lane]) * f32::from(HIDDEN_ONE).recip()
                });
                let by_activations: [f32; GROUP] = combine(slopes, cast_slice(&weights[side]));
                let by_sums = each(|lane| if sums[lane] < 0.999 { 2.0 * sums[lane] } else { 0.0 } * by_activations[lane]);
                add(&mut by_biases.0, &by_sums);
                rows[side] = ShortSlopes::new(&by_sums);
                activations.push(Lanes(each(|lane| sums[lane] * sums[lane])));
            }
            add_outer_products(
                &mut gradient[mini_batch.bucket][side],
                &mini_batch.slopes,
                &activations,
            );
        }
    }
    descend_all(&mut group.outgoing, &gradient, regimes.second);
    group.biases.descend(&by_biases, regimes.hidden[1]);
}

/// For four neurons at a time, whose sums stay in the registers.
#[inline(always)]
fn add_outer_products(gradient: &mut [Lanes; TILE], slopes: &[[f32; TILE]], activations: &[Lanes]) {
    for (quarter, gradient) in gradient.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let [Lanes(mut a), Lanes(mut b), Lanes(mut c), Lanes(mut d)] = *gradient;
        for (slopes, Lanes(activations)) in slopes.iter().zip(activations) {
            let slopes = &slopes.as_chunks::<4>().0[quarter];
            add_scaled(&mut a, slopes[0], activations);
            add_scaled(&mut b, slopes[1], activations);
            add_scaled(&mut c, slopes[2], activations);
            add_scaled(&mut d, slopes[3], activations);
        }
        *gradient = [Lanes(a), Lanes(b), Lanes(c), Lanes(d)];
    }
}

/// Moves the weights of the inputs that have `users`. To leave the others alone saves a third.
#[multiversion(targets("x86_64+avx512f+avx512bw+fma", "x86_64+avx2+fma"))]
pub fn backward_to_inputs(
    group: &mut Group,
    rows: &mut Rows,
    users: &Users,
    slopes: &SlopeRows,
    regimes: &Regimes,
) {
    let [own_regime, shared_regime] = regimes.hidden;
    for relation in (0..RELATION_COUNT).filter(|&input| !users.of(input).is_empty()) {
        descend(&mut group.relations[relation], users.of(relation), slopes, own_regime);
        group.round_relation(relation, rows);
    }
    for placement in 0..PLACEMENT_COUNT {
        let ([own @ .., shared], mut total) = (&mut group.placements[placement], Lanes::zeroed());
        for (bucket, own) in (0..KING_BUCKETS).zip(own) {
            one_by_one();
            let users = users.of(placement_input(bucket, placement));
            if !users.is_empty() {
                add(&mut total.0, &descend(own, users, slopes, own_regime).0);
            }
        }
        shared.descend(&total, shared_regime);
        group.round_placement(placement, rows);
    }
}

/// Returns the slopes by the `weights`.
#[inline(always)]
fn descend(weights: &mut Adam<Lanes>, users: &[Four], slopes: &SlopeRows, regime: Regime) -> Lanes {
    cast_slice::<_, ShortSlopes>(std::slice::from_ref(weights)).iter().for_each(prefetch);
    let slopes = std::hint::black_box(sum_slopes(users, slopes));
    weights.descend(&slopes, regime);
    slopes
}

#[inline(always)]
fn sum_slopes(users: &[Four], rows: &SlopeRows) -> Lanes {
    let (mut first, mut second) = ([0.0; HALF], [0.0; HALF]);
    for four in users {
        let row = |at: usize| &rows[usize::from(four[at])].0;
        let [a, b, c, d] = [row(0), row(1), row(2), row(3)];
        let upper = |row: &[u32; HALF], lane: usize| f32::from_bits(row[lane] & !0xFFFF);
        let lower = |row: &[u32; HALF], lane: usize| f32::from_bits(row[lane] << 16);
        add(&mut first, &each(|at| (upper(a, at) + upper(b, at)) + (upper(c, at) + upper(d, at))));
        add(&mut second, &each(|at| (lower(a, at) + lower(b, at)) + (lower(c, at) + lower(d, at))));
    }
    bytemuck::cast([first, second])
}
