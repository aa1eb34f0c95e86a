//! Time management: decides when the main thread stops.

use std::time::{Duration, Instant};

use super::params::*;
use super::task::{PvLine, Task};
use crate::board::Move;
use crate::game::clock::TimeBudget;
use crate::game::request::{TimeLimit, TimeSource};
use crate::game::score::Score;

/// Depth beyond a mate's length after which a shorter mate is no longer expected.
const MATE_CONFIRMATION: u32 = 16;
/// The soft limit's factor, by how many iterations the best move has held.
const STABILITY_FACTORS: [f64; 6] = [1.7, 1.3, 1.1, 1.0, 0.9, 0.8];

pub struct Timer<'a> {
    task: &'a Task<'a>,
    overhead: Duration,
    /// `None` while pondering, and in a search without a time limit.
    budget: Option<TimeBudget>,
    is_pondering: bool,
    /// When the engine's own clock began to run.
    clock_start: Instant,
    /// How much of the soft limit the search deserves, judged after each iteration.
    need: f64,
    best: Option<Move>,
    stable_iterations: usize,
    average_score: Option<Score>,
}

impl<'a> Timer<'a> {
    pub fn new(task: &'a Task<'a>, overhead: Duration) -> Self {
        let limits = task.limits;
        // Counted time has no lag to allow for.
        let overhead = if matches!(limits.time_source, TimeSource::Nodes(_)) {
            Duration::ZERO
        } else {
            overhead
        };
        Self {
            task,
            overhead,
            budget: limits.time.filter(|_| !limits.is_ponder).map(|time| time.budget(overhead)),
            is_pondering: limits.is_ponder,
            clock_start: task.control.started(),
            need: 1.0,
            best: None,
            stable_iterations: 0,
            average_score: None,
        }
    }

    /// The time that has passed since `start`, as the limits count it.
    fn elapsed(&self, start: Instant, nodes: u64) -> Duration {
        match self.task.limits.time_source {
            TimeSource::Nodes(rate) => Duration::from_secs_f64(nodes as f64 / rate.get() as f64),
            TimeSource::Processor => self.task.control.elapsed(TimeSource::Processor),
            TimeSource::Wall => start.elapsed(),
        }
    }

    /// How many more nodes may be searched for now; none once a hard limit is reached.
    pub fn nodes_left(&mut self, nodes: u64) -> u64 {
        if self.notice_ponder_hit() && self.is_past_soft_limit(nodes) {
            return 0;
        }
        let mut limit = self.task.limits.nodes.unwrap_or(u64::MAX);
        match (self.budget, self.task.limits.time_source) {
            (None, _) => {}
            (Some(budget), TimeSource::Nodes(rate)) => {
                limit = limit.min((budget.hard.as_secs_f64() * rate.get() as f64) as u64);
            }
            (Some(budget), _) if self.elapsed(self.clock_start, nodes) >= budget.hard => return 0,
            (Some(_), _) => {}
        }
        limit.saturating_sub(nodes)
    }

    fn notice_ponder_hit(&mut self) -> bool {
        let hit = self.is_pondering.then(|| self.task.control.ponder_hit()).flatten();
        let Some((at, time)) = hit else { return false };
        self.budget = time.map(|time: TimeLimit| time.budget(self.overhead));
        (self.is_pondering, self.clock_start) = (false, at);
        true
    }

    /// Pondering counts towards the soft limit, so a hit keeps its work and saves the time.
    fn is_past_soft_limit(&self, nodes: u64) -> bool {
        let soft = self.budget.and_then(|budget| budget.soft);
        soft.is_some_and(|soft| {
            self.elapsed(self.task.control.started(), nodes) >= soft.mul_f64(self.need)
        })
    }

    /// Whether to start no further iteration after the one that found `best`.
    pub fn is_satisfied(
        &mut self,
        best: &PvLine,
        effort_share: f64,
        is_forced: bool,
        nodes: u64,
    ) -> bool {
        self.notice_ponder_hit();
        self.need = if is_forced { 0.01 } else { self.judge_need(best, effort_share) };
        let mate = best.score.plies_to_mate();
        let is_wanted_mate = best.score.is_win()
            && mate
                .zip(self.task.limits.mate)
                .is_some_and(|(plies, moves)| plies.div_ceil(2) <= moves);
        let is_settled_mate =
            mate.is_some_and(|plies| best.depth as u32 >= 2 * plies + MATE_CONFIRMATION);
        is_wanted_mate
            || (is_settled_mate && self.budget.is_some())
            || self.is_past_soft_limit(nodes)
    }

    /// More time for a move that is new, that has close rivals, or whose score is falling.
    fn judge_need(&mut self, best: &PvLine, effort_share: f64) -> f64 {
        let has_held = self.best.replace(best.moves[0]) == Some(best.moves[0]);
        self.stable_iterations = if has_held { self.stable_iterations + 1 } else { 0 };
        let average = self.average_score.unwrap_or(best.score);
        self.average_score = Some(Score((2 * average.0 + best.score.0) / 3));

        let stability = STABILITY_FACTORS[self.stable_iterations.min(STABILITY_FACTORS.len() - 1)];
        let [base, relief] = [time_rivalry_percent(), time_effort_percent()].map(f64::from);
        let rivalry = (base - relief * effort_share) / 100.0;
        let fall = f64::from(average - best.score) / f64::from(time_decline_divisor());
        let decline = (1.0 + fall).clamp(0.85, 1.5);
        stability * rivalry * decline
    }
}
