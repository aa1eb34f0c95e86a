//! Decides, while the search runs, when it has to stop.

use std::time::{Duration, Instant};

use super::budget::TimeBudget;
use crate::board::Move;
use crate::game::request::TimeSource;
use crate::game::score::Score;
use crate::game::search::params::*;
use crate::game::search::task::{PvLine, SearchTask};

/// No shorter mate is expected once the depth is twice a mate's length in plies, plus this.
const MATE_CONFIRMATION: u32 = 16;
/// The soft limit's factor, by how many iterations the best move has held.
const STABILITY_FACTORS: [f64; 6] = [1.7, 1.3, 1.1, 1.0, 0.9, 0.8];

/// Watches the limits of a search for its main thread.
pub struct Timer<'a> {
    task: &'a SearchTask<'a>,
    overhead: Duration,
    /// `None` while pondering, and in a search without a time limit.
    budget: Option<TimeBudget>,
    is_pondering: bool,
    /// When the engine's own clock began to run.
    clock_start: Instant,
    /// The factor on the soft limit, which is worked out anew after each iteration.
    soft_limit_factor: f64,
    best_move: Option<Move>,
    stable_iterations: usize,
    average_score: Option<Score>,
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
            soft_limit_factor: 1.0,
            best_move: None,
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
        soft.is_some_and(|soft| {
            self.elapsed(self.task.control.started(), nodes) >= soft.mul_f64(self.soft_limit_factor)
        })
    }

    /// Whether to start no further iteration after the one that found `best`. That move took
    /// `node_share` of the nodes, and `is_forced` if there is no other.
    pub fn should_stop_deepening(
        &mut self,
        best: &PvLine,
        node_share: f64,
        is_forced: bool,
        nodes: u64,
    ) -> bool {
        self.notice_ponder_hit();
        self.soft_limit_factor =
            if is_forced { 0.01 } else { self.next_soft_limit_factor(best, node_share) };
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

    /// The soft limit grows for a move that is new, that has close rivals, or whose score is
    /// falling.
    fn next_soft_limit_factor(&mut self, best: &PvLine, node_share: f64) -> f64 {
        let has_held = self.best_move == Some(best.moves[0]);
        self.best_move = Some(best.moves[0]);
        self.stable_iterations = if has_held { self.stable_iterations + 1 } else { 0 };
        let average = self.average_score.unwrap_or(best.score);
        self.average_score = Some(Score((2 * average.0 + best.score.0) / 3));

        let stability = STABILITY_FACTORS[self.stable_iterations.min(STABILITY_FACTORS.len() - 1)];
        let discount = f64::from(time_effort_percent()) * node_share;
        let rivalry = (f64::from(time_rivalry_percent()) - discount) / 100.0;
        let fall = f64::from(average - best.score) / f64::from(time_decline_divisor());
        let decline = (1.0 + fall).clamp(0.85, 1.5);
        stability * rivalry * decline
    }
}
