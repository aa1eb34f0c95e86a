//! Solving one position of a test suite.

use std::fmt;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::analysis::report::json;
use crate::board::{GameRecord, Move};
use crate::formats::epd::Problem;
use crate::formats::text::one_line;
use crate::game::{
    Engine, Limits, Purpose, ReportedScore, SearchControl, SearchLine, SearchRequest,
};

/// What the engine found in one test position.
pub struct SolveResult {
    problem: Problem,
    line_number: u64,
    found: Option<SearchLine>,
    /// The point from which the answer was right and stayed so.
    solved_after: Option<Effort>,
}

#[derive(Clone, Copy)]
struct Effort {
    time: Duration,
    nodes: u64,
}

#[derive(Serialize)]
struct ResultJson {
    id: String,
    fen: String,
    bm: Vec<String>,
    am: Vec<String>,
    dm: Option<i32>,
    solved: bool,
    seconds: Option<f64>,
    nodes: Option<u64>,
    r#move: Option<String>,
    score: Option<json::Score>,
}

impl SolveResult {
    pub fn new(engine: &mut Engine, problem: Problem, line_number: u64, limits: &Limits) -> Self {
        engine.new_game();
        // If a mate is all that is asked for, the search may stop once it has one.
        let names_no_move = problem.best.is_empty() && problem.avoid.is_empty();
        let mate = problem.mate.filter(|_| names_no_move).and_then(|moves| moves.try_into().ok());
        let record = GameRecord::new(problem.position.clone());
        let request = SearchRequest::new(record, Limits { mate, ..*limits }, Purpose::Analyse);
        let mut found = None;
        let mut solved_after = None;
        engine.decide(&request, &SearchControl::new(Instant::now()), |mut report| {
            let best = report.lines.swap_remove(0);
            let effort = Effort { time: report.elapsed, nodes: report.nodes };
            solved_after = solves(&best, &problem).then(|| solved_after.unwrap_or(effort));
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

    pub fn to_json(&self) -> String {
        json::to_text(&ResultJson {
            id: self.id(),
            fen: self.problem.position.fen(),
            bm: self.names(&self.problem.best),
            am: self.names(&self.problem.avoid),
            dm: self.problem.mate,
            solved: self.is_solved(),
            seconds: self.solved_after.map(|effort| effort.time.as_millis() as f64 / 1000.0),
            nodes: self.solved_after.map(|effort| effort.nodes),
            r#move: self.found_move(),
            score: self.found.as_ref().map(|line| line.score.into()),
        })
    }
}

fn solves(line: &SearchLine, problem: &Problem) -> bool {
    let mv = line.moves[0];
    let is_quick_enough = |most: i32| match line.score {
        ReportedScore::Mates(moves) => most > 0 && moves <= most.unsigned_abs(),
        ReportedScore::Mated(moves) => most < 0 && moves <= most.unsigned_abs(),
        _ => false,
    };
    (problem.best.is_empty() || problem.best.contains(&mv))
        && !problem.avoid.contains(&mv)
        && problem.mate.is_none_or(is_quick_enough)
}

impl fmt::Display for SolveResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = match self.solved_after {
            Some(effort) => format!("solved in {:.3} s", effort.time.as_secs_f64()),
            None => "failed".to_owned(),
        };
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
