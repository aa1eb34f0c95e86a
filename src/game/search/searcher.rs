//! One thread's state during a search, and its steps up and down the tree.

use std::mem;
use std::time::Duration;

use super::node::{Aborted, SearchResult};
use super::ordering::{MoveScorer, Threats};
use super::root::RootState;
use super::smp::{Diversity, SharedState, Worker};
use super::stack::Stack;
use super::tables::{CorrectionHistory, Histories, TranspositionTable};
use super::task::SearchTask;
use super::time::Timer;
use crate::board::{Move, Position};
use crate::game::eval::Evaluator;
use crate::game::score::Ply;

/// Nodes between two looks at the clock and at the other threads.
const POLL_INTERVAL: u64 = 128;
/// Nodes that the main thread's first iteration may use whatever the limits, so that its move is a
/// sensible one.
const FIRST_ITERATION_NODES: u64 = 4096;
/// A thread may keep one in so many of its nodes out of the shared count. So the longer the search,
/// the less often the threads contend for the counter.
const NODES_PER_UNPUBLISHED: u64 = 256;

/// One thread's search. Its methods are spread over this folder, a file for each technique.
pub struct Searcher<'a> {
    pub task: &'a SearchTask<'a>,
    pub tt: &'a TranspositionTable,
    pub histories: &'a Histories,
    pub corrections: &'a CorrectionHistory,
    pub evaluator: &'a mut Evaluator,
    pub timer: Timer<'a>,
    pub shared: &'a SharedState,
    /// The main thread is number 0, and the helpers run until it is done.
    thread: usize,
    pub diversity: Diversity,
    pub root: RootState,
    pub stack: Stack,
    /// No null move is tried before this ply while one is being verified.
    pub null_move_floor: Ply,
    /// The deepest ply that a PV node has reached in this iteration.
    pub selective_depth: Ply,
    pub nodes: u64,
    published_nodes: u64,
    /// The nodes of the other threads, as they stood when this one last published its own.
    others_nodes: u64,
    pub unpublished_tablebase_hits: u64,
    next_poll: u64,
}

impl<'a> Searcher<'a> {
    pub fn new(
        task: &'a SearchTask,
        worker: Worker<'a>,
        shared: &'a SharedState,
        overhead: Duration,
    ) -> Self {
        Self {
            task,
            tt: task.tt,
            histories: worker.histories,
            corrections: worker.corrections,
            evaluator: worker.evaluator,
            timer: Timer::new(task, overhead),
            shared,
            thread: worker.thread,
            diversity: Diversity::of_thread(worker.thread),
            root: RootState::new(task),
            stack: Stack::new(task.record, task.avoids_repetition),
            null_move_floor: 0,
            selective_depth: 0,
            nodes: 0,
            published_nodes: 0,
            others_nodes: 0,
            unpublished_tablebase_hits: 0,
            next_poll: if worker.thread == 0 { FIRST_ITERATION_NODES } else { 0 },
        }
    }

    pub fn is_main_thread(&self) -> bool {
        self.thread == 0
    }

    pub fn ply(&self) -> Ply {
        self.stack.ply()
    }

    #[inline(always)]
    pub fn scorer<'b>(&'b self, position: &'b Position, threats: &'b Threats) -> MoveScorer<'b> {
        MoveScorer { position, threats, histories: self.histories, stack: &self.stack }
    }

    /// Counts a node, and makes `mv` in the `child`, which is a copy of the current position.
    #[inline(always)]
    pub fn make_move(&mut self, child: &mut Position, mv: Move) -> SearchResult<()> {
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        self.nodes += 1;
        self.stack.set_move(child, Some(mv));
        child.play(mv);
        Ok(())
    }

    pub fn make_null_move(&mut self, position: &Position) -> Position {
        debug_assert!(!position.in_check(), "a null move leaves the king in check");
        let child = position.after_null_move();
        self.tt.prefetch(child.key());
        self.stack.set_move(position, None);
        child
    }

    /// Runs `visit` as the child of the move last made, and comes back, also after an abort.
    #[inline(always)]
    pub fn in_child<T>(&mut self, visit: impl FnOnce(&mut Self) -> T) -> T {
        self.stack.push();
        let result = visit(self);
        self.stack.pop();
        result
    }

    /// Looks at the limits and the stop flags, and decides when to look again.
    #[cold]
    pub fn poll(&mut self) -> SearchResult<()> {
        self.shared.take_turns();
        if self.nodes - self.published_nodes > self.nodes / NODES_PER_UNPUBLISHED {
            self.publish_counts();
        }
        let nodes_left = self.timer.nodes_left(self.nodes_of_all_threads());
        if nodes_left == 0 || self.task.control.is_stopped() || self.shared.are_helpers_stopped() {
            return Err(Aborted);
        }
        self.next_poll = self.nodes + nodes_left.min(POLL_INTERVAL);
        Ok(())
    }

    /// It is exact with one thread, and otherwise lags a little.
    pub fn nodes_of_all_threads(&self) -> u64 {
        self.nodes + self.others_nodes
    }

    /// Adds this thread's new nodes and tablebase hits to the counts of all threads.
    pub fn publish_counts(&mut self) {
        let control = self.task.control;
        control.add_tablebase_hits(mem::take(&mut self.unpublished_tablebase_hits));
        self.others_nodes = control.add_nodes(self.nodes - self.published_nodes) - self.nodes;
        self.published_nodes = self.nodes;
    }
}
