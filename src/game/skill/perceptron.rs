//! A network with one hidden layer, which gives each move of a position a probability.
//!
//! It only adds, multiplies and divides, in a fixed order, and takes `exp` from the `libm` crate
//! instead of the platform. So every machine gets the same bits.

pub const WIDTH: usize = 32;
/// The output weights are the first of these rows plus the rating times the second.
pub const OUTPUT_ROWS: usize = 2;

pub type Neurons = [f32; WIDTH];

/// An input that is not zero.
pub trait Stimulus: Copy {
    /// Its number and its value.
    fn parts(self) -> (usize, f32);
}

/// A fact that holds.
impl Stimulus for u16 {
    fn parts(self) -> (usize, f32) {
        (self.into(), 1.0)
    }
}

impl Stimulus for (u16, f32) {
    fn parts(self) -> (usize, f32) {
        (self.0.into(), self.1)
    }
}

/// The inputs for one choice.
pub struct Stimuli<S> {
    /// From -1 to 1.
    pub rating: f32,
    /// How many different inputs there are.
    pub kinds: usize,
    /// Those of the position, and then those of each move.
    pub all: Vec<S>,
    /// Where each of these groups ends.
    pub ends: Vec<u32>,
}

impl<S> Stimuli<S> {
    pub fn new(rating: f32) -> Self {
        Self { rating, kinds: 0, all: Vec::new(), ends: Vec::new() }
    }

    pub fn end_group(&mut self) {
        self.ends.push(self.all.len() as u32);
    }

    pub fn of_position(&self) -> &[S] {
        &self.all[..self.ends[0] as usize]
    }

    pub fn of_moves(&self) -> impl Iterator<Item = &[S]> {
        self.ends.windows(2).map(|ends| &self.all[ends[0] as usize..ends[1] as usize])
    }
}

pub struct Perceptron {
    /// The `OUTPUT_ROWS`, and then a row for each input.
    pub rows: Vec<Neurons>,
}

impl Perceptron {
    pub fn output_weights(&self, rating: f32) -> Neurons {
        std::array::from_fn(|neuron| self.rows[0][neuron] + rating * self.rows[1][neuron])
    }

    /// The hidden layer for each move.
    pub fn activations<S: Stimulus>(&self, stimuli: &Stimuli<S>) -> Vec<Neurons> {
        let add = |mut sums: Neurons, stimulus: &S| {
            let (input, value) = stimulus.parts();
            let row = &self.rows[OUTPUT_ROWS + input];
            sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += value * weight);
            sums
        };
        let shared = stimuli.of_position().iter().fold([0.0; WIDTH], add);
        stimuli.of_moves().map(|own| own.iter().fold(shared, add).map(|sum| sum.max(0.0))).collect()
    }

    pub fn logits_from(&self, activations: &[Neurons], rating: f32) -> Vec<f32> {
        let weights = self.output_weights(rating);
        let logit = |hidden: &Neurons| hidden.iter().zip(weights).map(|(a, b)| a * b).sum();
        activations.iter().map(logit).collect()
    }

    pub fn logits<S: Stimulus>(&self, stimuli: &Stimuli<S>) -> Vec<f32> {
        self.logits_from(&self.activations(stimuli), stimuli.rating)
    }
}

pub fn softmax(mut logits: Vec<f32>) -> Vec<f32> {
    let most = logits.iter().copied().fold(f32::MIN, f32::max);
    logits.iter_mut().for_each(|logit| *logit = libm::expf(*logit - most));
    let total: f32 = logits.iter().sum();
    logits.iter_mut().for_each(|odds| *odds /= total);
    logits
}
