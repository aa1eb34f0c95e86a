//! What the engine makes of each move of a game, beside the best one.

use super::judgement::Judgement;
use super::main_line::MainLine;
use super::scored_line::{ScoredLine, share};
use crate::board::{Color, GameRecord, Move};
use crate::game::{Engine, Limits, ReportedScore};

/// Most moves are plainly sound, so the first look gets only one of so many parts of the effort.
const FIRST_LOOK_PARTS: u32 = 2;
/// From this loss at the first look, a mark is in question.
const DOUBTFUL_LOSS: f64 = 4.0;
/// The parts of the effort for asking why a piece is not taken back.
const RECAPTURE_PARTS: u32 = 8;
/// How far a game is played on in search of a mate that the first looks did not find.
const PLAYOUT_PLIES: usize = 8;
/// A lead of so many centipawns ends in mate, even if no search sees how.
const CRUSHING: i32 = 1200;
/// To walk into a mate in so few moves is a fault even then, unless the game is hopeless.
const SHORT_MATE: u32 = 3;
const HOPELESS: i32 = 2000;

/// A move beside the best one. Both opinions are the mover's.
pub struct MoveComparison {
    /// Its line is empty for a null move.
    pub played: ScoredLine,
    pub best: ScoredLine,
    /// The played line as it would go on, if it passes up a natural recapture after the reply.
    pub with_recapture: Option<Vec<Move>>,
    /// Only one of the two moves shows a mate, but the other leads to it as well.
    is_mate_either_way: bool,
}

impl MoveComparison {
    pub fn new(played: ScoredLine, best: ScoredLine) -> Self {
        Self { played, best, with_recapture: None, is_mate_either_way: false }
    }

    /// Of two moves, which get the same effort.
    pub fn of_moves(
        engine: &mut Engine,
        record: &GameRecord,
        limits: &Limits,
        moves: [Move; 2],
    ) -> Self {
        let [played, best] = moves.map(|mv| ScoredLine::of_move(engine, record, limits, mv));
        let mut comparison = Self::new(played, best);
        comparison.play_out_mate(engine, record, limits);
        comparison.try_recapture(engine, record, limits);
        comparison
    }

    /// Whether the engine prefers another move. If not, a drop is its own late insight.
    pub fn has_better(&self) -> bool {
        self.played.line.first().is_some_and(|played| self.best.line.first() != Some(played))
    }

    fn can_be_blamed(&self) -> bool {
        self.has_better() && !self.is_mate_either_way
    }

    /// Winning chances given away, in percentage points.
    pub fn loss(&self) -> f64 {
        if self.can_be_blamed() { self.played.shortfall(&self.best) } else { 0.0 }
    }

    pub fn missed_mate(&self) -> Option<u32> {
        match (self.best.score, self.played.score) {
            // A slower mate counts as missing one only if it could have been given on the spot.
            (best @ ReportedScore::Mates(1), played) if played != best && self.has_better() => {
                Some(1)
            }
            (_, ReportedScore::Mates(_)) => None,
            (ReportedScore::Mates(moves), _) if self.can_be_blamed() => Some(moves),
            _ => None,
        }
    }

    pub fn allowed_mate(&self) -> Option<u32> {
        match (self.best.score, self.played.score) {
            (ReportedScore::Mated(_), _) => None,
            (_, ReportedScore::Mated(moves)) if self.can_be_blamed() => Some(moves),
            _ => None,
        }
    }

    pub fn fault(&self) -> Option<Judgement> {
        match (self.best.score, self.played.score) {
            _ if !self.can_be_blamed() => None,
            (ReportedScore::Mates(_), ReportedScore::Mates(_)) | (ReportedScore::Mated(_), _) => {
                None
            }
            (ReportedScore::Mates(_), played) => Some(Judgement::of_mate(played)),
            (best, ReportedScore::Mated(_)) => Some(Judgement::of_mate(-best)),
            _ => Judgement::of(self.loss()),
        }
    }

    pub fn is_criticism(&self) -> bool {
        self.fault().is_some() || self.missed_mate().is_some()
    }

    /// The first search gave the played move a position's whole effort, and the best one only a
    /// share. Before blame is laid, each gets the same. A mate is proved, and needs no more.
    fn look_again(&mut self, engine: &mut Engine, record: &GameRecord, limits: &Limits) {
        if self.is_crushing_either_way() {
            self.is_mate_either_way = true;
            return;
        }
        for scored_line in [&mut self.played, &mut self.best] {
            if let ReportedScore::Centipawns(_) = scored_line.score {
                *scored_line = ScoredLine::of_move(engine, record, limits, scored_line.line[0]);
            }
        }
        self.play_out_mate(engine, record, limits);
        self.try_recapture(engine, record, limits);
    }

