//! Move ordering. Moves are generated in stages, because most nodes end after the first few.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use super::params::*;
use super::searcher::Searcher;
use super::threats::Threats;
use crate::board::{MAX_MOVES, Move, MoveList, Position, Selection};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TableMove,
    GenerateNoisy,
    GoodNoisy,
    Quiet,
    BadNoisy,
}

/// Which quiet moves are still wanted.
#[derive(Clone, Copy)]
pub struct Quiets {
    pub least_promise: i32,
    /// Whether checks are wanted however little they promise.
    pub all_checks: bool,
}

impl Quiets {
    pub const ALL: Self = Self { least_promise: i32::MIN, all_checks: false };
    pub const NONE: Self = Self { least_promise: i32::MAX, all_checks: false };

    fn are_worth_generating(self) -> bool {
        self.least_promise < promise_hoped_for() || self.all_checks
    }
}

/// Room for an index into the move list, below the score in a rank.
const INDEX_BITS: u32 = MAX_MOVES.next_power_of_two().ilog2();

/// The rank of a move that has been picked, or is not to be.
const TAKEN: i32 = i32::MIN;
/// Ranks are padded to be scanned so many at a time.
const LANES: usize = 8;

pub struct Picker {
    stage: Stage,
    table_move: Option<Move>,
    pub quiets: Quiets,
    /// That of the last move picked, if it came from among the quiet ones.
    pub promise: Option<i32>,
    /// Whether captures that lose material are held back until after the quiet moves.
    defers_losers: bool,
    /// The moves of the current stage.
    moves: MoveList,
    /// For each of the `moves`, its score with its index.
    ranks: ArrayVec<i32, { MAX_MOVES + LANES }>,
    /// The captures held back; any beyond its capacity are tried at once.
    losers: ArrayVec<Move, 32>,
}

impl Picker {
    pub fn new(table_move: Option<Move>) -> Self {
        Self {
            stage: Stage::TableMove,
            table_move,
            quiets: Quiets::ALL,
            promise: None,
            defers_losers: true,
            moves: MoveList::new(),
            ranks: ArrayVec::new(),
            losers: ArrayVec::new(),
        }
    }

    #[inline(always)]
    pub fn noisy_only(position: &Position, table_move: Option<Move>) -> Self {
        let mut picker = Self::new(table_move.filter(|&mv| position.is_noisy(mv)));
        (picker.quiets, picker.defers_losers) = (Quiets::NONE, false);
        picker
    }

    /// Also starts loading the move's entry of the table, which takes longer than making it.
    #[inline(always)]
    pub fn next(
        &mut self,
        searcher: &Searcher,
        position: &Position,
        threats: &Threats,
    ) -> Option<Move> {
        let mv = self.pick(searcher, position, threats)?;
        searcher.task.table.prefetch(position.likely_key_after(mv));
        Some(mv)
    }

    fn pick(
        &mut self,
        searcher: &Searcher,
        position: &Position,
        threats: &Threats,
    ) -> Option<Move> {
        if self.stage == Stage::TableMove {
            self.stage = Stage::GenerateNoisy;
            if self.table_move.is_some() {
                return self.table_move;
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::GoodNoisy;
            self.generate(position, Selection::Noisy, |mv| {
                order_victim_weight() * position.immediate_gain(mv)
                    + searcher.memory.histories.of_noisy(position, mv)
            });
        }
        if self.stage == Stage::GoodNoisy {
            while let Some((mv, score)) = self.take_best() {
                let loses = self.defers_losers
                    && !position.exchange_wins(mv, -score / order_exchange_divisor());
                if !loses || self.losers.try_push(mv).is_err() {
                    return Some(mv);
                }
            }
            self.losers.reverse();
            self.stage = Stage::Quiet;
            if self.quiets.are_worth_generating() {
                searcher.prefetch_history(position);
                self.generate(position, Selection::Quiet, searcher.promise(position, threats));
            }
        }
        if self.stage == Stage::Quiet {
            while let Some((mv, promise)) = self.take_best() {
                let Quiets { least_promise, all_checks } = self.quiets;
                if promise >= least_promise || (all_checks && threats.is_checking(position, mv)) {
                    self.promise = Some(promise);
                    return Some(mv);
                } else if !all_checks {
                    break;
                }
            }
            self.promise = None;
            self.stage = Stage::BadNoisy;
        }
        self.losers.pop()
    }

    #[inline(always)]
    fn generate(&mut self, position: &Position, selection: Selection, score: impl Fn(Move) -> i32) {
        self.moves.clear();
        self.ranks.clear();
        position.generate(selection, &mut |mv| self.moves.push(mv));
        for (index, &mv) in (0..).zip(&self.moves) {
            let rank = score(mv) << INDEX_BITS | index;
            self.ranks.push(select_unpredictable(Some(mv) == self.table_move, TAKEN, rank));
        }
        self.ranks.extend([TAKEN; LANES - 1]);
    }

    /// A scan without branches beats sorting, since few moves are usually needed.
    #[inline(always)]
    fn take_best(&mut self) -> Option<(Move, i32)> {
        let mut best = [TAKEN; LANES];
        for chunk in self.ranks.as_chunks::<LANES>().0 {
            best = std::array::from_fn(|lane| best[lane].max(chunk[lane]));
        }
        let best = best.into_iter().max().filter(|&best| best != TAKEN)?;
        self.ranks[index_of(best)] = TAKEN;
        Some((self.moves[index_of(best)], best >> INDEX_BITS))
    }
}

fn index_of(rank: i32) -> usize {
    rank as usize % (1 << INDEX_BITS)
}
