//! ABDADA (in French, alpha-bêta distribué avec droit d'aînesse): threads claim the moves that they
//! are searching, so that the others can take different ones first.
//!
//! Claims only change the order of moves, so one that is lost or mistaken does no harm.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::board::{Move, Position, scatter};

const SLOT_BITS: u32 = 10;
const FREE: u64 = 0;

pub struct Abdada {
    slots: Box<[AtomicU64; 1 << SLOT_BITS]>,
}

/// Holds until it is dropped.
pub struct Claim<'a>(&'a AtomicU64);

impl Abdada {
    pub fn new() -> Self {
        Self { slots: Box::new([const { AtomicU64::new(FREE) }; _]) }
    }

    fn slot_and_tag(&self, position: &Position, mv: Move) -> (&AtomicU64, u64) {
        let tag = position.key() ^ scatter(mv.bits().into());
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
