//! A person's move beside what a level would have seen in that position.

use std::time::{Duration, Instant};

use super::descent::Lesson;
use super::games::{RatedTurn, Speed};
use crate::board::{GameRecord, MoveList};
use crate::game::skill::calculation::Calculator;
use crate::game::skill::perceptron::{Perceptron, softmax};
use crate::game::skill::{MoveRequest, Rating, intuition, preference};
use crate::game::{Limits, SearchControl};

/// `None` for a forced move, which shows nothing.
pub fn at_sight(turn: RatedTurn, calculator: &mut Calculator) -> Option<Lesson<u16>> {
    let record = turn.record();
    observe(turn, &record, &record.position().legal_moves(), calculator)
}

fn observe(
    turn: RatedTurn,
    record: &GameRecord,
    moves: &MoveList,
    calculator: &mut Calculator,
) -> Option<Lesson<u16>> {
    let played = moves.iter().position(|&mv| mv == turn.played()).filter(|_| moves.len() > 1)?;
    let (is_bullet, evaluator) = (turn.game.speed == Speed::Bullet, &mut calculator.evaluator);
    let mut stimuli = intuition::observe(record, moves, turn.rating(), is_bullet, evaluator);
    stimuli.all.shrink_to_fit();
    Some(Lesson { stimuli, played })
}

/// A turn that a level has calculated.
pub struct CalculatedTurn {
    pub rating: Rating,
    /// If the person's move is not among the level's ideas, its index lies beyond them.
    pub lesson: Lesson<(u16, f32)>,
    /// Those of the ideas.
    pub grades: Vec<usize>,
    pub played_grade: usize,
}

impl CalculatedTurn {
    pub fn new(
        turn: RatedTurn,
        intuition: &Perceptron,
        calculator: &mut Calculator,
    ) -> Option<Self> {
        let (record, rating) = (&turn.record(), turn.rating());
        let moves = record.position().legal_moves();
        let sight = observe(turn, record, &moves, calculator)?;
        let appeals = softmax(intuition.logits(&sight.stimuli));
        let appeals: Vec<_> = moves.into_iter().zip(appeals).collect();
        let (limits, control) = (&Limits::default(), &SearchControl::new(Instant::now()));
        let as_fitted = rating.min(Rating::HIGHEST_FITTED);
        let sitting =
            MoveRequest { record, rating: as_fitted, limits, overhead: Duration::ZERO, control };

        let ideas = calculator.consider(&sitting, &appeals);
        let grades: Vec<_> = ideas.iter().map(|idea| preference::grade(idea, &ideas)).collect();
        let played = ideas.iter().take_while(|idea| idea.mv() != turn.played()).count();
        let played_grade = grades.get(played).copied().or_else(|| {
            let own = calculator.best_beside(&sitting, &ideas, &[appeals[sight.played]])?;
            Some(preference::grade(&own, &ideas))
        })?;
        let stimuli = preference::weigh(record.position(), &ideas, rating);
        Some(Self { rating, lesson: Lesson { stimuli, played }, grades, played_grade })
    }

    pub fn was_considered(&self) -> bool {
        self.lesson.played < self.grades.len()
    }
}
