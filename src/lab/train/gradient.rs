//! The loss on a set of samples, and its gradient.

use std::array;

use bytemuck::Zeroable;
use multiversion::multiversion;

use super::chunk::{CHUNK, Chunk};
use super::lanes::{GROUP, Lanes};
use super::model::Model;
use super::passes::{self, Rows};
use super::top::HeadTerms;
use crate::game::eval::nnue::Block;
use crate::game::eval::nnue::head::STRIPES;
use crate::lab::sample::Sample;

fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + (-value).exp())
}

/// One thread's gradient and scratch space.
pub struct Backprop {
    pub gradient: Model,
    /// The teacher's centipawns for a network output of 1.0.
    scale: f32,
    chunk: Chunk,
    /// For each group, the clipped sums of each example.
    clipped: Vec<[Block; 2]>,
    rows: Box<Rows>,
    terms: TermTable,
}

/// The terms of each example's output, and later the loss's slopes by them. A group needs only
/// its own stripe's, so those lie together.
#[derive(Default)]
struct TermTable([Vec<[Lanes; 2]>; STRIPES]);

impl TermTable {
    fn reset(&mut self, examples: usize) {
        for stripe in &mut self.0 {
            stripe.clear();
            stripe.resize(examples, Zeroable::zeroed());
        }
    }

    fn of_group(&mut self, group: usize) -> &mut [[Lanes; 2]] {
        &mut self.0[group % STRIPES]
    }

    #[inline(always)]
    fn get(&self, example: usize) -> HeadTerms {
        array::from_fn(|side| array::from_fn(|stripe| self.0[stripe][example][side]))
    }

    #[inline(always)]
    fn set(&mut self, example: usize, [ours, theirs]: HeadTerms) {
        (0..STRIPES).for_each(|stripe| self.0[stripe][example] = [ours[stripe], theirs[stripe]]);
    }
}

impl Backprop {
    pub fn new(width: usize, scale: f32) -> Self {
        Self {
            gradient: Model::zeroed(width),
            scale,
            chunk: Chunk::default(),
            clipped: vec![Zeroable::zeroed(); CHUNK * width / GROUP],
            rows: bytemuck::zeroed_box(),
            terms: TermTable::default(),
        }
    }

    /// Finds the terms of at most `CHUNK` samples, in the order of `self.chunk`.
    fn forward(&mut self, model: &Model, samples: &[Sample]) {
        self.chunk.decode(samples, self.scale);
        self.terms.reset(samples.len());
        let groups = model.groups.iter().zip(self.clipped.chunks_mut(CHUNK));
        for (index, (group, clipped)) in groups.enumerate() {
            passes::forward(
                group,
                &self.chunk,
                &mut self.rows,
                clipped,
                self.terms.of_group(index),
            );
        }
    }

    /// The summed squared error.
    pub fn loss(&mut self, model: &Model, samples: &[Sample]) -> f64 {
        let mut total = 0.0;
        for chunk in samples.chunks(CHUNK) {
            self.forward(model, chunk);
            for (index, example) in self.chunk.examples.iter().enumerate() {
                let output = model.tops[example.bucket].forward(&self.terms.get(index)).output;
                total += loss_and_slope(output, example.target).0;
            }
        }
        total
    }

    /// Moves the label of each sample by `share` of the way to the `model`'s own score.
    pub fn relabel(&mut self, model: &Model, samples: &mut [Sample], share: f32) {
        for chunk in samples.chunks_mut(CHUNK) {
            self.forward(model, chunk);
            for (index, example) in self.chunk.examples.iter().enumerate() {
                let output = model.tops[example.bucket].forward(&self.terms.get(index)).output;
                let target = example.target + share * (output - example.target);
                chunk[example.sample].set_centipawns((target * self.scale).round() as i16);
            }
        }
    }

    /// Adds the gradient of the summed squared error to `self.gradient`, and returns that error.
    pub fn accumulate(&mut self, model: &Model, samples: &[Sample]) -> f64 {
        let mut total = 0.0;
        for chunk in samples.chunks(CHUNK) {
            self.forward(model, chunk);
            total += turn_back(model, &mut self.gradient, &self.chunk, &mut self.terms);
            self.chunk.transpose();
            let groups = model.groups.iter().zip(&mut self.gradient.groups).enumerate();
            for ((index, (group, gradient)), clipped) in
                groups.zip(self.clipped.chunks(CHUNK)).rev()
            {
                let (chunk, slopes, rows) =
                    (&self.chunk, self.terms.of_group(index), &mut self.rows);
                let scales = passes::backward_to_sums(group, gradient, chunk, clipped, slopes);
                passes::backward_to_inputs(group, gradient, chunk, clipped, slopes, &scales, rows);
            }
        }
        total
    }
}

/// Returns the error, and replaces the `terms` with its slopes by them.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn turn_back(model: &Model, gradient: &mut Model, chunk: &Chunk, terms: &mut TermTable) -> f64 {
    let mut total = 0.0;
    for (index, example) in chunk.examples.iter().enumerate() {
        let top = &model.tops[example.bucket];
        let trace = top.forward(&terms.get(index));
        let (loss, slope) = loss_and_slope(trace.output, example.target);
        terms.set(index, top.backward(&mut gradient.tops[example.bucket], &trace, slope));
        total += loss;
    }
    total
}

