//! Correction history: how far the evaluation has erred in positions of a similar structure.

use bytemuck::Zeroable;

use super::statistic::{PieceSquare, Statistic};
use crate::board::{Position, StructureKeys};
use crate::game::memory::prefetch;
use crate::game::search::params::correction_divisor;
use crate::game::search::window::Depth;

const LIMIT: i32 = 1024;
const SLOTS: usize = 1 << u16::BITS;

/// The opponent's last move is paired with our own moves of so many plies ago.
pub const CORRECTION_PLIES: [u8; 2] = [2, 4];
/// Those pairs, each with our move first. There is none with a null move, or before the root.
pub type MovePairs = [Option<[PieceSquare; 2]>; CORRECTION_PLIES.len()];

type PairTable = [[Statistic<LIMIT>; PieceSquare::COUNT]; PieceSquare::COUNT];

#[derive(Zeroable)]
#[repr(C)]
pub struct CorrectionHistory {
    /// One table each for the pawns, White's pieces, Black's pieces and the minor pieces. Each is
    /// indexed by the key of that part of the position, and by the side to move.
    by_structure: [[[Statistic<LIMIT>; 2]; SLOTS]; StructureKeys::COUNT],
    by_move_pair: [PairTable; CORRECTION_PLIES.len()],
}

impl CorrectionHistory {
    /// Visits every entry that applies to `position`.
    #[inline(always)]
    fn for_each(
        &self,
        position: &Position,
        pairs: MovePairs,
        mut visit: impl FnMut(&Statistic<LIMIT>),
    ) {
        for (table, key) in self.by_structure.iter().zip(position.structure_keys().parts()) {
            visit(&table[usize::from(key)][position.side_to_move().index()]);
        }
        for (table, pair) in self.by_move_pair.iter().zip(pairs) {
            if let Some([ours, theirs]) = pair {
                visit(&table[ours.index()][theirs.index()]);
            }
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, position: &Position, pairs: MovePairs) {
        self.for_each(position, pairs, prefetch);
    }

    /// What to add to the evaluation of `position`.
    #[inline(always)]
    pub fn get(&self, position: &Position, pairs: MovePairs) -> i32 {
        let mut sum = 0;
        self.for_each(position, pairs, |entry| sum += entry.get());
        sum / correction_divisor()
    }

    /// Notes that a search of `depth` scored `position` higher than its evaluation by `error`.
    pub fn update(&self, position: &Position, pairs: MovePairs, error: i32, depth: Depth) {
        let bonus = (error * depth / 8).clamp(-LIMIT / 4, LIMIT / 4);
        self.for_each(position, pairs, |entry| entry.add(bonus));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_carries_over_to_the_same_pawns_but_not_to_the_other_side() {
        let corrections: Box<CorrectionHistory> = bytemuck::zeroed_box();
        let [seen, same_pawns, other_side] =
            ["4k3/p7/8/8/8/8/P7/4KB2 w", "3k4/p7/8/8/8/8/P7/2K2N2 w", "4k3/p7/8/8/8/8/P7/4KB2 b"]
                .map(|fen| Position::from_fen(fen).unwrap());
        corrections.update(&seen, [None; _], 300, 8);
        let get = |position| corrections.get(position, [None; _]);
        assert!(get(&seen) > get(&same_pawns) && get(&same_pawns) > 0 && get(&other_side) == 0);
    }
}
