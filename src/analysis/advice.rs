//! What a coach says during a game: the standing, the threat, a hint, and a warning of a blunder.

use super::judging::comparison;
use super::judging::judgement::Judgement;
use super::judging::main_line::MainLine;
use super::judging::scored_line::ScoredLine;
use super::reason::{self, Evidence, FULL_PLIES, Standing, Variation};
use crate::board::{GameRecord, Move};
use crate::formats::pgn::{Game, Movetext};
use crate::game::{Engine, Limits, ReportedScore};

/// The best move, and words that lead to it without giving it away.
#[derive(Clone)]
pub struct Hint {
    pub idea: String,
    pub mv: Move,
}

/// Why the last move of the `record` is a blunder, if `annotate` would call it one.
pub fn blunder(engine: &mut Engine, record: &GameRecord, limits: &Limits) -> Option<String> {
    let main = Movetext::of(record.history().iter().map(|&(_, mv)| mv));
    let line = MainLine::new(&Game { start: record.start().clone(), main, ..Game::default() });
    let ply = record.plies().checked_sub(1)?;
    let mut comparison = comparison::compare(engine, &line, ply, limits).pop()?;
    if comparison.judgement() != Some(Judgement::Blunder) {
        return None;
    }
    let before = line.record_before(ply);
    let evidence = Evidence::gather(engine, &before, limits, &mut comparison);
    Some(reason::objection(&before, &comparison, &evidence))
}

/// Such as `White is slightly better (+0.62).`
pub fn standing(engine: &mut Engine, record: &GameRecord, limits: &Limits) -> String {
    let mover = record.position().side_to_move();
    let score = ScoredLine::of_position(engine, record, limits).score;
    let (leader, lead) = if score.as_centipawns() < 0 { (!mover, -score) } else { (mover, score) };
    let figure = score.for_white(mover).in_words();
    match (lead, Standing::of(lead)) {
        (ReportedScore::Mates(moves), _) => format!("{leader} can mate in {moves}."),
        (_, Standing::Level) => format!("The game is level ({figure})."),
        (_, standing) => format!("{leader} is {} ({figure}).", standing.in_words()),
    }
}

/// What the side that has just moved threatens.
pub fn threat(engine: &mut Engine, record: &GameRecord, limits: &Limits) -> String {
    let position = record.position();
    let usual = -ScoredLine::of_position(engine, record, limits).score;
    reason::threat_in_words(
        position,
        reason::winning_threat(engine, position, limits, usual).as_ref(),
    )
}

/// `None` if the side to move has no legal move.
pub fn hint(engine: &mut Engine, record: &GameRecord, limits: &Limits) -> Option<Hint> {
    let position = record.position();
    let mut best = ScoredLine::of_position(engine, record, limits);
    let mv = *best.moves.first()?;
    best.extend(engine, record, limits, FULL_PLIES / 2);
    let threat = reason::winning_threat(engine, position, limits, -best.score);
    let idea = reason::hint(record, &Variation::new(position, &best.moves), threat.as_ref());
    Some(Hint { idea, mv })
}
