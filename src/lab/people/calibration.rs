//! Makes a level's mistakes of each size as frequent as people's, and measures the result.

use std::fmt;

use super::examples::SearchedTurn;
use crate::game::skill::model::{Biases, PeopleModel};
use crate::game::skill::perceptron::Perceptron;
use crate::game::skill::selection::FIRST_BLUNDER_BUCKET;

const ROUNDS: usize = 60;
/// Both counts of a bucket start here, so that the bias of a rare bucket stays bounded.
const PRIOR_COUNT: f32 = 2.0;

/// Fits the biases by iterative proportional fitting: each round shifts a bias by the log of how
/// much more often people play moves of its bucket than the level does.
pub fn fit_biases(selection: &Perceptron, turns: &[SearchedTurn]) -> Biases {
    let logits: Vec<_> =
        turns.iter().map(|turn| selection.logits(&turn.example.features)).collect();
    let mut biases = Biases::default();
    for _ in 0..ROUNDS {
        let mut people_counts = biases.0.map(|knot| knot.map(|_| PRIOR_COUNT));
        let mut our_counts = people_counts;
        for (turn, logits) in turns.iter().zip(&logits) {
            let rating = turn.rating.as_input();
            let probabilities = biases.apply(logits, &turn.buckets, rating);
            for (knot, weight) in Biases::knot_weights(rating).into_iter().enumerate() {
                people_counts[knot][turn.played_bucket] += weight;
                for (&bucket, probability) in turn.buckets.iter().zip(&probabilities) {
                    our_counts[knot][bucket] += weight * probability;
                }
            }
        }
        let counts = people_counts.iter().flatten().zip(our_counts.iter().flatten());
        for (bias, (people, ours)) in biases.0.iter_mut().flatten().zip(counts) {
            *bias += (people / ours).ln();
        }
    }
    biases
}

/// How well the model agrees with people, as expected counts over some turns.
#[derive(Default)]
pub struct Agreement {
    turns: u32,
    same_moves: f32,
    our_blunders: f32,
    people_blunders: f32,
}

impl Agreement {
    pub fn of<'a>(model: &PeopleModel, turns: impl Iterator<Item = &'a SearchedTurn>) -> Self {
        let mut sums = Self::default();
        for turn in turns {
            let logits = model.selection.logits(&turn.example.features);
            let probabilities = model.biases.apply(&logits, &turn.buckets, turn.rating.as_input());
            let blunders = probabilities
                .iter()
                .zip(&turn.buckets)
                .filter(|&(_, &bucket)| bucket >= FIRST_BLUNDER_BUCKET);
            sums.turns += 1;
            sums.same_moves += probabilities.get(turn.example.played).unwrap_or(&0.0);
            sums.our_blunders += blunders.map(|(probability, _)| probability).sum::<f32>();
            sums.people_blunders += f32::from(turn.played_bucket >= FIRST_BLUNDER_BUCKET);
        }
        sums
    }
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [same, ours, theirs] = [self.same_moves, self.our_blunders, self.people_blunders]
            .map(|sum| 100.0 * sum / self.turns.max(1) as f32);
        let turns = self.turns;
        write!(
            f,
            "{turns} positions, same move {same:.1}%, blunders {ours:.1}% (people {theirs:.1}%)"
        )
    }
}
