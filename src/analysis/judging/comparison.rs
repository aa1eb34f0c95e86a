//! A move beside the best one. `annotate`, `practice` and the report all judge a move by this.

use super::judgement::Judgement;
use super::main_line::MainLine;
use super::scored_line::{ScoredLine, fraction};
use crate::board::{Color, GameRecord, Move};
use crate::game::{Engine, Limits, ReportedScore};

/// Most moves of a game are plainly sound, so the first search gets the limits divided by this.
const FIRST_SEARCH_DIVISOR: u32 = 2;
/// If the first search finds a loss of so many points, the move may deserve a mark.
const DOUBTFUL_LOSS: f64 = 4.0;
/// From this loss at the first search, a move is a blunder beyond doubt.
const OBVIOUS_LOSS: f64 = 25.0;

/// How far a game is played on in search of a mate that one of two moves does not show,
const PLAYOUT_PLIES: usize = 8;
/// with the limits divided by this for each move,
const PLAYOUT_DIVISOR: u32 = 2;
/// and from what lead in centipawns that is worth trying.
const PLAYOUT_LEAD: i32 = 300;
/// A lead of so many centipawns ends in mate, even if no search sees how.
const CRUSHING_LEAD: i32 = 1200;
/// To walk into a mate in so few moves is a fault even then, unless the game is hopeless.
const SHORT_MATE: u32 = 3;
const HOPELESS_LEAD: i32 = 2000;

/// One of the ever longer searches by which a move's verdict is found cheaply.
struct Stage {
    /// The search gets the limits divided by this.
    divisor: u32,
    /// With a loss in this range, the verdict is still in doubt.
    doubtful: std::ops::Range<f64>,
}

const STAGES: [Stage; 3] = [
    Stage { divisor: 128, doubtful: 0.0..16.0 },
    Stage { divisor: 32, doubtful: 2.0..10.0 },
    Stage { divisor: 8, doubtful: 3.8..6.4 },
];

/// Both lines are scored for the side that moves.
pub struct MoveComparison {
    /// It is empty for a null move.
    pub played: ScoredLine,
    pub best: ScoredLine,
    /// Only one of the two moves shows a mate, but the other leads to it as well.
    is_mate_either_way: bool,
}

impl MoveComparison {
    pub fn new(played: ScoredLine, best: ScoredLine) -> Self {
        Self { played, best, is_mate_either_way: false }
    }

    /// Searches `mv` with the whole of the `limits`.
    pub fn of_move(
        engine: &mut Engine,
        record: &GameRecord,
        limits: &Limits,
        mv: Move,
        best: &ScoredLine,
    ) -> Self {
        let mut comparison =
            Self::new(ScoredLine::of_move(engine, record, limits, mv), best.clone());
        comparison.play_out_mate(engine, record, limits);
        comparison
    }

    /// The same, but a move gets the whole of the `limits` only if it is near the border of a mark.
    pub fn of_move_in_stages(
        engine: &mut Engine,
        record: &GameRecord,
        limits: &Limits,
        mv: Move,
        best: &ScoredLine,
    ) -> Self {
        for stage in &STAGES {
            let comparison =
                Self::of_move(engine, record, &fraction(limits, stage.divisor), mv, best);
            // In a bad position every loss looks small, and only a long search sees the mates.
            let may_hide_mate = comparison.played.score.as_centipawns() <= -PLAYOUT_LEAD
                && !comparison.is_marked()
                && stage.divisor > STAGES[2].divisor;
            let is_doubtful = stage.doubtful.contains(&comparison.played.loss_against(best));
            let is_mated = matches!(comparison.played.score, ReportedScore::Mated(_));
            if is_mated || !(is_doubtful || may_hide_mate) {
                return comparison;
            }
        }
        Self::of_move(engine, record, limits, mv, best)
    }

    /// Whether the engine prefers another move. If it does not, a fall in the score only shows
    /// that the search has seen further, and is not the player's fault.
    pub fn prefers_other_move(&self) -> bool {
        self.played.moves.first().is_some_and(|played| self.best.moves.first() != Some(played))
    }

    fn can_be_blamed(&self) -> bool {
        self.prefers_other_move() && !self.is_mate_either_way
    }

    /// The winning chances given away, in percentage points.
    pub fn loss(&self) -> f64 {
        if self.can_be_blamed() { self.played.loss_against(&self.best) } else { 0.0 }
    }

    /// The length of the mate that the move passes over, in moves.
    pub fn missed_mate(&self) -> Option<u32> {
        const MATE_IN_ONE: ReportedScore = ReportedScore::Mates(1);
        match (self.best.score, self.played.score) {
            // A slower mate counts as missing one only if it could have been given on the spot.
            (MATE_IN_ONE, played) if played != MATE_IN_ONE && self.prefers_other_move() => Some(1),
            (_, ReportedScore::Mates(_)) => None,
            (ReportedScore::Mates(moves), _) if self.can_be_blamed() => Some(moves),
            _ => None,
        }
    }

    /// The length of the mate that the move allows, in moves, if that is held against it.
    pub fn allowed_mate(&self) -> Option<u32> {
        self.new_mate().filter(|_| self.can_be_blamed())
    }

    /// The length of a mate that follows the move and not the best one, even in a hopeless game.
    pub fn new_mate(&self) -> Option<u32> {
        match (self.best.score, self.played.score) {
            (ReportedScore::Mated(_), _) => None,
            (_, ReportedScore::Mated(moves)) => Some(moves),
            _ => None,
        }
    }

