//! The loss on a set of samples, and its gradient.

use bytemuck::Zeroable;

use super::chunk::{CHUNK, Chunk};
use super::model::{GROUP, Lanes, Model};
use super::passes::{self, Rows};
use crate::game::eval::network::Block;
use crate::lab::sample::Sample;

/// The teacher's centipawns for a network output of 1.0.
const CENTIPAWN_SCALE: f32 = 170.0;

fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + (-value).exp())
}

/// One thread's gradient and scratch space.
pub struct Backprop {
    pub gradient: Model,
    chunk: Chunk,
    /// For each group, the clipped sums of each example.
    clipped: Vec<[Block; 2]>,
    rows: Box<Rows>,
    /// For each example, terms that add up to its output.
    output_terms: Vec<Lanes>,
}

impl Backprop {
    pub fn new(width: usize) -> Self {
        Self {
            gradient: Model::zeroed(width),
            chunk: Chunk::default(),
            clipped: vec![Zeroable::zeroed(); CHUNK * width / GROUP],
            rows: bytemuck::zeroed_box(),
            output_terms: Vec::new(),
        }
    }

    /// The network's output for at most `CHUNK` samples, in the order of `self.chunk`.
    pub fn outputs(&mut self, model: &Model, samples: &[Sample]) -> Vec<f32> {
        self.chunk.decode(samples);
        self.output_terms.clear();
        self.output_terms.resize(samples.len(), Lanes::zeroed());
        for (group, clipped) in model.0.iter().zip(self.clipped.chunks_mut(CHUNK)) {
            passes::forward(group, &self.chunk, &mut self.rows, clipped, &mut self.output_terms);
        }
        self.output_terms.iter().map(|terms| terms.0.iter().sum()).collect()
    }

    /// The summed squared error.
    pub fn loss(&mut self, model: &Model, samples: &[Sample]) -> f64 {
        samples.chunks(CHUNK).map(|chunk| self.loss_and_slopes(model, chunk).0).sum()
    }

    /// Adds the gradient of the summed squared error to `self.gradient`, and returns that error.
    pub fn accumulate(&mut self, model: &Model, samples: &[Sample]) -> f64 {
        let mut total = 0.0;
        for chunk in samples.chunks(CHUNK) {
            let (loss, slopes) = self.loss_and_slopes(model, chunk);
            total += loss;
            self.chunk.transpose();
            let groups = model.0.iter().zip(&mut self.gradient.0);
            for ((group, gradient), clipped) in groups.zip(self.clipped.chunks(CHUNK)).rev() {
                let (chunk, rows) = (&self.chunk, &mut self.rows);
                let scales = passes::backward_to_sums(group, gradient, chunk, clipped, &slopes);
                passes::backward_to_inputs(group, gradient, chunk, clipped, &slopes, &scales, rows);
            }
        }
        total
    }

    /// The error, and its derivative by each example's output.
    fn loss_and_slopes(&mut self, model: &Model, samples: &[Sample]) -> (f64, Vec<f32>) {
        let mut slopes = self.outputs(model, samples);
        let mut loss = 0.0;
        for (slope, example) in slopes.iter_mut().zip(&self.chunk.examples) {
            let predicted = sigmoid(*slope);
            let error = predicted - sigmoid(f32::from(example.centipawns) / CENTIPAWN_SCALE);
            loss += f64::from(error * error);
            *slope = 2.0 * error * predicted * (1.0 - predicted);
        }
        (loss, slopes)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::board::Position;
    use crate::game::eval::network::features::PLACEMENT_COUNT;
    use crate::game::eval::network::{Accumulators, Kernel, Network, SCORE_SCALE};
    use crate::lab::opening::random_opening;

    fn model_and_positions() -> (Model, Vec<Position>) {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
        let mut positions: Vec<_> =
            (0..40).map(|_| random_opening(&mut rng).position().clone()).collect();
        positions.push(Position::from_fen("8/1k6/3p4/8/8/5R2/6K1/8 b - -").unwrap());
        let mut model = Model::random(64, &mut rng);
        for row in model.0.iter_mut().flat_map(|group| &mut group.hidden[PLACEMENT_COUNT..]) {
            row.0.fill_with(|| rng.random_range(-0.05..0.05));
        }
        (model, positions)
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let (model, positions) = model_and_positions();
        let samples: Vec<_> = positions.iter().map(|position| Sample::new(position, 150)).collect();
        let mut backprop = Backprop::new(64);
        backprop.accumulate(&model, &samples);
        let gradient: Vec<f32> = bytemuck::cast_slice(&backprop.gradient.0).to_vec();
        let steep = gradient.iter().enumerate().filter(|(_, slope)| slope.abs() > 0.02);
        assert!(steep.clone().count() > 100);
        for (index, &slope) in steep.clone().step_by(steep.count() / 60) {
            let [low, high] = [-1.0 / 255.0, 1.0 / 255.0].map(|step| {
                let mut moved = model.clone();
                bytemuck::cast_slice_mut::<_, f32>(&mut moved.0)[index] += step;
                backprop.loss(&moved, &samples)
            });
            let measured = ((high - low) * 255.0 / 2.0) as f32;
            assert!((measured / slope - 1.0).abs() < 0.05, "weight {index}: {measured} v {slope}");
        }
    }

    #[test]
    fn the_engine_computes_what_the_trainer_does() {
        let (mut model, positions) = model_and_positions();
        // The output layer alone is rounded at export, and eighths survive that.
        for group in &mut model.0 {
            for row in group.output.as_flattened_mut() {
                row.0 = row.0.map(|weight| (weight * 64.0).round() / 8.0);
            }
            group.output_biases.0 = std::array::from_fn(|bucket| bucket as f32 / 8.0);
        }
        let network = Arc::new(Network::from_bytes(&model.export().to_bytes()).unwrap());
        let mut engine = Accumulators::new(network, Kernel::fastest());
        for position in &positions {
            let trained = Backprop::new(64).outputs(&model, &[Sample::new(position, 0)])[0];
            let difference = engine.evaluate(position, 0) as f32 - trained * SCORE_SCALE as f32;
            assert!(difference.abs() < 1.1, "{}: {difference}", position.fen());
        }
    }
}
