//! One thread's state during a search, and its steps up and down the tree.

use super::node::{Aborted, SearchResult};
use super::ordering::{MoveScorer, Threats};
use super::root::RootState;
use super::smp::{SharedState, Worker};
use super::stack::Stack;
use super::tables::{CorrectionHistory, Histories, TranspositionTable};
use super::task::SearchTask;
use super::time::Timer;
use crate::board::{Move, Position};
use crate::game::eval::Evaluator;
use crate::game::score::Ply;

/// Nodes between two looks at the clock and at the other threads.
const POLL_INTERVAL: u64 = 128;
/// Nodes that the first iteration may use whatever the limits, so that its move is a sensible one.
const FIRST_ITERATION_NODES: u64 = 4096;
/// What helpers take off every reduction, in 1/1024 of a ply, to find what the main thread passes
/// over. It is no tunable, since tuning games are played with one thread.
const HELPER_LMR_DISCOUNT: i32 = 400;

/// One thread's search. Its methods are spread over this folder, a file for each technique.
pub struct Searcher<'a> {
    pub task: &'a SearchTask<'a>,
    pub tt: &'a TranspositionTable,
    pub histories: &'a Histories,
    pub corrections: &'a CorrectionHistory,
    pub evaluator: &'a mut Evaluator,
    /// Only the main thread has one; the helpers run until it is done.
    pub timer: Option<Timer<'a>>,
    pub shared: &'a SharedState,
    /// What this thread takes off every late move reduction.
    pub lmr_discount: i32,
    pub root: RootState,
    pub stack: Stack,
    /// No null move is tried before this ply while one is being verified.
    pub null_move_floor: Ply,
    /// The deepest ply that a PV node has reached in this iteration.
    pub selective_depth: Ply,
    pub nodes: u64,
    published_nodes: u64,
    next_poll: u64,
}

impl<'a> Searcher<'a> {
    pub fn new(
        task: &'a SearchTask,
        worker: Worker<'a>,
        timer: Option<Timer<'a>>,
        shared: &'a SharedState,
    ) -> Self {
        let is_helper = timer.is_none() && shared.abdada.is_some();
        Self {
            task,
            tt: task.tt,
            histories: worker.histories,
            corrections: worker.corrections,
            evaluator: worker.evaluator,
            timer,
            shared,
            lmr_discount: if is_helper { HELPER_LMR_DISCOUNT } else { 0 },
            root: RootState::new(task),
            stack: Stack::new(task.record, task.avoids_repetition),
            null_move_floor: 0,
            selective_depth: 0,
            nodes: 0,
            published_nodes: 0,
            next_poll: FIRST_ITERATION_NODES,
        }
    }

    pub fn is_main_thread(&self) -> bool {
        self.timer.is_some()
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
            self.give_up_if_overtaken()?;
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
        let total = self.publish_nodes();
        let nodes_left = self.timer.as_mut().map_or(POLL_INTERVAL, |timer| timer.nodes_left(total));
        if nodes_left == 0 || self.task.control.is_stopped() || self.shared.are_helpers_stopped() {
            return Err(Aborted);
        }
        self.next_poll = self.nodes + nodes_left.min(POLL_INTERVAL);
        Ok(())
    }

    /// An iteration that another thread has finished is not worth finishing again.
    #[cold]
    fn give_up_if_overtaken(&self) -> SearchResult<()> {
        let is_overtaken = self.root.is_iterating && self.shared.has_finished(self.root.depth);
        if is_overtaken { Err(Aborted) } else { Ok(()) }
    }

    /// Adds this thread's new nodes to the count of all threads, and returns that.
    pub fn publish_nodes(&mut self) -> u64 {
        let new = self.nodes - self.published_nodes;
        self.published_nodes = self.nodes;
        self.task.control.add_nodes(new)
    }
}