/// The squared error, and its derivative by the `output`.
fn loss_and_slope(output: f32, target: f32) -> (f64, f32) {
    let predicted = sigmoid(output);
    let error = predicted - sigmoid(target);
    (f64::from(error * error), 2.0 * error * predicted * (1.0 - predicted))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::super::model::KING_BUCKET_STEP;
    use super::super::top::FloatHead;
    use super::*;
    use crate::board::Position;
    use crate::game::eval::nnue::{Accumulators, HIDDEN_ONE, Kernel, Network, SCORE_SCALE};
    use crate::lab::opening::random_opening;

    /// One stripe gets two groups, and the other one.
    const WIDTH: usize = 3 * GROUP;

    fn model_and_positions() -> (Model, Vec<Position>) {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
        let mut positions: Vec<_> =
            (0..40).map(|_| random_opening(&mut rng).position().clone()).collect();
        positions.push(Position::from_fen("8/1k6/3p4/8/8/5R2/6K1/8 b - -").unwrap());
        let mut model = Model::random(WIDTH, &mut rng);
        for row in model.groups.iter_mut().flat_map(|group| &mut group.hidden) {
            row.0.fill_with(|| rng.random_range(-0.05..0.05));
        }
        for top in &mut model.tops {
            top.head.output.fill_with(|| rng.random_range(-0.3..0.3));
            top.head.biases.fill_with(|| rng.random_range(-0.3..0.3));
        }
        (model, positions)
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let (model, positions) = model_and_positions();
        let samples: Vec<_> = positions.iter().map(|position| Sample::new(position, 150)).collect();
        let mut backprop = Backprop::new(WIDTH, 170.0);
        backprop.accumulate(&model, &samples);
        // The groups need a nudge that survives rounding, and the tops one that crosses no kink.
        let nudges = [f32::from(KING_BUCKET_STEP) / f32::from(HIDDEN_ONE), 0.0005];
        for (part, gradient) in backprop.gradient.clone().floats().into_iter().enumerate() {
            let (nudge, least) = (nudges[part], [0.02, 0.005][part]);
            let steep = gradient.iter().enumerate().filter(|(_, slope)| slope.abs() > least);
            assert!(steep.clone().count() > 100);
            for (index, &slope) in steep.clone().step_by(steep.count() / 40) {
                let [low, high] = [-nudge, nudge].map(|step| {
                    let mut moved = model.clone();
                    moved.floats_mut()[part][index] += step;
                    backprop.loss(&moved, &samples)
                });
                let measured = (high - low) as f32 / (2.0 * nudge);
                assert!(
                    (measured / slope - 1.0).abs() < 0.05,
                    "{part}.{index}: {measured} v {slope}"
                );
            }
        }
    }

    #[test]
    fn each_label_moves_towards_the_score_of_its_own_position() {
        let (model, positions) = model_and_positions();
        let mut backprop = Backprop::new(WIDTH, 170.0);
        let labelled = |(position, label): (_, i16)| Sample::new(position, 20 * label - 400);
        let before: Vec<_> = positions.iter().zip(0..).map(labelled).collect();
        let (mut partly, mut wholly) = (before.clone(), before.clone());
        backprop.relabel(&model, &mut partly, 0.25);
        backprop.relabel(&model, &mut wholly, 1.0);
        assert!(backprop.loss(&model, &wholly) < 1e-4 && backprop.loss(&model, &before) > 1.0);
        for ((before, partly), wholly) in before.iter().zip(partly).zip(wholly) {
            let expected = (3 * before.centipawns() + wholly.centipawns()) / 4;
            assert!(partly.centipawns().abs_diff(expected) <= 1);
        }
    }

    #[test]
    fn the_engine_computes_what_the_trainer_does() {
        let (mut model, positions) = model_and_positions();
        // The output layer and the heads are rounded at export, and eighths survive that.
        for row in model.groups.iter_mut().flat_map(|group| group.output.as_flattened_mut()) {
            row.0 = row.0.map(|weight| (weight * 64.0).round() / 8.0);
        }
        for (bucket, top) in model.tops.iter_mut().enumerate() {
            (top.head, top.bias) =
                (FloatHead::from_stored(&top.head.stored()), bucket as f32 / 8.0);
        }
        let network = Arc::new(Network::from_bytes(&model.export().into_bytes()).unwrap());
        let mut engine = Accumulators::new(network, Kernel::fastest());
        for position in &positions {
            let mut trainer = Backprop::new(WIDTH, 170.0);
            trainer.forward(&model, &[Sample::new(position, 0)]);
            let trained =
                model.tops[trainer.chunk.examples[0].bucket].forward(&trainer.terms.get(0)).output;
            let difference = engine.evaluate(position, 0) as f32 - trained * SCORE_SCALE as f32;
            assert!(difference.abs() < 1.1, "{}: {difference}", position.fen());
        }
    }
}
