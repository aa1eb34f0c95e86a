//! From the hidden layer's activations to the loss, by the engine's own code, and back.

use bytemuck::{Zeroable, cast_slice};
use multiversion::multiversion;
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::batch::{Chunk, Example};
use super::clipped::ClippedSums;
use super::lanes::{GROUP, add, add_scaled, combine, each, one_by_one};
use super::loss::error_and_slope;
use super::model::Top;
use crate::game::eval::nnue::Kernel;
use crate::game::eval::nnue::layers::{OutputLayer, STRIP, Strip, THIRD, TILE, Tile, activations};
use crate::game::eval::nnue::quantisation::{ACTIVATION_ONE, square};
use crate::game::eval::nnue::tallies::TALLIES;

/// A bucket's layers as the engine would have them.
pub struct Layers {
    pub strips: Vec<Strip>,
    pub tile: Tile,
    pub output: OutputLayer,
    /// The third layer's weights, transposed.
    pub backward: [[f32; 2 * TILE]; THIRD],
}

/// Most examples are nearly right, and teach little. One whose slope is below the `threshold` goes
/// back through the network only by chance, and then counts for as much more (importance sampling).
pub struct Sampler {
    pub threshold: f32,
    pub rng: Xoshiro256PlusPlus,
}

impl Sampler {
    #[inline(always)]
    fn weigh(&mut self, slope: f32) -> Option<f32> {
        let is_chosen = slope.abs() > self.threshold * self.rng.random::<f32>();
        is_chosen.then_some(slope.abs().max(self.threshold).copysign(slope))
    }
}

/// The chosen examples of one bucket in one chunk.
pub struct MiniBatch {
    pub bucket: usize,
    /// Their numbers in the batch.
    pub examples: Vec<usize>,
    /// The loss's slopes by the sums of the second layer.
    pub slopes: Vec<[f32; TILE]>,
    pub gradient: Top,
}

/// Returns the summed error of the `chunk`, which begins at `first`, and what a `sampler` chose.
#[multiversion(targets("x86_64+avx512f+avx512bw+fma", "x86_64+avx2+fma"))]
pub fn judge(
    chunk: &Chunk,
    first: usize,
    clipped: &ClippedSums,
    layers: &[Layers],
    mut sampler: Option<Sampler>,
) -> (f64, Vec<MiniBatch>) {
    let (kernel, mut inputs) = (Kernel::fastest(), vec![0; STRIP * layers[0].strips.len()]);
    let (mut total, mut mini_batches, mut number) = (0.0, Vec::new(), first);
    for examples in chunk.examples.chunk_by(|left, right| left.bucket == right.bucket) {
        let (bucket, gradient) = (examples[0].bucket, Top::zeroed());
        let (layers, mut mini_batch) = (
            &layers[bucket],
            MiniBatch { bucket, examples: Vec::new(), slopes: Vec::new(), gradient },
        );
        for example in examples {
            activate(&mut inputs, clipped, number, example);
            let mut signals = layers.output.begin();
            let second = layers.tile.feed(&kernel.weigh(&inputs, &layers.strips), &mut signals);
            let (error, slope) = error_and_slope(layers.output.output(&signals), example.target);
            total += f64::from(error);
            if let Some(slope) = sampler.as_mut().and_then(|sampler| sampler.weigh(slope)) {
                let slopes = turn_back(
                    layers,
                    &mut mini_batch.gradient,
                    example,
                    &second,
                    &signals.third,
                    slope,
                );
                mini_batch.examples.push(number);
                mini_batch.slopes.push(slopes);
            }
            number += 1;
        }
        mini_batches.push(mini_batch);
    }
    (total, mini_batches)
}

/// Fills in the `inputs` of the second layer.
#[inline(always)]
fn activate(inputs: &mut [u8], clipped: &ClippedSums, number: usize, example: &Example) {
    let (activations, tallies) = inputs.split_at_mut(inputs.len() - TALLIES);
    tallies.copy_from_slice(example.tallies.as_flattened());
    let (ours, theirs) = activations.split_at_mut(activations.len() / 2);
    let groups = ours.as_chunks_mut::<GROUP>().0.iter_mut().zip(theirs.as_chunks_mut::<GROUP>().0);
    for ((ours, theirs), sums) in groups.zip(clipped.by_group()) {
        one_by_one();
        let sums = sums[number];
        *ours = each(|lane| square(sums[0][lane].into()));
        *theirs = each(|lane| square(sums[1][lane].into()));
    }
}

/// Adds to the `gradient`, and turns the `slope` by the output into those by the `second` layer's sums.
#[inline(always)]
fn turn_back(
    layers: &Layers,
    gradient: &mut Top,
    example: &Example,
    second: &[f32; TILE],
    third: &[f32; THIRD],
    slope: f32,
) -> [f32; TILE] {
    gradient.output.bias += slope;
    add_scaled(&mut gradient.output.weights, slope, &each(|at| third[at].max(0.0)));
    add_scaled(&mut gradient.skip, slope, second);
    let weights = layers.output.weights;
    let by_third: [f32; THIRD] = each(|at| if third[at] > 0.0 { slope * weights[at] } else { 0.0 });
    add(&mut gradient.output.biases, &by_third);
    for (row, &signal) in
        gradient.onward.as_flattened_mut().iter_mut().zip(activations(second).as_flattened())
    {
        one_by_one();
        add_scaled(row, signal, &by_third);
    }

    let by_signals = combine(std::hint::black_box(&by_third), &layers.backward);
    let by_second = each(|at| {
        let rectified = if second[at] > 0.0 { by_signals[at] } else { 0.0 };
        let squared =
            if second[at].abs() < 1.0 { 2.0 * second[at] * by_signals[TILE + at] } else { 0.0 };
        slope * layers.tile.skip[at] + rectified + squared
    });
    add(&mut gradient.biases, &by_second);
    let counts: &[u8] = cast_slice(&example.tallies);
    let tallies: [f32; TALLIES] =
        each(|at| f32::from(counts[at]) * f32::from(ACTIVATION_ONE).recip());
    for (row, &tally) in gradient.tallies.iter_mut().zip(std::hint::black_box(&tallies)) {
        one_by_one();
        add_scaled(row, tally, &by_second);
    }
    by_second
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn sampling_drops_small_slopes_but_keeps_their_mean() {
        let mut sampler = Sampler { threshold: 1.0, rng: Xoshiro256PlusPlus::seed_from_u64(1) };
        assert_eq!(sampler.weigh(-3.0), Some(-3.0));
        let chosen: Vec<_> = (0..10_000).filter_map(|_| sampler.weigh(-0.2)).collect();
        assert!(chosen.iter().all(|&slope| slope == -1.0) && chosen.len().abs_diff(2000) < 150);
    }
}
