//! The loss on a set of samples, and its gradient.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;

use super::model::{GROUP, Lanes, Model};
use super::passes::{self, CHUNK, Example, Rows};
use crate::board::{Color, Kind, Square};
use crate::game::eval::network::Block;
use crate::game::eval::network::features::{self, View};
use crate::lab::sample::Sample;

/// The teacher's centipawns for a network output of 1.0.
const CENTIPAWN_SCALE: f32 = 170.0;

impl Example {
    fn new(sample: &Sample) -> Self {
        let placements: ArrayVec<_, 32> = sample.placements().collect();
        let mut kings = [Square::from_index(0); 2];
        for &(piece, square) in placements.iter().filter(|(piece, _)| piece.kind() == Kind::King) {
            kings[piece.color().index()] = square;
        }
        let views = Color::ALL.map(|color| View::new(color, kings[color.index()]));
        let seen = |&placement| views.map(|view| view.feature(placement) as u16);
        Self {
            features: placements.iter().map(seen).collect(),
            bucket: features::bucket(placements.len() as u32),
            target: sigmoid(f32::from(sample.centipawns()) / CENTIPAWN_SCALE),
        }
    }
}

fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + (-value).exp())
}

/// One thread's gradient and scratch space.
pub struct Backprop {
    pub gradient: Model,
    examples: Vec<Example>,
    /// For each group, the clipped sums of each example.
    clipped: Vec<[Block; 2]>,
    sum_slopes: Vec<[Lanes; 2]>,
    rows: Box<Rows>,
    /// For each example, terms that add up to its output.
    output_terms: Vec<Lanes>,
}

impl Backprop {
    pub fn new(width: usize) -> Self {
        Self {
            gradient: Model::zeroed(width),
            examples: Vec::new(),
            clipped: vec![Zeroable::zeroed(); CHUNK * width / GROUP],
            sum_slopes: vec![Zeroable::zeroed(); CHUNK],
            rows: bytemuck::zeroed_box(),
            output_terms: Vec::new(),
        }
    }

    /// The network's output for each of at most `CHUNK` samples.
    pub fn outputs(&mut self, model: &Model, samples: &[Sample]) -> Vec<f32> {
        self.examples.clear();
        self.examples.extend(samples.iter().map(Example::new));
        self.output_terms.clear();
        self.output_terms.resize(samples.len(), Lanes::zeroed());
        for (group, clipped) in model.0.iter().zip(self.clipped.chunks_mut(CHUNK)) {
            passes::forward(group, &self.examples, &mut self.rows, clipped, &mut self.output_terms);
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
            let groups = model.0.iter().zip(&mut self.gradient.0);
            for ((group, gradient), clipped) in groups.zip(self.clipped.chunks(CHUNK)).rev() {
                let (examples, by_sum) = (&self.examples, &mut self.sum_slopes);
                passes::backward_to_sums(group, gradient, examples, clipped, &slopes, by_sum);
                passes::backward_to_features(gradient, examples, by_sum, &mut self.rows);
            }
        }
        total
    }

    /// The error, and its derivative by each example's output.
    fn loss_and_slopes(&mut self, model: &Model, samples: &[Sample]) -> (f64, Vec<f32>) {
        let mut slopes = self.outputs(model, samples);
        let mut loss = 0.0;
        for (slope, example) in slopes.iter_mut().zip(&self.examples) {
            let predicted = sigmoid(*slope);
            let error = predicted - example.target;
            loss += f64::from(error * error);
            *slope = 2.0 * error * predicted * (1.0 - predicted);
        }
        (loss, slopes)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;
    use crate::board::Position;
    use crate::game::eval::network::{Accumulators, Kernel, Network, SCORE_SCALE};
    use crate::lab::opening::random_opening;

    fn model_and_positions() -> (Model, Vec<Position>) {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
        let mut positions: Vec<_> =
            (0..40).map(|_| random_opening(&mut rng).position().clone()).collect();
        positions.push(Position::from_fen("8/1k6/3p4/8/8/5R2/6K1/8 b - -").unwrap());
        (Model::random(64, &mut rng), positions)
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
        for (index, &slope) in steep.step_by(7) {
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
        let network = Arc::new(Network::from_bytes(&model.export()).unwrap());
        let mut engine = Accumulators::new(network, Kernel::fastest());
        for position in &positions {
            let trained = Backprop::new(64).outputs(&model, &[Sample::new(position, 0)])[0];
            engine.reset(position);
            let difference = engine.evaluate(position) as f32 - trained * SCORE_SCALE as f32;
            assert!(difference.abs() < 1.1, "{}: {difference}", position.fen());
        }
    }
}
