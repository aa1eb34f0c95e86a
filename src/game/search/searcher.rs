//! One thread's state during a search, and its steps up and down the tree.

use arrayvec::ArrayVec;

use super::history::PieceSquare;
use super::node::{Aborted, Frame, Played, Searched};
use super::prover::Prover;
use super::root::RootMoves;
use super::table::Table;
use super::team::Team;
use super::timer::Timer;
use super::worker::{Memory, Worker};
use crate::board::{Key, Move, Position, Record};
use crate::game::control::Control;
use crate::game::endgame::{RootMove, Tablebase};
use crate::game::eval::Evaluator;
use crate::game::request::Limits;
use crate::game::score::{MAX_PLY, Ply};
use crate::game::skill::Lapses;

/// Nodes between two looks at the clock and at the other threads.
const POLL_INTERVAL: u64 = 128;
/// Nodes that the first iteration may use whatever the limits, so that its move is a sensible one.
const FIRST_ITERATION_NODES: u64 = 4096;
/// Frames before the root and after the last ply, so that no look back or ahead needs a test.
const MARGIN: usize = 6;

/// The question that all threads work on, and what they share.
pub struct Task<'a> {
    pub record: &'a Record,
    /// The moves to choose from; never empty.
    pub moves: &'a [RootMove],
    /// How many of the best moves get a line of their own.
    pub lines: usize,
    pub limits: &'a Limits,
    pub lapses: Lapses,
    /// Whether to take any return to a position of the game for a draw.
    pub shuns_repetition: bool,
    pub table: &'a Table,
    pub tablebase: Option<&'a Tablebase>,
    pub control: &'a Control,
}

pub(super) struct Searcher<'a> {
    pub task: &'a Task<'a>,
    pub memory: &'a Memory,
    pub evaluator: &'a mut Evaluator,
    /// Only the main thread has one; the helpers run until it is done.
    pub timer: Option<Timer<'a>>,
    pub team: &'a Team,
    /// Taken off every reduction. Helpers have some, to find what the main thread passes over.
    pub thoroughness: i32,
    pub root: RootMoves,
    pub prover: Prover,
    pub ply: Ply,
    frames: [Frame; MAX_PLY + 2 * MARGIN],
    /// The keys of the positions before the current one, back into the game.
    pub keys: Vec<Key>,
    /// For each ply, the best line found from there.
    pub variations: Vec<ArrayVec<Move, MAX_PLY>>,
    /// No null move is tried before this ply while one is being verified.
    pub null_move_floor: Ply,
    pub deepest_ply: Ply,
    pub nodes: u64,
    published_nodes: u64,
    next_poll: u64,
}

impl<'a> Searcher<'a> {
    pub fn new(
        task: &'a Task<'a>,
        Worker { memory, evaluator }: Worker<'a>,
        timer: Option<Timer<'a>>,
        team: &'a Team,
    ) -> Self {
        let keys: Vec<_> = task.record.repeatable_keys().collect();
        let mut frames = [Frame::default(); MAX_PLY + 2 * MARGIN];
        frames[MARGIN].plies_since_pass = keys.len();
        Self {
            task,
            memory,
            evaluator,
            timer,
            team,
            thoroughness: 0,
            root: RootMoves::new(task),
            prover: Prover::default(),
            ply: 0,
            frames,
            keys,
            variations: vec![ArrayVec::new(); MAX_PLY + 1],
            null_move_floor: 0,
            deepest_ply: 0,
            nodes: 0,
            published_nodes: 0,
            next_poll: FIRST_ITERATION_NODES,
        }
    }

    /// The frame `offset` plies below the current node, or above it if that is negative.
    pub fn frame(&self, offset: isize) -> &Frame {
        &self.frames[(self.ply + MARGIN).wrapping_add_signed(offset)]
    }

    pub fn frame_mut(&mut self, offset: isize) -> &mut Frame {
        &mut self.frames[(self.ply + MARGIN).wrapping_add_signed(offset)]
    }

    /// Plays `mv`, runs `visit` on the new position and comes back, also after an abort.
    #[inline(always)]
    pub fn descend<T>(
        &mut self,
        position: &Position,
        mv: Move,
        visit: impl FnOnce(&mut Self, &Position) -> Searched<T>,
    ) -> Searched<T> {
        self.count_node()?;
        let arrival = PieceSquare::of(position, mv);
        self.frame_mut(0).played = Some(Played { mv, arrival, is_quiet: !position.is_noisy(mv) });
        self.frame_mut(1).plies_since_pass = self.frame(0).plies_since_pass + 1;
        let mut next = position.clone();
        next.play(mv);
        self.one_ply_down(position, |searcher| visit(searcher, &next))
    }

    /// Like `descend`, with a null move.
    pub fn pass<T>(
        &mut self,
        position: &Position,
        visit: impl FnOnce(&mut Self, &Position) -> T,
    ) -> T {
        let next = position.after_pass();
        self.task.table.prefetch(next.key());
        self.frame_mut(0).played = None;
        self.frame_mut(1).plies_since_pass = 0;
        self.one_ply_down(position, |searcher| visit(searcher, &next))
    }

    #[inline(always)]
    fn one_ply_down<T>(&mut self, from: &Position, visit: impl FnOnce(&mut Self) -> T) -> T {
        self.keys.push(from.key());
        self.ply += 1;
        let result = visit(self);
        self.ply -= 1;
        self.keys.pop();
        result
    }

    /// Makes `mv`, followed by the child's line, the best line from here.
    pub fn extend_variation(&mut self, mv: Move) {
        let (ours, deeper) = self.variations.split_at_mut(self.ply + 1);
        ours[self.ply] = std::iter::once(mv).chain(deeper[0].iter().copied()).collect();
    }

    fn count_node(&mut self) -> Searched<()> {
        if self.nodes >= self.next_poll {
            self.poll()?;
            self.give_up_if_overtaken()?;
        }
        self.nodes += 1;
        Ok(())
    }

    /// Looks at the limits and the stop flags, and decides when to look again.
    #[cold]
    pub fn poll(&mut self) -> Searched<()> {
        let total = self.publish_nodes();
        let nodes_left = self.timer.as_mut().map_or(POLL_INTERVAL, |timer| timer.nodes_left(total));
        if nodes_left == 0 || self.task.control.is_stopped() || self.team.is_dismissed() {
            return Err(Aborted);
        }
        self.next_poll = self.nodes + nodes_left.min(POLL_INTERVAL);
        Ok(())
    }

    /// An iteration that another thread has finished is not worth finishing again.
    #[cold]
    fn give_up_if_overtaken(&self) -> Searched<()> {
        let is_overtaken = self.root.is_iterating && self.team.has_finished(self.root.depth);
        if is_overtaken { Err(Aborted) } else { Ok(()) }
    }

    /// Adds this thread's new nodes to the count of all threads, and returns that.
    pub fn publish_nodes(&mut self) -> u64 {
        let new = self.nodes - std::mem::replace(&mut self.published_nodes, self.nodes);
        self.task.control.add_nodes(new)
    }
}
