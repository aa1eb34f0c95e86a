//! When a level resigns, and when it takes a draw.

use super::level::{Level, Rating};
use crate::board::{Color, GameRecord, PieceKind, Position};
use crate::game::reported_score::ReportedScore;

/// Lower ratings play on until mate, which also lets learners practise it.
const FIRST_TO_RESIGN: Rating = Rating(1200);
/// The material that a player must be behind to resign, and the plies for which it must be so.
const HOPELESS_DEFICIT: i32 = 300;
const HOPELESS_PLIES: usize = 6;
/// Between these ratings, players go from counting material to judging the position.
const COUNTS_MATERIAL: Rating = Rating(600);
const JUDGES_POSITION: Rating = Rating(1800);

impl Level {
    /// Whether the side to move resigns, given that its score, `standing`, is lost. It plays on if
    /// it is about to be mated, and in a game that was set up as lost, since that is an exercise.
    pub fn resigns(self, record: &GameRecord, standing: ReportedScore) -> bool {
        let us = record.position().side_to_move();
        let is_behind = |position: &Position| position.material_lead(us) <= -HOPELESS_DEFICIT;
        let mut lately = record.history().iter().rev().take(HOPELESS_PLIES);
        self.rating().map_or(self == Self::FULL, |rating| rating >= FIRST_TO_RESIGN)
            && !matches!(standing, ReportedScore::Mated(..=2))
            && !is_behind(record.start())
            && is_behind(record.position())
            && lately.all(|(position, _)| is_behind(position))
    }

    /// Whether `side` accepts a draw, given the score that a search found for it.
    pub fn takes_draw(self, position: &Position, side: Color, standing: ReportedScore) -> bool {
        let believed = match (standing, self.rating()) {
            (ReportedScore::Centipawns(judged), Some(rating)) => {
                let score_weight = 0.5 + rating.progress(COUNTS_MATERIAL, JUDGES_POSITION) / 2.0;
                // Without pawns, a small lead wins nothing, as anyone knows.
                let has_pawns = position.pieces(side, PieceKind::Pawn).any();
                let lead = position.material_lead(side);
                let counted = if has_pawns { lead } else { lead.min(0) };
                let blend = score_weight * judged as f32 + (1.0 - score_weight) * counted as f32;
                ReportedScore::Centipawns(blend as i32)
            }
            _ => standing,
        };
        believed.welcomes_draw(position)
    }
}
