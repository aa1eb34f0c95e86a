//! Short games between two sets of parameters.

use std::time::Duration;

use cpu_time::ProcessTime;

use super::trials::{Rivals, Trial};
use crate::board::{Color, GameRecord, Position};
use crate::game::TUNABLES;
use crate::game::{Engine, Limits, Purpose, ReportedScore, SearchRequest, TimeLimit, TimeSource};
use crate::lab::error::LabError;

/// Small, so that short searches crowd it as long ones do a real table.
const TABLE_MEGABYTES: usize = 2;
/// Every move is played with the time of so many on the clock.
const MOVES_ON_CLOCK: u32 = 22;
const DECIDED_CENTIPAWNS: i32 = 220;
const LEVEL_CENTIPAWNS: i32 = 20;
const MAX_PLIES: usize = 110;

struct Side {
    engine: Engine,
    time_spent: Duration,
    moves_made: u32,
}

pub struct Duel {
    sides: [Side; 2],
    limits: Limits,
}

impl Duel {
    pub fn new(per_move: Duration) -> Result<Self, LabError> {
        let side = || -> Result<Side, LabError> {
            let mut engine = Engine::new(TABLE_MEGABYTES)?;
            engine.set_option("Move Overhead", "0")?;
            Ok(Side { engine, time_spent: Duration::ZERO, moves_made: 0 })
        };
        let remaining = per_move * MOVES_ON_CLOCK;
        let clock = TimeLimit::Clock {
            remaining,
            increment: Duration::ZERO,
            moves_to_go: None,
            most: None,
        };
        let limits =
            Limits { time: Some(clock), time_source: TimeSource::Processor, ..Limits::default() };
        Ok(Self { sides: [side()?, side()?], limits })
    }

    /// Plays `opening` with each side as White. The `rivals` are in the order of `TUNABLES`.
    pub fn play_pair(&mut self, opening: &Position, rivals: Rivals) -> Trial {
        for side in &mut self.sides {
            (side.time_spent, side.moves_made) = (Duration::ZERO, 0);
        }
        let lead = (self.play(opening, 0, &rivals) - self.play(opening, 1, &rivals)) / 2.0;
        let [first, second] = self
            .sides
            .each_ref()
            .map(|side| (side.time_spent.as_secs_f64() / f64::from(side.moves_made)).log2());
        // In an opening that is already over, nobody moves.
        let doublings = Some(first - second).filter(|it| it.is_finite()).unwrap_or(0.0);
        Trial { lead, doublings, rivals }
    }

    /// White's score, or what both sides expect of it.
    fn play(&mut self, opening: &Position, white: usize, rivals: &Rivals) -> f64 {
        self.sides.iter_mut().for_each(|side| side.engine.new_game());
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
            for (tunable, (_, values)) in TUNABLES.iter().zip(rivals) {
                tunable.set(values[index]);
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
