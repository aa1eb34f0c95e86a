//! Makes a level's mistakes of each grade as frequent as people's, and measures the result.

use std::fmt;

use super::choices::CalculatedTurn;
use crate::game::skill::model::{Leanings, PeopleModel};
use crate::game::skill::perceptron::Perceptron;
use crate::game::skill::preference::GRADES;

const ROUNDS: usize = 60;
/// Added to both counts of a grade, so that a rare one cannot run away.
const PRIOR_COUNT: f32 = 2.0;
/// The first grade that counts as a blunder.
const BLUNDER: usize = GRADES - 2;

/// Iterative proportional fitting.
pub fn fit_leanings(preference: &Perceptron, turns: &[CalculatedTurn]) -> Leanings {
    let logits: Vec<_> = turns.iter().map(|turn| preference.logits(&turn.lesson.stimuli)).collect();
    let mut leanings = Leanings::default();
    for _ in 0..ROUNDS {
        let mut counts = leanings.0.map(|knot| knot.map(|_| (PRIOR_COUNT, PRIOR_COUNT)));
        for (turn, logits) in turns.iter().zip(&logits) {
            let rating = turn.rating.as_input();
            let chances = leanings.apply(logits, &turn.grades, rating);
            for (knot, share) in counts.iter_mut().zip(Leanings::shares(rating)) {
                knot[turn.played_grade].0 += share;
                turn.grades
                    .iter()
                    .zip(&chances)
                    .for_each(|(&it, chance)| knot[it].1 += share * chance);
            }
        }
        for (leaning, (people, ours)) in
            leanings.0.iter_mut().flatten().zip(counts.iter().flatten())
        {
            *leaning += (people / ours).ln();
        }
    }
    leanings
}

/// Sums over some turns.
#[derive(Default)]
pub struct Likeness {
    turns: u32,
    same_moves: f32,
    our_blunders: f32,
    their_blunders: f32,
}

impl Likeness {
    pub fn of<'a>(model: &PeopleModel, turns: impl Iterator<Item = &'a CalculatedTurn>) -> Self {
        let mut sums = Self::default();
        for turn in turns {
            let logits = model.preference.logits(&turn.lesson.stimuli);
            let chances = model.leanings.apply(&logits, &turn.grades, turn.rating.as_input());
            let blunders = chances.iter().zip(&turn.grades).filter(|&(_, &grade)| grade >= BLUNDER);
            sums.turns += 1;
            sums.same_moves += chances.get(turn.lesson.played).unwrap_or(&0.0);
            sums.our_blunders += blunders.map(|(chance, _)| chance).sum::<f32>();
            sums.their_blunders += f32::from(turn.played_grade >= BLUNDER);
        }
        sums
    }
}

impl fmt::Display for Likeness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [same, ours, theirs] = [self.same_moves, self.our_blunders, self.their_blunders]
            .map(|sum| 100.0 * sum / self.turns.max(1) as f32);
        let turns = self.turns;
        write!(
            f,
            "{turns} positions, same move {same:.1}%, blunders {ours:.1}% (people {theirs:.1}%)"
        )
    }
}
