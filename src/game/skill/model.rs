//! The fitted model of people's moves, and its file.

use std::sync::LazyLock;

use super::perceptron::{Neurons, Perceptron, WIDTH, softmax};
use super::preference::GRADES;

/// The file holds little-endian `i16`s: the number of intuition's rows, and then the leanings and
/// the rows of both perceptrons, as multiples of this.
const QUANTUM: f32 = 1.0 / 1024.0;
/// A draw from the bare model would play its every doubt, where a person has habits. So the logits
/// are multiplied by this, and the leanings then bring mistakes back to people's rates.
const SHARPNESS: f32 = 4.0;
/// The ratings at which the leanings are stored: the lowest fitted, the middle and the highest.
const KNOTS: usize = 3;

/// What is added to the logits of each grade of move.
#[derive(Default)]
pub struct Leanings(pub [[f32; GRADES]; KNOTS]);

impl Leanings {
    /// Each knot's part in a `rating` from -1 to 1.
    pub fn shares(rating: f32) -> [f32; KNOTS] {
        [(-rating).max(0.0), 1.0 - rating.abs(), rating.max(0.0)]
    }

    /// The probabilities with which a level plays moves of these logits and grades.
    pub fn apply(&self, logits: &[f32], grades: &[usize], rating: f32) -> Vec<f32> {
        let leaning = |grade: usize| -> f32 {
            self.0.iter().zip(Self::shares(rating)).map(|(knot, share)| share * knot[grade]).sum()
        };
        softmax(
            logits.iter().zip(grades).map(|(it, &grade)| SHARPNESS * it + leaning(grade)).collect(),
        )
    }
}

pub struct PeopleModel {
    pub intuition: Perceptron,
    pub preference: Perceptron,
    pub leanings: Leanings,
}

impl PeopleModel {
    pub fn embedded() -> &'static Self {
        static MODEL: LazyLock<PeopleModel> =
            LazyLock::new(|| PeopleModel::from_bytes(include_bytes!("fitted/moves.model")));
        &MODEL
    }

    fn from_bytes(bytes: &[u8]) -> Self {
        let mut words = bytes.as_chunks().0.iter().map(|&word| i16::from_le_bytes(word));
        let intuition_rows = words.next().unwrap_or(0) as usize;
        let mut weights = words.map(|word| f32::from(word) * QUANTUM);
        let mut leanings = Leanings::default();
        leanings.0.as_flattened_mut().fill_with(|| weights.next().unwrap_or(0.0));
        let weights: Vec<_> = weights.collect();
        let (intuition, preference) = weights.as_chunks::<WIDTH>().0.split_at(intuition_rows);
        let perceptron = |rows: &[Neurons]| Perceptron { rows: rows.to_vec() };
        Self { intuition: perceptron(intuition), preference: perceptron(preference), leanings }
    }

    #[cfg(feature = "lab")]
    pub fn to_bytes(&self) -> Vec<u8> {
        let rows = self.intuition.rows.iter().chain(&self.preference.rows);
        let weights = self.leanings.0.iter().flatten().chain(rows.flatten());
        let words = weights.map(|weight| (weight / QUANTUM).round() as i16);
        let count = self.intuition.rows.len() as i16;
        [count].into_iter().chain(words).flat_map(i16::to_le_bytes).collect()
    }
}
