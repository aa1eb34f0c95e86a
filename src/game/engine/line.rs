//! Turns what the search has found into lines that are real chess.

use crate::board::{GameRecord, Outcome};
use crate::game::endgame::{Knowledge, RootMove, SolvedEnding};
use crate::game::report::SearchLine;
use crate::game::reported_score::ReportedScore;
use crate::game::score::Score;
use crate::game::search::PvLine;

/// What there is to know about the lines of one search.
pub struct LineMaker<'a> {
    pub record: GameRecord,
    pub moves: &'a [RootMove],
    pub ending: Option<SolvedEnding>,
    pub units_per_pawn: i32,
}

impl LineMaker<'_> {
    /// The position is worth what its `best` line is. The search need not choose the quickest
    /// tablebase win, though, and the position's own distance is that of the quickest.
    pub fn position_score(&self, best: &SearchLine) -> ReportedScore {
        let proven = self.moves.iter().filter_map(|root_move| match root_move.knowledge {
            Knowledge::Result(score) => Some(score),
            _ => None,
        });
        let quickest = proven.max().filter(|_| best.score.is_from_tablebase());
        quickest.map_or(best.score, |score| ReportedScore::new(score, self.units_per_pawn))
    }

    /// The line stops where the game does, and claims a mate only if it ends in that mate.
    pub fn describe(&mut self, pv: &PvLine) -> SearchLine {
        let (first, mut moves) = (pv.moves[0], pv.moves.clone());
        let root_move = self.moves.iter().find(|root_move| root_move.mv == first);
        let knowledge = root_move.map_or(Knowledge::None, |it| it.knowledge);
        let mut score = match knowledge {
            Knowledge::Exact(score) => score,
            Knowledge::Result(score) if pv.score.plies_to_mate().is_none() => score,
            _ => pv.score,
        };
        if let Some(ending) = &self.ending
            && ending.counts_to_mate()
            && score.plies_to_mate().is_some()
        {
            moves.splice(1.., ending.mating_line(self.record.position().after(first)));
        }

        let mut length = 0;
        while length < moves.len() && (length == 0 || self.record.outcome().is_none()) {
            self.record.play(moves[length]);
            length += 1;
        }
        let is_mate = matches!(self.record.outcome(), Some(Outcome::Checkmate { .. }));
        (0..length).for_each(|_| _ = self.record.undo());
        moves.truncate(length);

        if score.plies_to_mate().is_some_and(|plies| !is_mate || plies as usize != length) {
            score = match knowledge {
                Knowledge::Result(proven) => proven,
                _ => Score::estimate(score.0),
            };
        }
        let score = ReportedScore::new(score, self.units_per_pawn);
        SearchLine { moves, score, depth: pv.depth as u32 }
    }
}
