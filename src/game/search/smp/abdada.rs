//! ABDADA (in French, alpha-bêta distribué avec droit d'aînesse): threads claim the moves that they
//! are searching, so that the others can take different ones first.
//!
//! Claims only change the order of moves, so one that is lost or mistaken does no harm.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use arrayvec::ArrayVec;

use crate::board::{Move, Position, fibonacci_hash};
use crate::game::search::node::{Candidate, Node, NodeKind};

const SLOT_BITS: u32 = 10;
const FREE: u64 = 0;
/// The most moves of a node that wait for other threads.
const MAX_DEFERRED: usize = 8;

/// A small hash table of the moves that some thread is searching.
pub struct Abdada {
    slots: Box<[AtomicU64; 1 << SLOT_BITS]>,
}

/// Marks a move as being searched, until it is dropped.
pub struct Claim<'a>(&'a AtomicU64);

impl Abdada {
    pub fn new() -> Self {
        Self { slots: Box::new([const { AtomicU64::new(FREE) }; _]) }
    }

    fn slot_and_tag(&self, position: &Position, mv: Move) -> (&AtomicU64, u64) {
        let tag = position.key() ^ fibonacci_hash(mv.bits().into());
        (&self.slots[(tag >> (u64::BITS - SLOT_BITS)) as usize], tag)
    }

    pub fn is_claimed(&self, position: &Position, mv: Move) -> bool {
        let (slot, tag) = self.slot_and_tag(position, mv);
        slot.load(Relaxed) == tag
    }

    pub fn claim(&self, position: &Position, mv: Move) -> Claim<'_> {
        let (slot, tag) = self.slot_and_tag(position, mv);
        slot.store(tag, Relaxed);
        Claim(slot)
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.store(FREE, Relaxed);
    }
}

/// The moves of one node that were put off because another thread was searching them. They come
/// last, when their results should be in the TT.
pub struct DeferredMoves<'a> {
    /// `None` with one thread, which defers nothing.
    abdada: Option<&'a Abdada>,
    waiting: ArrayVec<Candidate, MAX_DEFERRED>,
}

impl<'a> DeferredMoves<'a> {
    #[inline(always)]
    pub fn new(abdada: Option<&'a Abdada>) -> Self {
        Self { abdada, waiting: ArrayVec::new() }
    }

    /// The next move from `pick` that no other thread is searching, or a deferred one once `pick`
    /// has no more. The caller keeps the claim for as long as it searches the move.
    #[inline(always)]
    pub fn next_move<N: NodeKind>(
        &mut self,
        node: &Node,
        mut pick: impl FnMut() -> Option<Candidate>,
    ) -> Option<(Candidate, Option<Claim<'a>>)> {
        while let Some(candidate) = pick() {
            // A first move that should raise alpha cannot wait, since it decides how the others
            // are searched.
            let may_wait = candidate.number > 1 || !(N::PV || node.cut_node);
            let Some(abdada) = self.abdada.filter(|_| may_wait) else {
                return Some((candidate, None));
            };
            if !abdada.is_claimed(node.position, candidate.mv) || self.waiting.is_full() {
                let claim = abdada.claim(node.position, candidate.mv);
                return Some((candidate, Some(claim)));
            }
            self.waiting.push(candidate);
        }
        Some((self.waiting.pop_at(0)?, None))
    }
}
