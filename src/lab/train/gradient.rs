//! The passes through the whole network, which give the loss on some samples and its gradient.

use bytemuck::Zeroable;
use multiversion::multiversion;

use super::chunk::{CHUNK, Chunk};
use super::loss;
use super::model::{GROUP, Lanes, Model};
use super::passes::{self, Rows};
use super::top::Trace;
use crate::game::eval::network::Block;
use crate::lab::sample::Sample;

/// One thread's gradient and scratch space.
pub struct Backprop {
    pub gradient: Model,
    chunk: Chunk,
    /// For each group, the clipped sums of each example.
    clipped: Vec<[Block; 2]>,
    rows: Box<Rows>,
    /// For each example, the terms of its output, and later the loss's slopes by them.
    terms: Vec<Lanes>,
    traces: Vec<Trace>,
}

impl Backprop {
    pub fn new(width: usize) -> Self {
        Self {
            gradient: Model::zeroed(width),
            chunk: Chunk::default(),
            clipped: vec![Zeroable::zeroed(); CHUNK * width / GROUP],
            rows: bytemuck::zeroed_box(),
            terms: Vec::new(),
            traces: Vec::new(),
        }
    }

    /// Finds the outputs of at most `CHUNK` samples, in the order of `self.chunk`.
    fn forward(&mut self, model: &Model, samples: &[Sample]) {
        self.chunk.decode(samples);
        self.terms.clear();
        self.terms.resize(samples.len(), Lanes::zeroed());
        for (group, clipped) in model.groups.iter().zip(self.clipped.chunks_mut(CHUNK)) {
            passes::forward(group, &self.chunk, &mut self.rows, clipped, &mut self.terms);
        }
        forward_through_tops(self, model);
    }

    /// The summed squared error, and the summed loss at this `kinship`.
    pub fn losses(&mut self, model: &Model, samples: &[Sample], kinship: f32) -> [f64; 2] {
        let mut totals = [0.0; 2];
        for chunk in samples.chunks(CHUNK) {
            self.forward(model, chunk);
            for (total, kinship) in totals.iter_mut().zip([0.0, kinship]) {
                *total += loss::judge(&self.chunk.examples, &self.traces, kinship).0;
            }
        }
        totals
    }

    /// Adds the gradient of the summed loss to `self.gradient`, and returns that loss.
    pub fn accumulate(&mut self, model: &Model, samples: &[Sample], kinship: f32) -> f64 {
        let mut total = 0.0;
        for chunk in samples.chunks(CHUNK) {
            self.forward(model, chunk);
            let (loss, slopes) = loss::judge(&self.chunk.examples, &self.traces, kinship);
            total += loss;
            backward_from_tops(self, model, &slopes);
            self.chunk.transpose();
            let groups = model.groups.iter().zip(&mut self.gradient.groups);
            for ((group, gradient), clipped) in groups.zip(self.clipped.chunks(CHUNK)).rev() {
                let (chunk, slopes, rows) = (&self.chunk, &self.terms, &mut self.rows);
                let scales = passes::backward_to_sums(group, gradient, chunk, clipped, slopes);
                passes::backward_to_inputs(group, gradient, chunk, clipped, slopes, &scales, rows);
            }
        }
        total
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn forward_through_tops(pass: &mut Backprop, model: &Model) {
    pass.traces.clear();
    for (example, terms) in pass.chunk.examples.iter().zip(&pass.terms) {
        pass.traces.push(model.tops[example.bucket].forward(terms));
    }
}

/// Replaces the terms with the loss's slopes by them, given its `slopes` by the outputs.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn backward_from_tops(pass: &mut Backprop, model: &Model, slopes: &[f32]) {
    let examples = pass.chunk.examples.iter().zip(&pass.traces).zip(slopes);
    for (((example, trace), &slope), terms) in examples.zip(&mut pass.terms) {
        let gradient = &mut pass.gradient.tops[example.bucket];
        *terms = model.tops[example.bucket].backward(gradient, trace, slope);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::super::model::ZONE_STEP;
    use super::*;
    use crate::board::Position;
    use crate::game::eval::network::head::Head;
    use crate::game::eval::network::{Accumulators, HIDDEN_ONE, Kernel, Network, SCORE_SCALE};
    use crate::lab::opening::random_opening;

    fn model_and_positions() -> (Model, Vec<Position>) {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
        let mut positions: Vec<_> =
            (0..40).map(|_| random_opening(&mut rng).position().clone()).collect();
        positions.push(Position::from_fen("8/1k6/3p4/8/8/5R2/6K1/8 b - -").unwrap());
        let mut model = Model::random(64, &mut rng);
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
        // Each position and one after it make a family.
        let with_child = |it: &Position| {
            [Sample::new(it, 150), Sample::new(&it.after(it.legal_moves()[0]), -220)]
        };
        let samples: Vec<_> = positions.iter().flat_map(with_child).collect();
        let mut backprop = Backprop::new(64);
        backprop.accumulate(&model, &samples, 1.0);
        // The groups need a nudge that survives rounding, and the tops one that crosses no kink.
        let nudges = [f32::from(ZONE_STEP) / f32::from(HIDDEN_ONE), 0.0005];
        for (part, gradient) in backprop.gradient.clone().floats().into_iter().enumerate() {
            let (nudge, least) = (nudges[part], [0.02, 0.005][part]);
            let steep = gradient.iter().enumerate().filter(|(_, slope)| slope.abs() > least);
            assert!(steep.clone().count() > 100);
            for (index, &slope) in steep.clone().step_by(steep.count() / 40) {
                let [low, high] = [-nudge, nudge].map(|step| {
                    let mut moved = model.clone();
                    moved.floats_mut()[part][index] += step;
                    backprop.losses(&moved, &samples, 1.0)[1]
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
    fn the_engine_computes_what_the_trainer_does() {
        let (mut model, positions) = model_and_positions();
        // The output layer and the heads are rounded at export, and eighths survive that.
        for row in model.groups.iter_mut().flat_map(|group| group.output.as_flattened_mut()) {
            row.0 = row.0.map(|weight| (weight * 64.0).round() / 8.0);
        }
        for (bucket, top) in model.tops.iter_mut().enumerate() {
            (top.head, top.bias) = (Head::from_stored(&top.head.stored()), bucket as f32 / 8.0);
        }
        let network = Arc::new(Network::from_bytes(&model.export().into_bytes()).unwrap());
        let mut engine = Accumulators::new(network, Kernel::fastest());
        for position in &positions {
            let mut trainer = Backprop::new(64);
            trainer.forward(&model, &[Sample::new(position, 0)]);
            let trained = trainer.traces[0].output;
            let difference = engine.evaluate(position, 0) as f32 - trained * SCORE_SCALE as f32;
            assert!(difference.abs() < 1.1, "{}: {difference}", position.fen());
        }
    }
}
