//! Solving one test position.

use std::fmt;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::board::{GameRecord, Move};
use crate::formats::epd::Problem;
use crate::formats::text::one_line;
use crate::game::{
    Engine, Limits, Purpose, ReportedScore, SearchControl, SearchLine, SearchRequest,
};

pub struct SolveResult {
    problem: Problem,
    line_number: u64,
    found: Option<SearchLine>,
    /// The time and nodes from which the answer was right and stayed so.
    solved_after: Option<(Duration, u64)>,
}

impl SolveResult {
    pub fn new(engine: &mut Engine, problem: Problem, line_number: u64, limits: &Limits) -> Self {
        engine.new_game();
        let only_mate =
            problem.mate.filter(|_| problem.best.is_empty() && problem.avoid.is_empty());
        let only_mate = only_mate.and_then(|moves| u32::try_from(moves).ok());
        let limits = Limits { mate: only_mate, ..*limits };
        let request =
            SearchRequest::new(GameRecord::new(problem.position.clone()), limits, Purpose::Analyse);
        let (mut found, mut solved_after) = (None, None);
        engine.decide(&request, &SearchControl::new(Instant::now()), |mut report| {
            let best = report.lines.swap_remove(0);
            solved_after = solves(&best, &problem)
                .then(|| solved_after.unwrap_or((report.elapsed, report.nodes)));
            found = Some(best);
        });
        Self { problem, line_number, found, solved_after }
    }

    pub fn is_solved(&self) -> bool {
        self.solved_after.is_some()
    }

    fn id(&self) -> String {
        self.problem.id.clone().unwrap_or_else(|| format!("line {}", self.line_number))
    }

    fn names(&self, moves: &[Move]) -> Vec<String> {
        moves.iter().map(|&mv| self.problem.position.san(mv)).collect()
    }

    fn found_move(&self) -> Option<String> {
        self.found.as_ref().map(|line| self.problem.position.san(line.moves[0]))
    }

    pub fn to_json(&self) -> Value {
        json!({
            "id": self.id(),
            "fen": self.problem.position.fen(),
            "bm": self.names(&self.problem.best),
            "am": self.names(&self.problem.avoid),
            "dm": self.problem.mate,
            "solved": self.is_solved(),
            "seconds": self.solved_after.map(|(time, _)| time.as_millis() as f64 / 1000.0),
            "nodes": self.solved_after.map(|(_, nodes)| nodes),
            "move": self.found_move(),
            "score": self.found.as_ref().map(|line| crate::analysis::report::score_json(line.score)),
        })
    }
}

fn solves(line: &SearchLine, problem: &Problem) -> bool {
    let mv = line.moves[0];
    (problem.best.is_empty() || problem.best.contains(&mv))
        && !problem.avoid.contains(&mv)
        && problem.mate.is_none_or(|most| match line.score {
            ReportedScore::Mates(moves) => most > 0 && moves <= most.unsigned_abs(),
            ReportedScore::Mated(moves) => most < 0 && moves <= most.unsigned_abs(),
            _ => false,
        })
}

impl fmt::Display for SolveResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = self.solved_after.map_or("failed".to_owned(), |(time, _)| {
            format!("solved in {:.3} s", time.as_secs_f64())
        });
        let score = self.found.as_ref().map_or(String::new(), |line| line.score.in_brief());
        let mv = self.found_move().unwrap_or("none".to_owned());
        write!(f, "{:<20} {verdict:<19} {mv:<7} {score:>7} ", one_line(&self.id()))?;
        for (opcode, moves) in [("bm", &self.problem.best), ("am", &self.problem.avoid)] {
            if !moves.is_empty() {
                write!(f, " {opcode} {}", self.names(moves).join(" "))?;
            }
        }
        self.problem.mate.map_or(Ok(()), |moves| write!(f, " dm {moves}"))
    }
}
