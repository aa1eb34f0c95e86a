//! A game as the script of the HTML report reads it.

use serde::Serialize;
#[cfg(test)]
use ts_rs::TS;

use super::context::GameContext;
use super::json::Side;
use super::step::Step;
use super::user_notes::Notes;
use crate::analysis::exercise::Answer;
use crate::analysis::judging::judgement::{Judgement, winning_chances};
use crate::analysis::review::{GameReview, MoveReview};
use crate::analysis::rounding::rounded;
use crate::board::{Color, Position};
use crate::formats::pgn::Turn;
use crate::game::ReportedScore;

/// A score for White.
#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
pub struct Score {
    text: String,
    /// White's winning chances in percent.
    chances: f64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(TS))]
pub struct Game {
    /// The name and the value of each tag that says something.
    tags: Vec<[String; 2]>,
    /// What could not be read, and what disagrees.
    warnings: Vec<String>,
    /// The side of `--player`: 0 for White and 1 for Black.
    reader: Option<usize>,
    /// White's figures, and Black's.
    summaries: [Side; 2],
    /// The first position, in the form of a step's changes.
    start: String,
    /// How many half-moves came before the first one, by its move number.
    #[cfg_attr(test, ts(type = "number"))]
    first_ply: u64,
    /// The score before the first move. A game without moves has none.
    score: Option<Score>,
    notes: Option<Notes>,
    moves: Vec<GameMove>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(TS), ts(optional_fields))]
pub struct GameMove {
    step: Step,
    score: Score,
    #[serde(skip_serializing_if = "Option::is_none")]
    sign: Option<&'static str>,
    /// The first move of the refutation.
    #[serde(skip_serializing_if = "Option::is_none")]
    threat: Option<Step>,
    /// The time left after the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    clock: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    notes: Option<Notes>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mark: Option<Mark>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(TS))]
pub struct Mark {
    /// `inaccuracy`, `mistake`, `blunder`, or `only` for the only move.
    kind: &'static str,
    verdict: String,
    reason: String,
    /// How many players of this rating would do better.
    advice: Option<String>,
    better: Vec<Step>,
    best_score: Score,
    refutation: Vec<Step>,
    /// For each turn of the exercise, every legal move, with the best one first. It may be empty.
    exercise: Vec<Vec<Try>>,
}

/// A move that the reader may try in an exercise.
#[derive(Serialize)]
#[cfg_attr(test, derive(TS), ts(optional_fields))]
pub struct Try {
    /// The move and the reply to it. A right move that has more to show has its whole line.
    line: Vec<Step>,
    score: Score,
    /// What is wrong with the move. A right one has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    objection: Option<String>,
}

impl Score {
    fn new(for_white: ReportedScore) -> Self {
        let text = match for_white {
            ReportedScore::Mates(0) | ReportedScore::Mated(0) => "#".to_owned(),
            _ => for_white.in_words(),
        };
        Self { text, chances: rounded(winning_chances(for_white), 1) }
    }
}

impl Game {
    pub fn new(review: &GameReview, context: &GameContext) -> Self {
        let game = &review.game;
        let start = &game.start;
        let tags = game.tags.iter().filter(|tag| game.known_tag(&tag.name).is_some());
        let damage = context.damage.iter().map(|damage| format!("Damaged at {damage}"));
        let mismatch =
            context.result_mismatch.iter().map(|mismatch| format!("Note that {mismatch}."));
        let moves = game.main.turns.iter().zip(&review.moves);
        let earlier_moves = u64::from(start.move_number()).max(1) - 1;
        Self {
            tags: tags.map(|tag| [tag.name.clone(), tag.value.clone()]).collect(),
            warnings: damage.chain(mismatch).collect(),
            reader: context.reader.map(Color::index),
            summaries: Color::ALL.map(|color| review.summary(color).into()),
            start: Step::placement(start),
            first_ply: 2 * earlier_moves + start.side_to_move().index() as u64,
            score: review.moves.first().map(|first| Score::new(first.best_eval)),
            notes: Notes::new(&game.main.leading_notes, start),
            moves: moves.map(|(turn, review)| GameMove::new(turn, review)).collect(),
        }
    }
}

impl GameMove {
    fn new(turn: &Turn, review: &MoveReview) -> Self {
        let position = &review.position;
        let next = turn.position_after(position);
        Self {
            step: Step::new(position, turn.mv),
            score: Score::new(review.eval),
            sign: Some(review.sign()).filter(|sign| !sign.is_empty()),
            threat: review.refutation().first().map(|&mv| Step::new(&next, Some(mv))),
            clock: turn.clock().map(String::from),
            notes: Notes::new(&turn.notes, position),
            mark: Mark::new(review, &next),
        }
    }
}

impl Mark {
    /// `next` is the position after the move.
    fn new(review: &MoveReview, next: &Position) -> Option<Self> {
        let kind = match review.judgement {
            Some(judgement) => judgement.name(),
            None if review.is_only_move => "only",
            None => Judgement::Inaccuracy.name(),
        };
        let better = if review.is_criticised() { review.best_line() } else { &[] };
        let mut position = review.position.clone();
        let mut exercise = Vec::new();
        for answers in &review.exercise {
            exercise.push(answers.iter().map(|answer| Try::new(&position, answer)).collect());
            for &mv in answers[0].line.moves.iter().take(2) {
                position.play(mv);
            }
        }
        Some(Self {
            kind,
            verdict: review.verdict()?,
            reason: review.reason()?.to_owned(),
            advice: review.advice(),
            better: Step::line(&review.position, better),
            best_score: Score::new(review.best_eval),
            refutation: Step::line(next, review.refutation()),
            exercise,
        })
    }
}

impl Try {
    fn new(position: &Position, answer: &Answer) -> Self {
        let moves = &answer.line.moves;
        let plies = if answer.goes_on { moves.len() } else { moves.len().min(2) };
        Self {
            line: Step::line(position, &moves[..plies]),
            score: Score::new(
                answer.line.score_after_first_move().for_white(position.side_to_move()),
            ),
            objection: answer.objection.clone(),
        }
    }
}
