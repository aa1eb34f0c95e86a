//! The fitted model of people's moves, and its file.

use std::sync::LazyLock;

use super::perceptron::{Perceptron, Row, WIDTH, softmax};
use super::selection::{FIRST_BLUNDER_BUCKET, LOSS_BUCKETS};

/// The file holds little-endian `i16`s. The first is the number of the policy network's rows. The
/// biases and the rows of both networks follow, as multiples of this step.
const WEIGHT_STEP: f32 = 1.0 / 1024.0;
/// Sampling from the raw model would play too many unlikely moves, since it mixes many people's
/// habits. So the logits are multiplied by this, and the biases then restore the rate of mistakes.
const SHARPNESS: f32 = 7.0;
/// The odds of the blunders together against the other moves are sharpened much less. Otherwise all
/// blunders would come in a few positions, where they would be certain.
const BLUNDER_SHARPNESS: f32 = 2.0;
/// The biases are stored for three ratings (the lowest fitted, the middle and the highest), and
/// interpolated linearly between them.
const KNOTS: usize = 3;

/// What is added to a move's logit, by rating and by the move's loss bucket.
#[derive(Default)]
pub struct Biases(pub [[f32; LOSS_BUCKETS]; KNOTS]);

impl Biases {
    /// The interpolation weight of each knot, for a `rating` from -1 to 1.
    pub fn knot_weights(rating: f32) -> [f32; KNOTS] {
        [(-rating).max(0.0), 1.0 - rating.abs(), rating.max(0.0)]
    }

    /// The probabilities with which a level plays moves of these logits and loss buckets.
    pub fn apply(&self, logits: &[f32], buckets: &[usize], rating: f32) -> Vec<f32> {
        let bias = |bucket: usize| -> f32 {
            let knots = self.0.iter().zip(Self::knot_weights(rating));
            knots.map(|(knot, weight)| weight * knot[bucket]).sum()
        };
        let mut adjusted = vec![0.0; logits.len()];
        for is_blunder in [false, true] {
            let is_member = |&index: &usize| (buckets[index] >= FIRST_BLUNDER_BUCKET) == is_blunder;
            let members: Vec<_> = (0..logits.len()).filter(is_member).collect();
            let total = |factor: f32| log_sum_exp(members.iter().map(|&it| factor * logits[it]));
            let shift = BLUNDER_SHARPNESS * total(1.0) - total(SHARPNESS);
            for &index in &members {
                adjusted[index] = SHARPNESS * logits[index] + shift + bias(buckets[index]);
            }
        }
        softmax(adjusted)
    }
}

fn log_sum_exp(values: impl Iterator<Item = f32> + Clone) -> f32 {
    let largest = values.clone().fold(f32::MIN, f32::max);
    largest + libm::logf(values.map(|value| libm::expf(value - largest)).sum())
}

/// Predicts the move of a person of a given rating.
pub struct PeopleModel {
    /// Rates all legal moves, without a search.
    pub policy: Perceptron,
    /// Rates the moves that were searched.
    pub selection: Perceptron,
    pub biases: Biases,
}

impl PeopleModel {
    pub fn embedded() -> &'static Self {
        static MODEL: LazyLock<PeopleModel> =
            LazyLock::new(|| PeopleModel::from_bytes(include_bytes!("fitted/moves.model")));
        &MODEL
    }

    fn from_bytes(bytes: &[u8]) -> Self {
        let mut words = bytes.as_chunks().0.iter().map(|&word| i16::from_le_bytes(word));
        let policy_rows = words.next().unwrap_or(0) as usize;
        let mut weights = words.map(|word| f32::from(word) * WEIGHT_STEP);
        let mut biases = Biases::default();
        biases.0.as_flattened_mut().fill_with(|| weights.next().unwrap_or(0.0));
        let weights: Vec<_> = weights.collect();
        let (policy, selection) = weights.as_chunks::<WIDTH>().0.split_at(policy_rows);
        let perceptron = |rows: &[Row]| Perceptron { rows: rows.to_vec() };
        Self { policy: perceptron(policy), selection: perceptron(selection), biases }
    }

    #[cfg(feature = "lab")]
    pub fn to_bytes(&self) -> Vec<u8> {
        let rows = self.policy.rows.iter().chain(&self.selection.rows);
        let weights = self.biases.0.iter().flatten().chain(rows.flatten());
        let words = weights.map(|weight| (weight / WEIGHT_STEP).round() as i16);
        let count = self.policy.rows.len() as i16;
        [count].into_iter().chain(words).flat_map(i16::to_le_bytes).collect()
    }
}
