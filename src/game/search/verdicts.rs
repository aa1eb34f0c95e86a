//! The scores of moves that threads have just searched, so that the others need not search them.
//!
//! The table seldom spares them that. It has no score for a pruned node, and a thread that
//! reduces a move less than another did finds the entry too shallow.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::claims::SCATTER;
use super::node::{Aborted, Depth, Node, NodeKind, Searched};
use super::reduction::Candidate;
use super::searcher::Searcher;
use crate::game::score::Score;

/// Verdicts on shallower searches save no more time than they cost.
const LEAST_DEPTH: Depth = 2;
/// Each depth has its own row, so that the many shallow verdicts displace no deep one.
const ROWS: usize = 24;
const COLUMN_BITS: u32 = 9;
/// A slot has the score in these bits, and the question's tag in the others.
const SCORE_MASK: u64 = 0xFFFF;

pub struct Verdicts {
    rows: Box<[[AtomicU64; 1 << COLUMN_BITS]; ROWS]>,
}

/// The place for the answer to one question: whether a move beats alpha at some depth.
#[derive(Clone, Copy)]
pub struct Verdict<'a> {
    slot: &'a AtomicU64,
    tag: u64,
    /// The best score that will do. On the principal variation a move that beats alpha needs
    /// its line too, which only a search can give.
    ceiling: Score,
}

/// The verdicts that one thread is working towards: one for each deep move on its line.
#[derive(Default)]
pub struct Pending<'a> {
    open: Vec<Verdict<'a>>,
    /// The place in `open` of one that another thread has reached, and its score.
    overtaken: Option<(usize, Score)>,
}

impl Verdicts {
    pub fn new() -> Self {
        Self { rows: Box::new([const { [const { AtomicU64::new(0) }; _] }; _]) }
    }
}

impl<'a> Searcher<'a> {
    /// Where the team keeps the score of `candidate`, for this ply and iteration only.
    #[inline(always)]
    pub fn verdict_on<N: NodeKind>(
        &self,
        node: &Node,
        candidate: &Candidate,
        alpha: Score,
        depth: Depth,
    ) -> Option<Verdict<'a>> {
        let verdicts = self.team.verdicts.as_ref()?;
        if node.depth < LEAST_DEPTH || !node.trusts_other_lines() {
            return None;
        }
        // A first move is never reduced, so it is not to be judged as a later one was.
        let terms = u64::from(candidate.mv.bits())
            | u64::from(alpha.0 as u16) << 16
            | u64::from(depth as u8) << 32
            | u64::from(self.root.depth as u8) << 40
            | u64::from(self.ply as u8) << 48
            | u64::from(candidate.number == 1) << 56;
        let tag = node.position.key() ^ terms.wrapping_mul(SCATTER);
        let row = &verdicts.rows[depth.max(0) as usize % ROWS];
        let slot = &row[(tag >> (u64::BITS - COLUMN_BITS)) as usize];
        let ceiling = if N::PV { alpha } else { Score::INFINITE };
        Some(Verdict { slot, tag: tag & !SCORE_MASK, ceiling })
    }
}

impl Verdict<'_> {
    pub fn read(self) -> Option<Score> {
        let stored = self.slot.load(Relaxed);
        let score = Score(i32::from(stored as i16));
        (stored & !SCORE_MASK == self.tag && score <= self.ceiling).then_some(score)
    }

    pub fn write(self, score: Score) {
        self.slot.store(self.tag | u64::from(score.0 as u16), Relaxed);
    }
}

impl<'a> Pending<'a> {
    /// Begins work on `verdict`, unless another thread has finished a move that leads to it.
    pub fn open(&mut self, verdict: Verdict<'a>) -> Searched<()> {
        let mut open = self.open.iter().enumerate();
        self.overtaken = open.find_map(|(place, earlier)| Some((place, earlier.read()?)));
        if self.overtaken.is_some() {
            return Err(Aborted);
        }
        self.open.push(verdict);
        Ok(())
    }

    /// Ends work on the last verdict opened. An abort from `open` stops at the finished move.
    pub fn close(&mut self, result: Searched) -> Searched {
        let verdict = self.open.pop().expect("a verdict is open");
        match self.overtaken.take_if(|(place, _)| *place == self.open.len()) {
            Some((_, score)) => Ok(score),
            None => result.inspect(|&score| verdict.write(score)),
        }
    }
}
