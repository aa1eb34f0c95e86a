//! Asking the engine about a position or a move.

use std::time::Duration;

use super::judgement::winning_chances;
use super::scale::on_lichess_scale;
use crate::board::{GameRecord, Move};
use crate::game::{Engine, Limits, Purpose, ReportedScore, SearchRequest, TimeLimit};

/// The most of a better line that is shown, unless it takes longer to win something.
pub const LINE_PLIES: usize = 8;
/// A fraction of the limits is never cut below these, unless the limits themselves are lower.
const MIN_NODES: u64 = 1000;
const MIN_TIME: Duration = Duration::from_millis(2);

/// A line of play with its score, on Lichess's scale and for the side that begins it.
#[derive(Clone, Debug)]
pub struct ScoredLine {
    pub score: ReportedScore,
    pub moves: Vec<Move>,
}

impl ScoredLine {
    /// The best line in the last position of the `record`. It is empty if the game is over.
    pub fn of_position(engine: &mut Engine, record: &GameRecord, limits: &Limits) -> Self {
        Self::without(engine, record, limits, None)
    }

    /// The best line that does not begin with the `excluded` move.
    pub fn without(
        engine: &mut Engine,
        record: &GameRecord,
        limits: &Limits,
        excluded: Option<Move>,
    ) -> Self {
        // This is the one place where the rules end a game, so that every caller agrees.
        if let Some(outcome) = record.outcome() {
            let score = outcome.winner().map_or(ReportedScore::DRAW, |_| ReportedScore::Mated(0));
            return Self { score, moves: Vec::new() };
        }
        let mut request = SearchRequest::new(record.clone(), limits.clone(), Purpose::Analyse);
        request.excluded.extend(excluded);
        let decision = engine.decide_quietly(&request);
        let score = decision.score.map_or(ReportedScore::DRAW, on_lichess_scale);
        Self { score, moves: decision.moves }
    }

    /// The best line that begins with `mv`. The whole search goes to this one move.
    pub fn of_move(engine: &mut Engine, record: &GameRecord, limits: &Limits, mv: Move) -> Self {
        let mut record = record.clone();
        record.play(mv);
        Self::of_position(engine, &record, limits).preceded_by(Some(mv))
    }

    /// The same line one move earlier, as the other side sees it. `None` is a null move, which no
    /// line can hold, so the line is then empty.
    pub fn preceded_by(self, mv: Option<Move>) -> Self {
        let further = |dtz: Option<u32>| dtz.map(|plies| plies + 1);
        let score = match -self.score {
            ReportedScore::Mates(moves) => ReportedScore::Mates(moves + 1),
            ReportedScore::TablebaseWin(dtz) => ReportedScore::TablebaseWin(further(dtz)),
            ReportedScore::TablebaseLoss(dtz) => ReportedScore::TablebaseLoss(further(dtz)),
            other => other,
        };
        Self { score, moves: mv.map_or(Vec::new(), |mv| [vec![mv], self.moves].concat()) }
    }

    /// The score once the first move is made, for the side that made it.
    pub fn score_after_first_move(&self) -> ReportedScore {
        let nearer = |dtz: Option<u32>| dtz.map(|plies| plies - 1).filter(|&plies| plies > 0);
        match self.score {
            ReportedScore::Mates(moves) => ReportedScore::Mates(moves.saturating_sub(1)),
            ReportedScore::TablebaseWin(dtz) => ReportedScore::TablebaseWin(nearer(dtz)),
            ReportedScore::TablebaseLoss(dtz) => ReportedScore::TablebaseLoss(nearer(dtz)),
            other => other,
        }
    }

    /// The winning chances, in percentage points, that this line loses against a `better` one.
    pub fn loss_against(&self, better: &Self) -> f64 {
        (winning_chances(better.score) - winning_chances(self.score)).max(0.0)
    }

    /// Searches on from the end of the line until it has at least so many `plies`, or the game is
    /// over. A search's line may break off in the middle of an exchange.
    pub fn extend(
        &mut self,
        engine: &mut Engine,
        start: &GameRecord,
        limits: &Limits,
        plies: usize,
    ) {
        let mut record = start.clone();
        while self.moves.len() < plies {
            for &mv in &self.moves[record.plies() - start.plies()..] {
                record.play(mv);
            }
            let rest = Self::of_position(engine, &record, limits);
            // A mate that the full search did not find rests on a poor defence along the way.
            if rest.moves.is_empty() || (rest.score.is_mate() && !self.score.is_mate()) {
                break;
            }
            self.moves.extend(rest.moves);
        }
    }
}

/// The `limits` divided by `divisor`.
pub fn fraction(limits: &Limits, divisor: u32) -> Limits {
    let nodes = limits.nodes.map(|all| (all / u64::from(divisor)).max(all.min(MIN_NODES)));
    let time = limits.time.map(|time| match time {
        TimeLimit::PerMove(all) => TimeLimit::PerMove((all / divisor).max(all.min(MIN_TIME))),
        clock => clock,
    });
    Limits { nodes, time, ..limits.clone() }
}
