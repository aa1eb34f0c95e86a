//! The move picker. It generates moves in stages, because most nodes end after the first few.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;

use super::scores::MoveScorer;
use crate::board::{MAX_MOVES, Move, MoveFilter, MoveList, Position};
use crate::game::search::params::*;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    GenerateNoisy,
    GoodNoisy,
    Quiet,
    BadNoisy,
}

/// Which quiet moves are still wanted.
#[derive(Clone, Copy)]
pub struct WantedQuiets {
    pub min_score: i32,
    /// Whether checks are wanted however low their score.
    pub all_checks: bool,
}

impl WantedQuiets {
    pub const ALL: Self = Self { min_score: i32::MIN, all_checks: false };
    pub const NONE: Self = Self { min_score: i32::MAX, all_checks: false };

    fn are_worth_generating(self) -> bool {
        self.min_score < quiet_order_hoped_for() || self.all_checks
    }
}

/// A rank packs a move's score above its index in the move list, which takes so many bits.
const INDEX_BITS: u32 = MAX_MOVES.next_power_of_two().ilog2();

/// The rank of a move that has been picked, or is not to be.
const TAKEN: i32 = i32::MIN;
/// Ranks are padded to be scanned so many at a time.
const LANES: usize = 8;

/// Hands out the legal moves of a position, the most promising first.
pub struct MovePicker {
    stage: Stage,
    tt_move: Option<Move>,
    pub quiets: WantedQuiets,
    /// The score of the last move picked, if it came from the stage of the quiet moves.
    pub quiet_score: Option<i32>,
    /// Whether captures that lose material by SEE are held back until after the quiet moves.
    defers_bad_noisy: bool,
    /// The moves of the current stage.
    moves: MoveList,
    /// For each of the `moves`, its score with its index.
    ranks: ArrayVec<i32, { MAX_MOVES + LANES }>,
    /// The captures held back; any beyond its capacity are tried at once.
    bad_noisy: ArrayVec<Move, 32>,
}

impl MovePicker {
    pub fn new(tt_move: Option<Move>) -> Self {
        Self {
            stage: Stage::TtMove,
            tt_move,
            quiets: WantedQuiets::ALL,
            quiet_score: None,
            defers_bad_noisy: true,
            moves: MoveList::new(),
            ranks: ArrayVec::new(),
            bad_noisy: ArrayVec::new(),
        }
    }

    #[inline(always)]
    pub fn noisy_only(position: &Position, tt_move: Option<Move>) -> Self {
        let mut picker = Self::new(tt_move.filter(|&mv| position.is_noisy(mv)));
        picker.quiets = WantedQuiets::NONE;
        picker.defers_bad_noisy = false;
        picker
    }

    /// The TT move, then good noisy moves, quiet ones, and bad noisy ones.
    pub fn next(&mut self, scorer: &MoveScorer) -> Option<Move> {
        let MoveScorer { position, threats, .. } = *scorer;
        if self.stage == Stage::TtMove {
            self.stage = Stage::GenerateNoisy;
            if self.tt_move.is_some() {
                return self.tt_move;
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::GoodNoisy;
            self.generate(position, MoveFilter::Noisy, |mv| scorer.noisy(mv));
        }
        if self.stage == Stage::GoodNoisy {
            while let Some((mv, score)) = self.take_best() {
                let loses = self.defers_bad_noisy
                    && !position.see_at_least(mv, -score / noisy_order_see_divisor());
                if !loses || self.bad_noisy.try_push(mv).is_err() {
                    return Some(mv);
                }
            }
            self.bad_noisy.reverse();
            self.stage = Stage::Quiet;
            if self.quiets.are_worth_generating() {
                scorer.prefetch_quiets();
                self.generate(position, MoveFilter::Quiet, scorer.quiets());
            }
        }
        if self.stage == Stage::Quiet {
            while let Some((mv, score)) = self.take_best() {
                let WantedQuiets { min_score, all_checks } = self.quiets;
                if score >= min_score || (all_checks && threats.checks.include(position, mv)) {
                    self.quiet_score = Some(score);
                    return Some(mv);
                } else if !all_checks {
                    break;
                }
            }
            self.quiet_score = None;
            self.stage = Stage::BadNoisy;
        }
        self.bad_noisy.pop()
    }

    #[inline(always)]
    fn generate(
        &mut self,
        position: &Position,
        selection: MoveFilter,
        score: impl Fn(Move) -> i32,
    ) {
        self.moves.clear();
        self.ranks.clear();
        position.generate(selection, &mut |mv| self.moves.push(mv));
        for (index, &mv) in (0..).zip(&self.moves) {
            let rank = score(mv) << INDEX_BITS | index;
            self.ranks.push(select_unpredictable(Some(mv) == self.tt_move, TAKEN, rank));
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

#[cfg(test)]
mod tests {
    use super::super::threats::Threats;
    use super::*;
    use crate::board::GameRecord;
    use crate::game::search::stack::Stack;
    use crate::game::search::tables::Histories;

    #[test]
    fn every_move_comes_once_and_in_its_stage() {
        let position = &Position::from_fen("4k3/8/2p5/3p3n/8/8/8/3QK2R w").unwrap();
        let histories: Box<Histories> = bytemuck::zeroed_box();
        let threats = &Threats::against_mover(position, &position.attack_maps());
        let mut stack = Stack::new(&GameRecord::new(position.clone()), false);
        stack.here_mut().killer = position.parse_move("Rh2").ok();
        let scorer = MoveScorer { position, threats, histories: &histories, stack: &stack };
        let mut picker = MovePicker::new(position.parse_move("Kf2").ok());
        let mut order = Vec::new();
        while let Some(mv) = picker.next(&scorer) {
            order.push(position.san(mv));
        }
        let place = |san| order.iter().position(|other| other == san).unwrap();
        assert_eq!(order.len(), position.legal_moves().len());
        assert_eq!((place("Kf2"), place("Qxd5")), (0, order.len() - 1));
        assert!(place("Rxh5") < place("Qe2+") && place("Qe2+") < place("Rh2"));
        assert!(place("Rh2") < place("Rg1"));
    }
}
