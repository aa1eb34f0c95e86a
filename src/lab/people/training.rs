//! Fits a perceptron to people's choices, by maximum likelihood with row-wise AdaGrad.

use std::hash::BuildHasher;
use std::iter;

use foldhash::quality::FixedState;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use crate::game::skill::perceptron::{
    Feature, Features, OUTPUT_ROWS, Perceptron, Row, WIDTH, softmax,
};
use crate::lab::progress::progress_bar;

/// A move whose probability is off by less than this is not worth an update of its features.
const NEGLIGIBLE_ERROR: f32 = 0.004;
/// AdaGrad's sums start here, so that a rare input is not fitted to its first few examples.
const INITIAL_SUM: f32 = 0.05;

/// A position's features, and the move that a person chose in it.
pub struct Example<F> {
    pub features: Features<F>,
    /// The index of the person's move.
    pub played: usize,
}

/// The settings of one training run.
pub struct Schedule {
    /// The progress bar's message.
    pub name: &'static str,
    pub epochs: usize,
    /// The rate at the start. It falls linearly to zero.
    pub learning_rate: f32,
    /// The inputs' weights start at random, at most this far from zero.
    pub initial_range: f32,
    /// The share of the inputs that each step hides. The network then cannot lean on any one of
    /// them, and judges an unusual move by what it has in common with usual ones.
    pub dropout: f32,
}

/// The optimiser, with the network that it trains.
struct AdaGrad {
    perceptron: Perceptron,
    /// For each row, the sum of its squared gradients.
    sums: Vec<f32>,
    learning_rate: f32,
}

pub fn fit<F: Feature>(
    examples: &[&Example<F>],
    schedule: &Schedule,
    rng: &mut impl Rng,
) -> Perceptron {
    let count = OUTPUT_ROWS + examples.first().map_or(0, |example| example.features.input_count);
    let mut row = |initial_range: f32| {
        std::array::from_fn(|_| rng.random_range(-initial_range..initial_range))
    };
    let rows = (0..count)
        .map(|index| row(if index == 0 { 0.4 } else { schedule.initial_range }))
        .collect();
    let mut optimiser = AdaGrad {
        perceptron: Perceptron { rows },
        sums: vec![INITIAL_SUM; count],
        learning_rate: 0.0,
    };
    let mut order = examples.to_vec();
    let total = schedule.epochs * examples.len();
    let bar = progress_bar(0, total as u64).with_message(schedule.name);
    for epoch in 0..schedule.epochs {
        order.shuffle(rng);
        for (index, example) in bar.wrap_iter(order.iter().enumerate()) {
            let done = (epoch * examples.len() + index) as f32 / total as f32;
            optimiser.learning_rate = schedule.learning_rate * (1.0 - done);
            let features = with_dropout(&example.features, schedule.dropout, rng);
            optimiser.learn(&features, example.played);
        }
    }
    bar.finish_and_clear();
    // In play no input is hidden, so each must count for less.
    for weight in optimiser.perceptron.rows[OUTPUT_ROWS..].as_flattened_mut() {
        *weight *= 1.0 - schedule.dropout;
    }
    optimiser.perceptron
}

/// The `features` without a random `share` of the inputs. An input is hidden from all moves or from
/// none, so that they stay comparable.
fn with_dropout<F: Feature>(features: &Features<F>, share: f32, rng: &mut impl Rng) -> Features<F> {
    let hasher = FixedState::with_seed(rng.random());
    let threshold = (share * u64::MAX as f32) as u64;
    let is_kept = |input: &&F| hasher.hash_one(input.index_and_value().0) >= threshold;
    let mut kept = Features::new(features.rating);
    for group in iter::once(features.of_position()).chain(features.of_moves()) {
        kept.active.extend(group.iter().filter(is_kept).copied());
        kept.end_group();
    }
    kept
}

fn add_scaled(sums: &mut Row, factor: f32, terms: &Row) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += factor * term;
    }
}

impl AdaGrad {
    fn learn<F: Feature>(&mut self, features: &Features<F>, played: usize) {
        let activations = self.perceptron.activations(features);
        let mut errors = softmax(self.perceptron.logits_from(&activations, features.rating));
        errors[played] -= 1.0;
        let weights = self.perceptron.output_weights(features.rating);
        let mut output_gradient = [0.0; WIDTH];
        let mut position_gradient = [0.0; WIDTH];
        for ((own, hidden), error) in features.of_moves().zip(&activations).zip(errors) {
            let gradient = std::array::from_fn(|neuron| {
                if hidden[neuron] > 0.0 { error * weights[neuron] } else { 0.0 }
            });
            add_scaled(&mut output_gradient, error, hidden);
            add_scaled(&mut position_gradient, 1.0, &gradient);
            if error.abs() >= NEGLIGIBLE_ERROR {
                self.step_inputs(own, &gradient);
            }
        }
        self.step_inputs(features.of_position(), &position_gradient);
        self.step([(0, 1.0), (1, features.rating)].into_iter(), &output_gradient);
    }

    fn step_inputs<F: Feature>(&mut self, inputs: &[F], gradient: &Row) {
        let rows = inputs.iter().map(|input| {
            let (index, value) = input.index_and_value();
            (OUTPUT_ROWS + index, value)
        });
        self.step(rows, gradient);
    }

    /// Updates the `rows`, each given by its index and the factor by which it takes the `gradient`.
    fn step(&mut self, rows: impl Iterator<Item = (usize, f32)>, gradient: &Row) {
        let square = gradient.iter().map(|it| it * it).sum::<f32>() / WIDTH as f32;
        for (row, value) in rows {
            self.sums[row] += value * value * square;
            let factor = -self.learning_rate * value / self.sums[row].sqrt();
            add_scaled(&mut self.perceptron.rows[row], factor, gradient);
        }
    }
}
