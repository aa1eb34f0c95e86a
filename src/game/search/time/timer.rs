//! Decides, while the search runs, when it has to stop.

use std::time::{Duration, Instant};

use super::budget::TimeBudget;
use super::difficulty::{Difficulty, Rivalry};
use crate::game::request::TimeSource;
use crate::game::search::task::{PvLine, SearchTask};

/// No shorter mate is expected once the depth is twice a mate's length in plies, plus this.
const MATE_CONFIRMATION: u32 = 16;
/// The soft limit's factor for the only legal move, which is searched just for a score and a reply.
const FORCED_MOVE_FACTOR: f64 = 0.01;

/// Watches the limits of a search for one thread. Every thread heeds the hard limits, because on a
/// busy machine the main one may get no core until the others stop.
pub struct Timer<'a> {
    task: &'a SearchTask<'a>,
    overhead: Duration,
    /// `None` while pondering, and in a search without a time limit.
    budget: Option<TimeBudget>,
    is_pondering: bool,
    /// When the engine's own clock began to run.
    clock_start: Instant,
    /// The factor on the soft limit. Only the main thread works it out, after each iteration.
    soft_limit_factor: Option<f64>,
    difficulty: Difficulty,
}

impl<'a> Timer<'a> {
    pub fn new(task: &'a SearchTask<'a>, overhead: Duration) -> Self {
        let limits = task.limits;
        // Time that is counted in nodes has no lag to allow for.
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
            soft_limit_factor: None,
            difficulty: Difficulty::new(task.record.position(), task.tt),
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
        let is_new_hit = self.notice_ponder_hit();
        if is_new_hit && self.is_past_soft_limit(nodes) {
            return 0;
        }
        let mut limit = self.task.limits.nodes.unwrap_or(u64::MAX);
        if let Some(budget) = self.budget {
            if let TimeSource::Nodes(rate) = self.task.limits.time_source {
                limit = limit.min((budget.hard.as_secs_f64() * rate.get() as f64) as u64);
            } else if self.elapsed(self.clock_start, nodes) >= budget.hard {
                return 0;
            }
        }
        limit.saturating_sub(nodes)
    }

    /// Starts the clock if the expected move has been played. Returns whether it did so just now.
    fn notice_ponder_hit(&mut self) -> bool {
        if !self.is_pondering {
            return false;
        }
        let Some(hit) = self.task.control.ponder_hit() else { return false };
        self.budget = hit.time.map(|time| time.budget(self.overhead));
        self.is_pondering = false;
        self.clock_start = hit.at;
        true
    }

    /// Pondering counts towards the soft limit, so a hit keeps its work and saves the time.
    fn is_past_soft_limit(&self, nodes: u64) -> bool {
        let soft = self.budget.and_then(|budget| budget.soft);
        soft.zip(self.soft_limit_factor).is_some_and(|(soft, factor)| {
            self.elapsed(self.task.control.started(), nodes) >= soft.mul_f64(factor)
        })
    }

    /// Whether to start no further iteration after the one that found `best`.
    pub fn should_stop_deepening(&mut self, best: &PvLine, rivalry: Rivalry, nodes: u64) -> bool {
        self.notice_ponder_hit();
        let is_forced = self.task.moves.len() == 1;
        self.soft_limit_factor =
            Some(if is_forced { FORCED_MOVE_FACTOR } else { self.difficulty.judge(best, rivalry) });
        let mate = best.score.plies_to_mate();
        let is_wanted_mate = match (mate, self.task.limits.mate) {
            (Some(plies), Some(moves)) => best.score.is_win() && plies.div_ceil(2) <= moves,
            _ => false,
        };
        let is_settled_mate =
            mate.is_some_and(|plies| best.depth as u32 >= 2 * plies + MATE_CONFIRMATION);
        is_wanted_mate
            || (is_settled_mate && self.budget.is_some())
            || self.is_past_soft_limit(nodes)
    }
}
