//! Fits a perceptron to people's choices, by maximum likelihood with row-wise AdaGrad.

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use crate::game::skill::perceptron::{
    Neurons, OUTPUT_ROWS, Perceptron, Stimuli, Stimulus, WIDTH, softmax,
};
use crate::lab::progress::progress_bar;

/// A move whose probability is off by less teaches too little for its time.
const NEGLIGIBLE: f32 = 0.004;
/// AdaGrad's sums start here, so that a rare input is not fitted to its first few examples.
const FIRST_SUM: f32 = 0.05;

pub struct Lesson<S> {
    pub stimuli: Stimuli<S>,
    /// The index of the person's move.
    pub played: usize,
}

pub struct Regimen {
    pub name: &'static str,
    pub epochs: usize,
    pub rate: f32,
    /// The first weights of the inputs lie within this.
    pub spread: f32,
}

struct Descent {
    perceptron: Perceptron,
    /// For each row, the sum of its squared gradients.
    sums: Vec<f32>,
    rate: f32,
}

pub fn fit<S: Stimulus>(
    lessons: &[&Lesson<S>],
    regimen: &Regimen,
    rng: &mut impl Rng,
) -> Perceptron {
    let count = OUTPUT_ROWS + lessons.first().map_or(0, |lesson| lesson.stimuli.kinds);
    let mut row = |spread: f32| std::array::from_fn(|_| rng.random_range(-spread..spread));
    let rows = (0..count).map(|index| row(if index == 0 { 0.4 } else { regimen.spread })).collect();
    let mut descent =
        Descent { perceptron: Perceptron { rows }, sums: vec![FIRST_SUM; count], rate: 0.0 };
    let (mut order, total) = (lessons.to_vec(), regimen.epochs * lessons.len());
    let bar = progress_bar(0, total as u64).with_message(regimen.name);
    for epoch in 0..regimen.epochs {
        order.shuffle(rng);
        for (index, lesson) in bar.wrap_iter(order.iter().enumerate()) {
            let done = (epoch * lessons.len() + index) as f32 / total as f32;
            descent.rate = regimen.rate * (1.0 - done);
            descent.learn(lesson);
        }
    }
    bar.finish_and_clear();
    descent.perceptron
}

fn add_scaled(sums: &mut Neurons, factor: f32, terms: &Neurons) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += factor * term);
}

impl Descent {
    fn learn<S: Stimulus>(&mut self, Lesson { stimuli, played }: &Lesson<S>) {
        let activations = self.perceptron.activations(stimuli);
        let mut errors = softmax(self.perceptron.logits_from(&activations, stimuli.rating));
        errors[*played] -= 1.0;
        let weights = self.perceptron.output_weights(stimuli.rating);
        let (mut of_output, mut of_position) = ([0.0; WIDTH], [0.0; WIDTH]);
        for ((own, hidden), error) in stimuli.of_moves().zip(&activations).zip(errors) {
            let slope = |neuron| if hidden[neuron] > 0.0 { error * weights[neuron] } else { 0.0 };
            let gradient = std::array::from_fn(slope);
            add_scaled(&mut of_output, error, hidden);
            add_scaled(&mut of_position, 1.0, &gradient);
            if error.abs() >= NEGLIGIBLE {
                self.step_inputs(own, &gradient);
            }
        }
        self.step_inputs(stimuli.of_position(), &of_position);
        self.step([(0, 1.0), (1, stimuli.rating)].into_iter(), &of_output);
    }

    fn step_inputs<S: Stimulus>(&mut self, inputs: &[S], gradient: &Neurons) {
        let rows = inputs.iter().map(|it| it.parts()).map(|(it, value)| (OUTPUT_ROWS + it, value));
        self.step(rows, gradient);
    }

    /// Each row's gradient is its value times the `gradient`.
    fn step(&mut self, rows: impl Iterator<Item = (usize, f32)>, gradient: &Neurons) {
        let square = gradient.iter().map(|it| it * it).sum::<f32>() / WIDTH as f32;
        for (row, value) in rows {
            self.sums[row] += value * value * square;
            let factor = -self.rate * value / self.sums[row].sqrt();
            add_scaled(&mut self.perceptron.rows[row], factor, gradient);
        }
    }
}
