//! What one thread keeps from search to search.

use bytemuck::{Pod, Zeroable};
use memmap2::MmapMut;

use super::correction::Corrections;
use super::hints::{self, HUGE_PAGE};
use super::history::Histories;
use crate::game::eval::Evaluator;

/// What a thread has learnt.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Memory {
    pub histories: Histories,
    pub corrections: Corrections,
}

pub struct Worker {
    /// Holds the `Memory`, with room to start and end it on the boundaries of huge pages.
    pages: MmapMut,
    evaluator: Evaluator,
}

impl Worker {
    /// `None` if there is no memory for it.
    pub fn new(evaluator: Evaluator) -> Option<Self> {
        let mut pages =
            MmapMut::map_anon(size_of::<Memory>().next_multiple_of(HUGE_PAGE) + HUGE_PAGE).ok()?;
        hints::prefer_huge_pages(&mut pages);
        Some(Self { pages, evaluator })
    }

    pub(super) fn parts(&mut self) -> (&mut Memory, &mut Evaluator) {
        let start = self.pages.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        (
            bytemuck::from_bytes_mut(&mut self.pages[start..][..size_of::<Memory>()]),
            &mut self.evaluator,
        )
    }

    pub fn set_evaluator(&mut self, evaluator: Evaluator) {
        self.evaluator = evaluator;
    }

    pub fn units_per_pawn(&self) -> i32 {
        self.evaluator.units_per_pawn()
    }

    pub fn forget(&mut self) {
        bytemuck::write_zeroes(self.parts().0);
    }
}