    pub fn judgement(&self) -> Option<Judgement> {
        match (self.best.score, self.played.score) {
            _ if !self.can_be_blamed() => None,
            (ReportedScore::Mates(_), ReportedScore::Mates(_)) => None,
            (ReportedScore::Mated(_), _) => None,
            (ReportedScore::Mates(_), played) => Some(Judgement::of_mate(played)),
            (best, ReportedScore::Mated(_)) => Some(Judgement::of_mate(-best)),
            _ => Judgement::of_loss(self.loss()),
        }
    }

    /// Whether the move is called a fault of any kind.
    pub fn is_marked(&self) -> bool {
        self.judgement().is_some() || self.missed_mate().is_some()
    }

    /// The first search gave the played move a search of its own, while the best move had to share
    /// one with all others. Before a move is marked, both get the same. A proven score stays.
    fn search_again(&mut self, engine: &mut Engine, record: &GameRecord, limits: &Limits) {
        if self.is_crushing_either_way() {
            self.is_mate_either_way = true;
            return;
        }
        let divisor = if self.loss() >= OBVIOUS_LOSS { FIRST_SEARCH_DIVISOR } else { 1 };
        for line in [&mut self.played, &mut self.best] {
            if let ReportedScore::Centipawns(_) = line.score {
                *line =
                    ScoredLine::of_move(engine, record, &fraction(limits, divisor), line.moves[0]);
            }
        }
        self.play_out_mate(engine, record, limits);
    }

    fn is_crushing_either_way(&self) -> bool {
        let lead = self.decisive_lead();
        self.played.score.as_centipawns() >= lead || self.best.score.as_centipawns() <= -lead
    }

    fn decisive_lead(&self) -> i32 {
        match self.played.score {
            ReportedScore::Mated(..=SHORT_MATE) => HOPELESS_LEAD,
            _ => CRUSHING_LEAD,
        }
    }

    /// If only one of the two moves shows a mate, finds out whether the other leads to it too.
    fn play_out_mate(&mut self, engine: &mut Engine, record: &GameRecord, limits: &Limits) {
        let mover = record.position().side_to_move();
        let leads =
            |score: ReportedScore| score.as_centipawns() >= PLAYOUT_LEAD && !score.is_mate();
        let (without_mate, winner) = match (self.best.score, self.played.score) {
            (ReportedScore::Mates(_), played) if leads(played) => (&self.played, mover),
            (best, ReportedScore::Mated(_)) if leads(-best) => (&self.best, !mover),
            _ => return,
        };
        let mut record = record.clone();
        record.play(without_mate.moves[0]);
        let limits = fraction(limits, PLAYOUT_DIVISOR);
        self.is_mate_either_way = self.is_crushing_either_way()
            || reaches_lead(engine, record, &limits, winner, self.decisive_lead());
    }
}

/// Compares each move of the main line from `first_ply` on with the best one. The positions are
/// searched backwards, so that the transposition table already knows how the game went on.
pub fn compare(
    engine: &mut Engine,
    line: &MainLine,
    first_ply: usize,
    limits: &Limits,
) -> Vec<MoveComparison> {
    let first_search = fraction(limits, FIRST_SEARCH_DIVISOR);
    let mut comparisons = Vec::new();
    // The best line after the move, which the previous round of the loop has found.
    let mut reply: Option<ScoredLine> = None;
    for ply in (first_ply..line.plies()).rev() {
        let record = line.record_before(ply);
        let mv = line.move_at(ply);
        let played = match (reply.take(), mv) {
            (Some(reply), _) => reply.preceded_by(mv),
            (None, Some(mv)) => ScoredLine::of_move(engine, &record, &first_search, mv),
            (None, None) => {
                let passed = GameRecord::new(record.position().after_null_move());
                ScoredLine::of_position(engine, &passed, &first_search).preceded_by(None)
            }
        };
        let is_forced = mv.is_some() && record.position().legal_moves().len() == 1;
        let mut best = if is_forced {
            played.clone()
        } else {
            ScoredLine::of_position(engine, &record, &first_search)
        };
        if best.moves.is_empty() {
            // The game was drawn already, so any move is as good as another.
            best.moves.extend(mv);
        }
        let mut comparison = MoveComparison::new(played, best);
        if comparison.is_marked() || comparison.loss() >= DOUBTFUL_LOSS {
            comparison.search_again(engine, &record, limits);
        }
        if line.follows_on(ply) {
            let MoveComparison { played, best, .. } = &comparison;
            let is_played_better = comparison.prefers_other_move()
                && played.score.as_centipawns() > best.score.as_centipawns();
            reply = Some(if is_played_better { played } else { best }.clone());
        }
        // The table may hold draws that rest on a history which the earlier moves do not have.
        if ply > first_ply && (!line.follows_on(ply) || record.occurrences() > 1) {
            engine.new_game();
        }
        comparisons.push(comparison);
    }
    comparisons.reverse();
    comparisons
}

/// Whether the `winner` gets a mate or this `lead` when the engine plays on. No search can show
/// that there is no mate, and playing on finds the long ones more surely than searching deeper.
fn reaches_lead(
    engine: &mut Engine,
    mut record: GameRecord,
    limits: &Limits,
    winner: Color,
    lead: i32,
) -> bool {
    for _ in 0..PLAYOUT_PLIES {
        let ScoredLine { score, moves } = ScoredLine::of_position(engine, &record, limits);
        let winners_score = if record.position().side_to_move() == winner { score } else { -score };
        if winners_score.as_centipawns() >= lead {
            return true;
        }
        let Some(&mv) = moves.first() else { break };
        record.play(mv);
    }
    false
}
