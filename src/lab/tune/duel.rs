//! Short games between two sets of parameters.

use std::time::Duration;

use cpu_time::ProcessTime;

use super::trials::{ParameterValues, Trial};
use crate::board::{Color, GameRecord, Position};
use crate::game::{
    Engine, Limits, Purpose, ReportedScore, SearchRequest, TUNABLES, TimeLimit, TimeSource,
};
use crate::lab::error::LabError;

/// The TT is small, so that short searches fill it as much as long ones fill a real one.
const TT_MEGABYTES: usize = 2;
/// At every move, the clock shows the time for so many moves.
const MOVES_ON_CLOCK: u32 = 22;
/// A game ends early once both sides agree that one leads by more than this.
const DECIDED_CENTIPAWNS: i32 = 220;
/// It also ends early once the score has stayed closer to zero than this.
const LEVEL_CENTIPAWNS: i32 = 20;
const MAX_PLIES: usize = 110;

struct Side {
    engine: Engine,
    time_spent: Duration,
    moves_made: u32,
}

/// Two engines that play each other, each with its own values of the parameters.
pub struct Duel {
    sides: [Side; 2],
    limits: Limits,
}

impl Duel {
    pub fn new(per_move: Duration) -> Result<Self, LabError> {
        let side = || -> Result<Side, LabError> {
            let mut engine = Engine::new(TT_MEGABYTES)?;
            engine.set_option("Move Overhead", "0")?;
            Ok(Side { engine, time_spent: Duration::ZERO, moves_made: 0 })
        };
        let remaining = per_move * MOVES_ON_CLOCK;
        let clock = TimeLimit::Clock {
            remaining,
            increment: Duration::ZERO,
            moves_to_go: None,
            max_per_move: None,
        };
        let limits =
            Limits { time: Some(clock), time_source: TimeSource::Processor, ..Limits::default() };
        Ok(Self { sides: [side()?, side()?], limits })
    }

    /// Plays `opening` with each side as White. The `parameters` are in the order of `TUNABLES`.
    pub fn play_pair(&mut self, opening: &Position, parameters: Vec<ParameterValues>) -> Trial {
        for side in &mut self.sides {
            side.time_spent = Duration::ZERO;
            side.moves_made = 0;
        }
        let lead = (self.play(opening, 0, &parameters) - self.play(opening, 1, &parameters)) / 2.0;
        let [first, second] = self
            .sides
            .each_ref()
            .map(|side| (side.time_spent.as_secs_f64() / f64::from(side.moves_made)).log2());
        // In an opening that is already over, nobody moves.
        let doublings = if (first - second).is_finite() { first - second } else { 0.0 };
        Trial { lead, doublings, parameters }
    }

    /// Plays a game in which the side with the index `white` has White. Returns White's points, or
    /// the points that both sides expect for White if the game is ended early.
    fn play(&mut self, opening: &Position, white: usize, parameters: &[ParameterValues]) -> f64 {
        for side in &mut self.sides {
            side.engine.new_game();
        }
        let record = GameRecord::new(opening.clone());
        let mut request = SearchRequest::new(record, self.limits.clone(), Purpose::Analyse);
        let mut scores = Vec::new();
        while !is_settled(&scores) {
            if let Some(outcome) = request.record.outcome() {
                return outcome.winner().map_or(0.5, |it| f64::from(it == Color::White));
            }
            let mover = request.record.position().side_to_move();
            let index = if mover == Color::White { white } else { 1 - white };
            let side = &mut self.sides[index];
            for (tunable, parameter) in TUNABLES.iter().zip(parameters) {
                tunable.set(parameter.by_side[index]);
            }
            let start = ProcessTime::now();
            let decision = side.engine.decide_quietly(&request);
            side.time_spent += start.elapsed();
            side.moves_made += 1;
            scores.extend(decision.score.map(|it| it.for_white(mover)));
            request.record.play(decision.best().expect("the game is not over"));
        }
        scores.iter().rev().take(2).copied().map(expected_score).sum::<f64>() / 2.0
    }
}

/// Whether more moves would say little about the players.
fn is_settled(scores: &[ReportedScore]) -> bool {
    let last = |count| scores.iter().rev().take(count).map(|score| score.as_centipawns());
    let is_decided = scores.len() >= 2
        && [1, -1].iter().any(|sign| last(2).all(|score| sign * score > DECIDED_CENTIPAWNS));
    let is_level = scores.len() >= 6 && last(4).all(|score| score.abs() < LEVEL_CENTIPAWNS);
    is_decided || is_level || scores.len() >= MAX_PLIES
}

fn expected_score(score: ReportedScore) -> f64 {
    let [wins, draws, _] = score.outcome_permille().map(f64::from);
    (wins + draws / 2.0) / 1000.0
}
