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
const JUDGING: [Rating; 2] = [Rating(600), Rating(1800)];

impl Level {
    /// Whether the side to move, whose `standing` is lost, gives up. It lets the winner have a near
    /// mate, and a game that was set up as lost is an exercise, which it plays out.
    pub fn gives_up(self, record: &GameRecord, standing: ReportedScore) -> bool {
        let us = record.position().side_to_move();
        let is_behind = |position: &Position| position.material_lead(us) <= -HOPELESS_DEFICIT;
        let mut lately = record.history().iter().rev().take(HOPELESS_PLIES);
        self.rating().map_or(self == Self::FULL, |rating| rating >= FIRST_TO_RESIGN)
            && !matches!(standing, ReportedScore::Mated(..=2))
            && !is_behind(record.start())
            && is_behind(record.position())
            && lately.all(|(position, _)| is_behind(position))
    }

    /// Whether `side` takes a draw, if a search says that it stands so.
    pub fn takes_draw(self, position: &Position, side: Color, standing: ReportedScore) -> bool {
        let believed = match (standing, self.rating()) {
            (ReportedScore::Centipawns(judged), Some(rating)) => {
                let insight = 0.5 + rating.progress(JUDGING[0], JUDGING[1]) / 2.0;
                // Without pawns, a small lead wins nothing, as anyone knows.
                let has_pawns = position.pieces(side, PieceKind::Pawn).any();
                let counted =
                    position.material_lead(side).min(if has_pawns { i32::MAX } else { 0 }) as f32;
                ReportedScore::Centipawns(
                    (insight * judged as f32 + (1.0 - insight) * counted) as i32,
                )
            }
            _ => standing,
        };
        believed.welcomes_draw(position)
    }
}
