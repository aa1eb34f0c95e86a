//! Draws a level's move.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::calculation::{Calculator, Idea, MoveRequest};
use super::level::Rating;
use super::model::PeopleModel;
use super::perceptron::softmax;
use super::{intuition, preference, technique};
use crate::board::{GameRecord, Move, Position};
use crate::game::reported_score::ReportedScore;
use crate::game::search::PvLine;

/// At the lowest rating, this part of the moves is played on impulse, with intuition's logits
/// multiplied by the second number. The part shrinks to none towards the lowest fitted rating.
const MOST_IMPULSES: f32 = 0.9;
const IMPULSE_FOCUS: f32 = 0.5;
/// At the highest rating, what a point of winning chances lost takes off a move's logit. It fades
/// out towards the highest fitted rating.
const MOST_CARE: f32 = 0.25;
/// A player who can stand this well with a new position, in centipawns, does not repeat an old one.
const PLAYABLE: i32 = -150;

/// The chosen move.
pub struct ChosenMove {
    pub line: PvLine,
    /// How the player believes to stand, unaware of any mistake in the move.
    pub standing: ReportedScore,
}

pub struct HumanLikePlayer(Calculator);

impl HumanLikePlayer {
    /// `None` if memory is short.
    pub fn new() -> Option<Self> {
        Calculator::new().map(Self)
    }

    pub fn units_per_pawn(&self) -> i32 {
        self.0.evaluator.units_per_pawn()
    }

    /// Chooses among the `moves`, of which there must be one.
    pub fn choose(
        &mut self,
        sitting: &MoveRequest,
        moves: &[Move],
        rng: &mut impl Rng,
    ) -> ChosenMove {
        let (record, rating, model) = (sitting.record, sitting.rating, PeopleModel::embedded());
        let facts = intuition::observe(record, moves, rating, false, &mut self.0.evaluator);
        let naivety = rating.progress(Rating::LOWEST_FITTED, Rating::MIN);
        let is_impulse = rng.random::<f32>() < MOST_IMPULSES * naivety;
        let focus = if is_impulse { IMPULSE_FOCUS } else { 1.0 };
        let logits = model.intuition.logits(&facts).iter().map(|logit| focus * logit).collect();
        let appeals: Vec<_> = moves.iter().copied().zip(softmax(logits)).collect();

        let (position, impulse) = (record.position(), *draw(&appeals, rng));
        let is_careless =
            rating <= Rating::HIGHEST_FITTED && technique::is_careless_stalemate(position, impulse);
        let ideas = if is_careless {
            Vec::new()
        } else if rng.random::<f32>() < technique::share(position, rating) {
            Vec::from_iter(self.0.best(sitting, &appeals))
        } else if is_impulse {
            Vec::new()
        } else {
            without_needless_repetition(self.0.consider(sitting, &appeals), record)
        };
        if ideas.is_empty() {
            return self.uncalculated(position, impulse);
        }
        let chances = probabilities(model, position, &ideas, rating);
        let idea = *draw(&Vec::from_iter(ideas.iter().zip(chances)), rng);
        ChosenMove { line: idea.line.clone(), standing: preference::standing(&ideas) }
    }

    fn uncalculated(&mut self, position: &Position, mv: Move) -> ChosenMove {
        let score = self.0.evaluator.evaluate(position, 0);
        let standing = ReportedScore::new(score, self.units_per_pawn());
        ChosenMove { line: PvLine { moves: vec![mv], score, depth: 1 }, standing }
    }
}

/// The same position suggests the same move, so a level would go round in circles where people
/// remember that it led nowhere.
fn without_needless_repetition(mut ideas: Vec<Idea>, record: &GameRecord) -> Vec<Idea> {
    let is_new = |idea: &Idea| {
        let next = record.position().after(idea.mv()).key();
        record.repeatable_keys().all(|key| key != next)
    };
    if ideas.iter().any(|idea| is_new(idea) && idea.verdict().as_centipawns() >= PLAYABLE) {
        ideas.retain(is_new);
    }
    ideas
}

fn probabilities(
    model: &PeopleModel,
    position: &Position,
    ideas: &[Idea],
    rating: Rating,
) -> Vec<f32> {
    // The first bit of care removes the most blunders, so it has to set in slowly.
    let beyond = rating.progress(Rating::HIGHEST_FITTED, Rating::MAX);
    let care = MOST_CARE * beyond * beyond * beyond;
    let mut logits = model.preference.logits(&preference::weigh(position, ideas, rating));
    for (logit, idea) in logits.iter_mut().zip(ideas) {
        *logit -= care * preference::loss(idea, ideas);
    }
    let grades: Vec<_> = ideas.iter().map(|idea| preference::grade(idea, ideas)).collect();
    model.leanings.apply(&logits, &grades, rating.as_input())
}

fn draw<'a, T>(weighted: &'a [(T, f32)], rng: &mut impl Rng) -> &'a T {
    &weighted.choose_weighted(rng, |(_, weight)| *weight).unwrap_or(&weighted[0]).0
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::super::perceptron::{Perceptron, WIDTH};
    use super::*;
    use crate::game::score::Score;

    /// The weights and the scores are made up, so only the arithmetic can change these bits.
    #[test]
    fn chances_and_draws_are_the_same_on_every_machine() {
        let position = Position::default();
        let idea = |(san, appeal, centipawns): (&str, f32, [i32; 2])| Idea {
            appeal,
            scores: centipawns.map(ReportedScore::Centipawns).into(),
            line: PvLine {
                moves: vec![position.parse_move(san).unwrap()],
                score: Score::DRAW,
                depth: 2,
            },
        };
        let ideas =
            [("e4", 0.6, [45, 31]), ("a3", 0.3, [-7, 2]), ("g4", 0.1, [12, -140])].map(idea);
        let stimuli = preference::weigh(&position, &ideas, Rating(1350));
        let weight = |index: usize| (index * 37 % 101) as f32 / 199.0 - 0.25;
        let row = |row: usize| std::array::from_fn(|neuron| weight(row * WIDTH + neuron));
        let chances = softmax(Perceptron { rows: (0..64).map(row).collect() }.logits(&stimuli));
        assert_eq!(
            Vec::from_iter(chances.iter().map(|chance| chance.to_bits())),
            [1053784535, 1051693663, 1048638410]
        );

        let weighted = Vec::from_iter("abc".chars().zip(chances));
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        assert_eq!(
            String::from_iter((0..20).map(|_| draw(&weighted, &mut rng))),
            "cbababcbaacaaaaabbcb"
        );
    }
}
