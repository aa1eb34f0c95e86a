//! What one thread keeps from search to search.

use bytemuck::{Pod, Zeroable};

use super::correction::Corrections;
use super::history::Histories;
use crate::game::eval::Evaluator;
use crate::game::pages::HugePages;

/// What a thread has learnt.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Memory {
    pub histories: Histories,
    pub corrections: Corrections,
}

pub struct Worker {
    memory: HugePages<Memory>,
    evaluator: Evaluator,
}

impl Worker {
    /// `None` if there is no memory for it.
    pub fn new(evaluator: Evaluator) -> Option<Self> {
        Some(Self { memory: HugePages::zeroed(1).ok()?, evaluator })
    }

    pub(super) fn parts(&mut self) -> (&mut Memory, &mut Evaluator) {
        (&mut self.memory[0], &mut self.evaluator)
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
