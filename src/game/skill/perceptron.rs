//! A network with one hidden layer, which gives each move of a position a probability.
//!
//! It only adds, multiplies and divides, in a fixed order, and takes `exp` from the `libm` crate
//! instead of the platform. So every machine gets the same bits.

pub const WIDTH: usize = 64;
/// The output weights are the first of these rows plus the rating times the second.
pub const OUTPUT_ROWS: usize = 2;

/// One number for each hidden neuron.
pub type Row = [f32; WIDTH];

/// An input that is not zero.
pub trait Feature: Copy {
    fn index_and_value(self) -> (usize, f32);
}

/// A binary feature, given by its index.
impl Feature for u16 {
    fn index_and_value(self) -> (usize, f32) {
        (self.into(), 1.0)
    }
}

/// A real-valued feature, given by its index and its value.
impl Feature for (u16, f32) {
    fn index_and_value(self) -> (usize, f32) {
        let (index, value) = self;
        (index.into(), value)
    }
}

/// The sparse inputs for one position and its moves.
pub struct Features<F> {
    /// The player's rating, scaled to lie from -1 to 1.
    pub rating: f32,
    /// How many different inputs there are.
    pub input_count: usize,
    /// The inputs that are not zero: a group for the position, and then a group for each move.
    pub active: Vec<F>,
    /// Where each of these groups ends.
    pub group_ends: Vec<u32>,
}

impl<F> Features<F> {
    pub fn new(rating: f32) -> Self {
        Self { rating, input_count: 0, active: Vec::new(), group_ends: Vec::new() }
    }

    pub fn end_group(&mut self) {
        self.group_ends.push(self.active.len() as u32);
    }

    pub fn of_position(&self) -> &[F] {
        &self.active[..self.group_ends[0] as usize]
    }

    pub fn of_moves(&self) -> impl Iterator<Item = &[F]> {
        self.group_ends
            .windows(2)
            .map(|group_ends| &self.active[group_ends[0] as usize..group_ends[1] as usize])
    }
}

pub struct Perceptron {
    /// The `OUTPUT_ROWS`, and then a row for each input.
    pub rows: Vec<Row>,
}

impl Perceptron {
    pub fn output_weights(&self, rating: f32) -> Row {
        std::array::from_fn(|neuron| self.rows[0][neuron] + rating * self.rows[1][neuron])
    }

    /// The hidden layer for each move.
    pub fn activations<F: Feature>(&self, features: &Features<F>) -> Vec<Row> {
        let add = |mut sums: Row, feature: &F| {
            let (input, value) = feature.index_and_value();
            let row = &self.rows[OUTPUT_ROWS + input];
            for (sum, weight) in sums.iter_mut().zip(row) {
                *sum += value * weight;
            }
            sums
        };
        let shared = features.of_position().iter().fold([0.0; WIDTH], add);
        features
            .of_moves()
            .map(|own| own.iter().fold(shared, add).map(|sum| sum.max(0.0)))
            .collect()
    }

    pub fn logits_from(&self, activations: &[Row], rating: f32) -> Vec<f32> {
        let weights = self.output_weights(rating);
        let logit = |hidden: &Row| hidden.iter().zip(weights).map(|(a, b)| a * b).sum();
        activations.iter().map(logit).collect()
    }

    pub fn logits<F: Feature>(&self, features: &Features<F>) -> Vec<f32> {
        self.logits_from(&self.activations(features), features.rating)
    }
}

pub fn softmax(mut logits: Vec<f32>) -> Vec<f32> {
    let largest = logits.iter().copied().fold(f32::MIN, f32::max);
    for logit in &mut logits {
        *logit = libm::expf(*logit - largest);
    }
    let total: f32 = logits.iter().sum();
    for odds in &mut logits {
        *odds /= total;
    }
    logits
}
