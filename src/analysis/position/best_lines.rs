//! The best lines of one position, and the threat in it.

use std::fmt;
use std::time::Instant;

use serde::Serialize;

use crate::analysis::judging::scale::on_lichess_scale;
use crate::analysis::judging::scored_line::fraction;
use crate::analysis::judging::threat::threat;
use crate::analysis::reason::{Variation, describe_gain, threat_in_words};
use crate::analysis::report::json;
use crate::board::{GameRecord, Position};
use crate::formats::pgn::Movetext;
use crate::game::{
    Engine, Limits, Purpose, ReportedScore, SearchControl, SearchLine, SearchRequest,
};

/// The search for the threat gets the limits divided by this.
const THREAT_DIVISOR: u32 = 4;
/// The most of a line that is printed, unless it mates.
const PRINTED_PLIES: usize = 10;

/// What the other side would do with a free move.
struct Threat {
    gain: Variation,
    /// The score for White if that happened.
    score: ReportedScore,
}

pub struct PositionAnalysis {
    position: Position,
    /// Their scores are for White.
    lines: Vec<SearchLine>,
    threat: Option<Threat>,
}

#[derive(Serialize)]
struct AnalysisJson {
    fen: String,
    outcome: Option<String>,
    lines: Vec<LineJson>,
    threat: Option<ThreatJson>,
}

#[derive(Serialize)]
struct LineJson {
    eval: json::Score,
    depth: u32,
    moves: Vec<String>,
}

#[derive(Serialize)]
struct ThreatJson {
    eval: json::Score,
    moves: Vec<String>,
    text: String,
}

impl PositionAnalysis {
    /// Finds as many lines as the engine is set to search.
    pub fn lines(engine: &mut Engine, record: GameRecord, limits: &Limits) -> Self {
        let position = record.position().clone();
        let request = SearchRequest::new(record, limits.clone(), Purpose::Analyse);
        let mut lines = Vec::new();
        engine.decide(&request, &SearchControl::new(Instant::now()), |report| lines = report.lines);
        for line in &mut lines {
            line.score = on_lichess_scale(line.score).for_white(position.side_to_move());
        }
        Self { position, lines, threat: None }
    }

    /// Only a threat to win material or to mate counts.
    pub fn find_threat(&mut self, engine: &mut Engine, limits: &Limits) {
        let Some(best) = self.lines.first() else { return };
        let opponent = !self.position.side_to_move();
        let limits = fraction(limits, THREAT_DIVISOR);
        self.threat = threat(engine, &self.position, &limits, best.score.for_white(opponent))
            .and_then(|line| {
                let gain =
                    Variation::new(&self.position.after_null_move(), &line.moves).winning_part()?;
                Some(Threat { gain, score: line.score.for_white(opponent) })
            });
    }

    pub fn to_json(&self) -> String {
        let line = |line: &SearchLine| LineJson {
            eval: line.score.into(),
            depth: line.depth,
            moves: json::san(&self.position, &line.moves),
        };
        json::to_text(&AnalysisJson {
            fen: self.position.fen(),
            outcome: self.position.outcome().map(|outcome| outcome.to_string()),
            lines: self.lines.iter().map(line).collect(),
            threat: self.threat.as_ref().map(|threat| ThreatJson {
                eval: threat.score.into(),
                moves: json::san(&self.position.after_null_move(), &threat.gain.moves),
                text: describe_gain(&threat.gain),
            }),
        })
    }
}

impl fmt::Display for PositionAnalysis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let position = &self.position;
        let mover = position.side_to_move();
        if let Some(outcome) = position.outcome().filter(|outcome| !outcome.needs_claim()) {
            return writeln!(f, "The game is over: {outcome}.");
        }
        let Some(best) = self.lines.first() else {
            return writeln!(f, "The limit is too low to find a line.");
        };
        writeln!(f, "{mover} to move. Scores are for White, at depth {}.", best.depth)?;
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
        let gain = self.threat.as_ref().map(|threat| &threat.gain);
        writeln!(f, "{}", threat_in_words(position, gain))
    }
}
