//! Learning how far the evaluator errs in positions of a similar structure.

use bytemuck::Zeroable;

use super::history::{PieceSquare, Statistic};
use super::node::Depth;
use super::params::correction_divisor;
use super::searcher::Searcher;
use crate::board::{Position, StructureKeys};
use crate::game::hints;

const LIMIT: i32 = 1024;
const SLOTS: usize = 16384;

#[derive(Zeroable)]
#[repr(C)]
pub struct Corrections {
    /// By the part of the position, its key, and the side to move.
    by_structure: [[[Statistic<LIMIT>; 2]; SLOTS]; StructureKeys::COUNT],
    by_last_moves: [[Statistic<LIMIT>; PieceSquare::COUNT]; PieceSquare::COUNT],
}

impl Searcher<'_> {
    fn last_moves(&self) -> Option<(usize, usize)> {
        Some((self.frame(-2).played?.arrival.index(), self.frame(-1).played?.arrival.index()))
    }

    /// Starts loading what `correction` will read, while the table is being read.
    #[inline(always)]
    pub fn prefetch_correction(&self, position: &Position) {
        let tables = &self.memory.corrections;
        for (table, key) in tables.by_structure.iter().zip(position.structure_keys().parts()) {
            hints::prefetch(&table[usize::from(key) % SLOTS]);
        }
        if let Some((ours, theirs)) = self.last_moves() {
            hints::prefetch(&tables.by_last_moves[ours][theirs]);
        }
    }

    /// What to add to the evaluation of `position`.
    #[inline(always)]
    pub fn correction(&self, position: &Position) -> i32 {
        let (tables, side) = (&self.memory.corrections, position.side_to_move().index());
        let parts = tables.by_structure.iter().zip(position.structure_keys().parts());
        let by_structure: i32 =
            parts.map(|(table, key)| table[usize::from(key) % SLOTS][side].get()).sum();
        let by_moves =
            self.last_moves().map_or(0, |(ours, theirs)| tables.by_last_moves[ours][theirs].get());
        (by_structure + by_moves) / correction_divisor()
    }

    /// Notes that a search of `depth` scored `position` higher than its evaluation by `error`.
    pub fn learn_correction(&self, position: &Position, error: i32, depth: Depth) {
        let bonus = (error * depth / 8).clamp(-LIMIT / 4, LIMIT / 4);
        if let Some((ours, theirs)) = self.last_moves() {
            self.memory.corrections.by_last_moves[ours][theirs].add(bonus);
        }
        let tables = &self.memory.corrections.by_structure;
        for (table, key) in tables.iter().zip(position.structure_keys().parts()) {
            table[usize::from(key) % SLOTS][position.side_to_move().index()].add(bonus);
        }
    }
}
