//! Asking the engine about a position or a move.

use std::time::Duration;

use super::judgement::winning_chances;
use super::scale::on_lichess_scale;
use crate::board::{GameRecord, Move};
use crate::game::{Engine, Limits, Purpose, ReportedScore, SearchRequest, TimeLimit};

/// The most of a better line that is shown, unless it takes longer to win something.
pub const LINE_PLIES: usize = 8;
/// A share of the effort has at least so many nodes, or so much time, if the whole has.
const LEAST_NODES: u64 = 1000;
const LEAST_TIME: Duration = Duration::from_millis(2);

/// A line of play, and its worth on Lichess's scale to the side that begins it.
#[derive(Clone, Debug)]
pub struct ScoredLine {
    pub score: ReportedScore,
    pub line: Vec<Move>,
}

impl ScoredLine {
    pub fn of_position(engine: &mut Engine, record: &GameRecord, limits: &Limits) -> Self {
        Self::without(engine, record, limits, None)
    }

    /// The best that remains without the `excluded` move.
    pub fn without(
        engine: &mut Engine,
        record: &GameRecord,
        limits: &Limits,
        excluded: Option<Move>,
    ) -> Self {
        // This is the one place where the rules end a game, so that every caller agrees.
        if let Some(outcome) = record.outcome() {
            let score = outcome.winner().map_or(ReportedScore::DRAW, |_| ReportedScore::Mated(0));
            return Self { score, line: Vec::new() };
        }
        let mut request = SearchRequest::new(record.clone(), limits.clone(), Purpose::Analyse);
        request.excluded.extend(excluded);
        let decision = engine.decide_quietly(&request);
        let score = decision.score.map_or(ReportedScore::DRAW, on_lichess_scale);
        Self { score, line: decision.moves }
    }

    /// The whole effort goes to this one move.
    pub fn of_move(engine: &mut Engine, record: &GameRecord, limits: &Limits, mv: Move) -> Self {
        let mut record = record.clone();
        record.play(mv);
        Self::of_position(engine, &record, limits).led_to_by(Some(mv))
    }

    /// The other side's view, one move earlier. `None` is a null move, which no line can hold.
    pub fn led_to_by(self, mv: Option<Move>) -> Self {
        let score = match -self.score {
            ReportedScore::Mates(moves) => ReportedScore::Mates(moves + 1),
            ReportedScore::TablebaseWin(dtz) => ReportedScore::TablebaseWin(dtz.map(|it| it + 1)),
            ReportedScore::TablebaseLoss(dtz) => ReportedScore::TablebaseLoss(dtz.map(|it| it + 1)),
            other => other,
        };
        Self { score, line: mv.map_or(Vec::new(), |mv| [vec![mv], self.line].concat()) }
    }

    /// The assessment once the first move is made, for the side that made it.
    pub fn after_first_move(&self) -> ReportedScore {
        let nearer = |dtz: Option<u32>| dtz.map(|plies| plies - 1).filter(|&plies| plies > 0);
        match self.score {
            ReportedScore::Mates(moves) => ReportedScore::Mates(moves.saturating_sub(1)),
            ReportedScore::TablebaseWin(dtz) => ReportedScore::TablebaseWin(nearer(dtz)),
            ReportedScore::TablebaseLoss(dtz) => ReportedScore::TablebaseLoss(nearer(dtz)),
            other => other,
        }
    }

    /// The winning chances, in percentage points, by which this falls short of `better`.
    pub fn shortfall(&self, better: &Self) -> f64 {
        (winning_chances(better.score) - winning_chances(self.score)).max(0.0)
    }
}

/// One in so many `parts` of an effort.
pub fn share(limits: &Limits, parts: u32) -> Limits {
    let nodes = limits.nodes.map(|all| (all / u64::from(parts)).max(all.min(LEAST_NODES)));
    let time = limits.time.map(|time| match time {
        TimeLimit::PerMove(all) => TimeLimit::PerMove((all / parts).max(all.min(LEAST_TIME))),
        clock => clock,
    });
    Limits { nodes, time, ..limits.clone() }
}