    /// The engine avoids a trap without showing it, but a person asks "why not take it?".
    fn try_recapture(&mut self, engine: &mut Engine, record: &GameRecord, limits: &Limits) {
        let &[played, reply, answer, ..] = &self.played.line[..] else { return };
        let mut record = record.clone();
        [played, reply].into_iter().for_each(|mv| record.play(mv));
        let position = record.position();
        let takers = position.legal_moves().into_iter();
        let taker = takers
            .filter(|&mv| mv.to() == reply.to() && position.see_at_least(mv, 1))
            .min_by_key(|&mv| position.moved_piece(mv).kind().index());
        if let Some(mv) = taker.filter(|_| answer.to() != reply.to() && self.is_criticism()) {
            let rest =
                ScoredLine::of_move(engine, &record, &share(limits, RECAPTURE_PARTS), mv).line;
            self.with_recapture = Some([vec![played, reply], rest].concat());
        }
    }

    fn is_crushing_either_way(&self) -> bool {
        let lead = self.decisive_lead();
        self.played.score.as_centipawns() >= lead || self.best.score.as_centipawns() <= -lead
    }

    fn decisive_lead(&self) -> i32 {
        if let ReportedScore::Mated(..=SHORT_MATE) = self.played.score {
            HOPELESS
        } else {
            CRUSHING
        }
    }

    fn play_out_mate(&mut self, engine: &mut Engine, record: &GameRecord, limits: &Limits) {
        let mover = record.position().side_to_move();
        let leads_without_mate = |it: ReportedScore| it.as_centipawns() > 0 && !it.is_mate();
        let (mateless, winner) = match (self.best.score, self.played.score) {
            (ReportedScore::Mates(_), played) if leads_without_mate(played) => {
                (&self.played, mover)
            }
            (best, ReportedScore::Mated(_)) if leads_without_mate(-best) => (&self.best, !mover),
            _ => return,
        };
        let mut record = record.clone();
        record.play(mateless.line[0]);
        self.is_mate_either_way = self.is_crushing_either_way()
            || ends_in_mate(engine, record, limits, winner, self.decisive_lead());
    }
}

/// One for each turn of the main line. The positions are searched from the last to the first, so
/// that the table already knows how the game went on.
pub fn compare(engine: &mut Engine, line: &MainLine, limits: &Limits) -> Vec<MoveComparison> {
    let first_look = share(limits, FIRST_LOOK_PARTS);
    let mut comparisons = Vec::new();
    // The opinion of the position after the move, which the last round of the loop has formed.
    let mut after: Option<ScoredLine> = None;
    for ply in (0..line.plies()).rev() {
        let record = line.record_before(ply);
        let mv = line.move_at(ply);
        let played = match (after.take(), mv) {
            (Some(reply), _) => reply.led_to_by(mv),
            (None, Some(mv)) => ScoredLine::of_move(engine, &record, &first_look, mv),
            (None, None) => {
                let passed = GameRecord::new(record.position().after_null_move());
                ScoredLine::of_position(engine, &passed, &first_look).led_to_by(None)
            }
        };
        let mut best = ScoredLine::of_position(engine, &record, &first_look);
        if best.line.is_empty() {
            // The game was drawn already, so any move is as good as another.
            best.line.extend(mv);
        }
        let mut comparison = MoveComparison::new(played, best);
        if comparison.is_criticism() || comparison.loss() >= DOUBTFUL_LOSS {
            comparison.look_again(engine, &record, limits);
        }
        // The move before led to the better of the two.
        let MoveComparison { played, best, .. } = &comparison;
        let is_played_better =
            comparison.has_better() && played.score.as_centipawns() > best.score.as_centipawns();
        after = line.follows_on(ply).then(|| if is_played_better { played } else { best }.clone());
        // The table may hold draws that rest on a history which the earlier moves do not have.
        if ply > 0 && (!line.follows_on(ply) || record.occurrences() > 1) {
            engine.new_game();
        }
        comparisons.push(comparison);
    }
    comparisons.reverse();
    comparisons
}

/// No search can show that there is no mate. Playing on finds the long ones more surely than
/// searching deeper does.
fn ends_in_mate(
    engine: &mut Engine,
    mut record: GameRecord,
    limits: &Limits,
    winner: Color,
    decisive: i32,
) -> bool {
    for _ in 0..PLAYOUT_PLIES {
        let ScoredLine { score, line } = ScoredLine::of_position(engine, &record, limits);
        let is_winners_turn = record.position().side_to_move() == winner;
        let lead = if is_winners_turn { score } else { -score };
        if lead.as_centipawns() >= decisive {
            return true;
        }
        let Some(&mv) = line.first() else { break };
        record.play(mv);
    }
    false
}
