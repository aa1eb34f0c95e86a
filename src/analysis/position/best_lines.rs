//! The best lines of one position, and the threat in it.

use std::fmt;
use std::time::Instant;

use serde_json::{Value, json};

use crate::analysis::judging::judgement::{Judgement, winning_chances};
use crate::analysis::judging::scale::on_lichess_scale;
use crate::analysis::judging::scored_line::{ScoredLine, share};
use crate::analysis::reason;
use crate::analysis::report::{san_json, score_json};
use crate::board::{GameRecord, Move, Position};
use crate::formats::pgn::Movetext;
use crate::game::{
    Engine, Limits, Purpose, ReportedScore, SearchControl, SearchLine, SearchRequest,
};

/// The threat gets one of so many parts of the effort.
const THREAT_PARTS: u32 = 4;
/// The most of a line that is printed, unless it mates.
const PRINTED_PLIES: usize = 10;

/// What the other side would do with a free move.
struct Threat {
    moves: Vec<Move>,
    eval: ReportedScore,
    words: String,
}

pub struct PositionAnalysis {
    position: Position,
    /// With assessments for White.
    lines: Vec<SearchLine>,
    threat: Option<Threat>,
}

impl PositionAnalysis {
    /// With as many lines as the engine is set to search.
    pub fn lines(engine: &mut Engine, position: Position, limits: &Limits) -> Self {
        let request =
            SearchRequest::new(GameRecord::new(position.clone()), limits.clone(), Purpose::Analyse);
        let mut lines = Vec::new();
        engine.decide(&request, &SearchControl::new(Instant::now()), |report| lines = report.lines);
        for line in &mut lines {
            line.score = on_lichess_scale(line.score).for_white(position.side_to_move());
        }
        Self { position, lines, threat: None }
    }

    /// A threat wins material or mates, and would be worse than what happens with the best defence.
    pub fn find_threat(&mut self, engine: &mut Engine, limits: &Limits) {
        let Some(best) = self.lines.first().filter(|_| !self.position.in_check()) else { return };
        let passed = self.position.after_null_move();
        let (other, limits) = (passed.side_to_move(), share(limits, THREAT_PARTS));
        let ScoredLine { score, line } =
            ScoredLine::of_position(engine, &GameRecord::new(passed.clone()), &limits);
        let gain = winning_chances(score) - winning_chances(best.score.for_white(other));
        let is_real = Judgement::of(gain).is_some() || matches!(score, ReportedScore::Mates(_));
        self.threat = reason::winning_part(&passed, &line)
            .filter(|_| is_real)
            .map(|(moves, words)| Threat { moves, eval: score.for_white(other), words });
    }

    pub fn to_json(&self) -> Value {
        let line = |line: &SearchLine| {
            let moves = san_json(&self.position, &line.moves);
            json!({ "eval": score_json(line.score), "depth": line.depth, "moves": moves })
        };
        let threat = |threat: &Threat| {
            let moves = san_json(&self.position.after_null_move(), &threat.moves);
            json!({ "eval": score_json(threat.eval), "moves": moves, "text": threat.words })
        };
        json!({
            "fen": self.position.fen(),
            "outcome": self.position.outcome().map(|outcome| outcome.to_string()),
            "lines": Vec::from_iter(self.lines.iter().map(line)),
            "threat": self.threat.as_ref().map(threat),
        })
    }
}

impl fmt::Display for PositionAnalysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (position, mover) = (&self.position, self.position.side_to_move());
        match (position.outcome(), self.lines.first()) {
            (Some(outcome), _) if !outcome.needs_claim() => {
                return writeln!(f, "The game is over: {outcome}.");
            }
            (_, None) => return writeln!(f, "The limit is too low to find a line."),
            (_, Some(best)) => {
                writeln!(f, "{mover} to move. Scores are for White, at depth {}.", best.depth)?;
            }
        }
        for SearchLine { moves, score, .. } in &self.lines {
            let plies = if score.is_mate() { moves.len() } else { PRINTED_PLIES };
            let shown = Movetext::of(moves.iter().copied().take(plies));
            writeln!(f, "{:>7}  {}", score.in_words(), shown.to_text(position))?;
        }
        if self.lines.iter().any(|line| line.score.dtz().is_some()) {
            writeln!(f, "DTZ is the number of half-moves to a capture, pawn move or mate.")?;
        }
        if let Some(outcome) = position.outcome() {
            writeln!(f, "A draw can be claimed by the {outcome}.")?;
        }
        match &self.threat {
            Some(threat) => writeln!(f, "{} threatens {}.", !mover, threat.words),
            None if position.in_check() => writeln!(f, "{mover} is in check."),
            None => writeln!(f, "{} has no direct threat.", !mover),
        }
    }
}
