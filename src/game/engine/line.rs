//! Turns what the search has found into lines that are real chess.

use crate::board::{Outcome, Record};
use crate::game::assessment::Assessment;
use crate::game::endgame::{Dtm, Knowledge, RootMove};
use crate::game::report::Line;
use crate::game::score::Score;
use crate::game::search::PvLine;

/// What there is to know about the lines of one search.
pub struct LineMaker<'a> {
    pub record: Record,
    pub moves: &'a [RootMove],
    pub dtm: Option<&'a Dtm>,
    pub units_per_pawn: i32,
}

impl LineMaker<'_> {
    /// The line stops where the game does, and claims a mate only if it ends in that mate.
    pub fn describe(&mut self, pv: &PvLine) -> Line {
        let (first, mut moves) = (pv.moves[0], pv.moves.clone());
        let root_move = self.moves.iter().find(|root_move| root_move.mv == first);
        let mut score = match root_move.map_or(Knowledge::None, |it| it.knowledge) {
            Knowledge::Exact(score) => score,
            Knowledge::Result(score) if pv.score.plies_to_mate().is_none() => score,
            _ => pv.score,
        };
        if let Some(dtm) = self.dtm.filter(|_| score.plies_to_mate().is_some()) {
            moves.splice(1.., dtm.line(self.record.position().after(first)));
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
            score = Score::estimate(score.0);
        }
        let assessment = Assessment::new(score, self.units_per_pawn);
        Line { moves, assessment, depth: pv.depth as u32 }
    }
}
