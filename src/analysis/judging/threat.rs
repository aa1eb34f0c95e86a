//! Threats: what a side would do if it could move twice.

use super::judgement::Judgement;
use super::scored_line::ScoredLine;
use crate::board::{GameRecord, Position};
use crate::game::{Engine, Limits, ReportedScore};

/// In a decided game winning chances hardly change, so a gain of so many centipawns counts too.
const CLEAR_GAIN: i32 = 300;

/// The line of the side that has just moved, if the other side passed in `position`. That is a
/// threat only if it mates, or beats the `usual` score which the side gets against the best defence.
pub fn threat(
    engine: &mut Engine,
    position: &Position,
    limits: &Limits,
    usual: ReportedScore,
) -> Option<ScoredLine> {
    if position.in_check() {
        return None;
    }
    let passed = GameRecord::new(position.after_null_move());
    let line = ScoredLine::of_position(engine, &passed, limits);
    let defended = ScoredLine { score: usual, moves: Vec::new() };
    let is_threat = Judgement::of_loss(defended.loss_against(&line)).is_some()
        || line.score.as_centipawns() >= usual.as_centipawns() + CLEAR_GAIN
        || matches!(line.score, ReportedScore::Mates(_));
    (is_threat && !line.moves.is_empty()).then_some(line)
}
