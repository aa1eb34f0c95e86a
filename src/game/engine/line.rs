//! Turns the search's lines into the ones that are reported, whose moves and scores agree with the
//! rules and with what is known of the ending.

use crate::board::{GameRecord, Outcome};
use crate::game::endgame::{KnownScore, RootMove, SolvedEnding};
use crate::game::report::SearchLine;
use crate::game::reported_score::ReportedScore;
use crate::game::score::Score;
use crate::game::search::PvLine;

/// Builds the reported lines of one search.
pub struct LineBuilder<'a> {
    pub record: GameRecord,
    pub moves: &'a [RootMove],
    pub ending: Option<SolvedEnding>,
    pub units_per_pawn: i32,
}

impl LineBuilder<'_> {
    /// The position is worth what its `best` line is. The search need not choose the quickest
    /// tablebase win, though, and the position's own distance is that of the quickest.
    pub fn position_score(&self, best: &SearchLine) -> ReportedScore {
        let proven = self.moves.iter().filter_map(|root_move| match root_move.known_score {
            KnownScore::UnlessMate(score) => Some(score),
            _ => None,
        });
        let quickest = proven.max().filter(|_| best.score.is_from_tablebase());
        quickest.map_or(best.score, |score| ReportedScore::new(score, self.units_per_pawn))
    }

    /// The line stops where the game does, and claims a mate only if it ends in that mate.
    pub fn build(&mut self, pv: &PvLine) -> SearchLine {
        let first = pv.moves[0];
        let mut moves = pv.moves.clone();
        let root_move = self.moves.iter().find(|root_move| root_move.mv == first);
        let known_score = root_move.map_or(KnownScore::None, |it| it.known_score);
        let mut score = match known_score {
            KnownScore::Exact(score) => score,
            KnownScore::UnlessMate(score) if pv.score.plies_to_mate().is_none() => score,
            _ => pv.score,
        };
        if let Some(ending) = &self.ending
            && ending.counts_to_mate()
            && score.plies_to_mate().is_some()
        {
            moves.splice(1.., ending.mating_line(self.record.position().after(first)));
        }

        // Play the line as far as the game goes, see how it ends, and take it back again.
        let mut length = 0;
        while length < moves.len() && (length == 0 || self.record.outcome().is_none()) {
            self.record.play(moves[length]);
            length += 1;
        }
        let is_mate = matches!(self.record.outcome(), Some(Outcome::Checkmate { .. }));
        for _ in 0..length {
            self.record.undo();
        }
        moves.truncate(length);

        if score.plies_to_mate().is_some_and(|plies| !is_mate || plies as usize != length) {
            score = match known_score {
                KnownScore::UnlessMate(proven) => proven,
                _ => Score::estimate(score.0),
            };
        }
        let score = ReportedScore::new(score, self.units_per_pawn);
        SearchLine { moves, score, depth: pv.depth as u32 }
    }
}
