//! All that is known of a bad move: its lines, and the threats around them.

use super::variation::{FULL_PLIES, Variation};
use crate::analysis::judging::comparison::MoveComparison;
use crate::analysis::judging::scored_line::{ScoredLine, fraction};
use crate::analysis::judging::threat::threat;
use crate::board::{Color, GameRecord, Move, Position};
use crate::game::{Engine, Limits, ReportedScore};

/// Each of the further searches gets the limits divided by this.
const DIVISOR: u32 = 32;

/// What further searches have found. A reason can do without, but then has less to say.
#[derive(Default)]
pub struct Evidence {
    /// What the opponent was threatening before the move.
    pub old_threat: Option<Variation>,
    /// What the opponent threatens after the best reply to the move.
    pub reply_threat: Option<Variation>,
    /// What the better move would have threatened.
    pub better_threat: Option<Variation>,
    /// The played line as it would go on, if it passes up a natural recapture after the reply.
    pub with_recapture: Option<Vec<Move>>,
}

impl Evidence {
    /// Also lengthens the two lines of the `comparison`, so that they show how exchanges end.
    pub fn gather(
        engine: &mut Engine,
        record: &GameRecord,
        limits: &Limits,
        comparison: &mut MoveComparison,
    ) -> Self {
        let limits = &fraction(limits, DIVISOR);
        let MoveComparison { played, best, .. } = comparison;
        played.extend(engine, record, limits, FULL_PLIES);
        best.extend(engine, record, limits, FULL_PLIES);
        let before = record.position();
        let reply_threat = played.moves.get(1).and_then(|&reply| {
            threat_of_move(engine, &before.after(played.moves[0]), limits, reply, -played.score)
        });
        Self {
            old_threat: winning_threat(engine, before, limits, -best.score),
            reply_threat,
            better_threat: threat_of_move(engine, before, limits, best.moves[0], best.score),
            with_recapture: with_recapture(engine, record, limits, &played.moves),
        }
    }
}

/// What the side that has just moved threatens in `position`, if that wins material or mates.
/// `usual` is that side's score against the best defence.
pub fn winning_threat(
    engine: &mut Engine,
    position: &Position,
    limits: &Limits,
    usual: ReportedScore,
) -> Option<Variation> {
    let line = threat(engine, position, limits, usual)?;
    Variation::new(&position.after_null_move(), &line.moves).winning_part()
}

/// What a quiet move threatens that could not be done at once instead.
pub fn threat_of_move(
    engine: &mut Engine,
    position: &Position,
    limits: &Limits,
    mv: Move,
    usual: ReportedScore,
) -> Option<Variation> {
    if position.is_noisy(mv) {
        return None;
    }
    let next = position.after(mv);
    let threat = winning_threat(engine, &next, limits, usual)?;
    let first = threat.moves[0];
    let is_new = !position.is_legal(first)
        || !position.see_at_least(first, 0)
        || next.attackers(position.side_to_move(), first.to(), next.occupied()).has(mv.to());
    is_new.then_some(threat)
}

/// The engine avoids a trap without showing it, but a person asks "why not take it?".
fn with_recapture(
    engine: &mut Engine,
    record: &GameRecord,
    limits: &Limits,
    line: &[Move],
) -> Option<Vec<Move>> {
    let &[played, reply, answer, ..] = line else { return None };
    let mut record = record.clone();
    record.play(played);
    record.play(reply);
    let position = record.position();
    let recaptures = position.legal_moves().into_iter().filter(|&mv| {
        answer.to() != reply.to() && mv.to() == reply.to() && position.see_at_least(mv, 1)
    });
    let cheapest = recaptures.min_by_key(|&mv| position.moved_piece(mv).kind().index())?;
    let mut rest = ScoredLine::of_move(engine, &record, limits, cheapest);
    rest.extend(engine, &record, limits, FULL_PLIES - 2);
    Some([vec![played, reply], rest.moves].concat())
}

/// A bad move with its two lines.
pub struct Mistake<'a> {
    /// The game before the move.
    pub record: &'a GameRecord,
    pub mv: Move,
    /// The best play after the move, which the opponent begins.
    pub reply: Variation,
    /// The line of the best move.
    pub better: Variation,
    /// Both scores are for the side that moved.
    pub played_score: ReportedScore,
    pub best_score: ReportedScore,
    pub evidence: &'a Evidence,
}

impl Mistake<'_> {
    pub fn before(&self) -> &Position {
        self.record.position()
    }

    pub fn after(&self) -> &Position {
        self.reply.start()
    }

    pub fn mover(&self) -> Color {
        self.before().side_to_move()
    }
}

/// The opponent's part of a `line` that begins after the `record`. What its first move takes is set
/// against what the reply wins, unless that move only ends an exchange.
pub fn reply_in(record: &GameRecord, line: &[Move]) -> Variation {
    let mv = line[0];
    let reply = Variation::new(&record.position().after(mv), &line[1..]);
    let exchange_goes_on = reply.moves.iter().step_by(2).take(2).any(|next| next.to() == mv.to());
    if record.is_recapture(mv) && !exchange_goes_on {
        reply
    } else {
        reply.counted_from(record.position())
    }
}
