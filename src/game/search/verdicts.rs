//! The scores of moves that threads have just searched, so that the others need not search them.
//!
//! The table seldom spares them that. It has no score for a pruned node, and a thread that
//! reduces a move less than another did finds the entry too shallow.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::claims::SCATTER;
use super::node::{Depth, Node, NodeKind};
use super::reduction::Candidate;
use super::searcher::Searcher;
use crate::game::score::Score;

/// Shallower searches cost about as much as a look at another core's memory.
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
    alpha: Score,
}

impl Verdicts {
    pub fn new() -> Self {
        Self { rows: Box::new([const { [const { AtomicU64::new(0) }; _] }; _]) }
    }
}

impl<'a> Searcher<'a> {
    /// Where the team keeps the score of `candidate`, for this ply and iteration only.
    #[inline(always)]
    pub fn verdict_on(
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
        Some(Verdict { slot, tag: tag & !SCORE_MASK, alpha })
    }
}

impl Verdict<'_> {
    /// On the principal variation a good move needs its line too, which only a search can give.
    pub fn read<N: NodeKind>(self) -> Option<Score> {
        let stored = self.slot.load(Relaxed);
        let score = Score(i32::from(stored as i16));
        (stored & !SCORE_MASK == self.tag && !(N::PV && score > self.alpha)).then_some(score)
    }

    pub fn write(self, score: Score) {
        self.slot.store(self.tag | u64::from(score.0 as u16), Relaxed);
    }
}
