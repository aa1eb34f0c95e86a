//! Ranks the moves at the root by what is known of the ending.

use super::dtm::Dtm;
use super::syzygy::{Dtz, Tablebase, TablebaseError, Wdl};
use crate::board::{FIFTY_MOVES, Move, Position, Record};
use crate::game::score::Score;

/// What a move is worth to the side that makes it, before any search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Knowledge {
    None,
    /// It stands unless the search finds a mate.
    Result(Score),
    Exact(Score),
}

/// By result, and then by distance where that matters.
pub type Tier = (Wdl, i32);

#[derive(Clone, Copy, Debug)]
pub struct RootMove {
    pub mv: Move,
    /// The search chooses among the moves of the highest tier.
    pub tier: Tier,
    /// It might let the win slip, so it is to be chosen only if the search finds a mate.
    pub must_mate: bool,
    pub knowledge: Knowledge,
}

impl RootMove {
    pub fn unranked(mv: Move) -> Self {
        Self::new(mv, Wdl::Draw, 0, Knowledge::None)
    }

    pub fn is_exact_mate(&self) -> bool {
        matches!(self.knowledge, Knowledge::Exact(score) if score.is_decisive())
    }

    fn new(mv: Move, result: Wdl, haste: i32, knowledge: Knowledge) -> Self {
        Self { mv, tier: (result, haste), must_mate: false, knowledge }
    }

    fn drawn(mv: Move) -> Self {
        Self::new(mv, Wdl::Draw, 0, Knowledge::Exact(Score::DRAW))
    }

    /// Applies the rules that tables know nothing of, above all repetition.
    fn within_rules(self, record: &Record) -> Self {
        let is_third = |position: &Position| {
            record.repeatable_keys().filter(|&key| key == position.key()).count() >= 2
        };
        let next = record.position().after(self.mv);
        let lets_repeat = || next.legal_moves().into_iter().any(|mv| is_third(&next.after(mv)));
        match next.outcome() {
            Some(outcome) if outcome.winner().is_some() => {
                Self::new(self.mv, Wdl::Win, 0, Knowledge::Exact(Score::mate_at(1)))
            }
            Some(_) => Self::drawn(self.mv),
            None if is_third(&next) || (self.tier.0 > Wdl::Draw && lets_repeat()) => {
                Self::drawn(self.mv)
            }
            None => self,
        }
    }
}

/// In a solved ending, the quickest mate or the longest defence comes first.
pub fn rank_by_dtm(dtm: &Dtm, record: &Record, moves: &[Move]) -> Vec<RootMove> {
    let position = record.position();
    let is_hunter = position.bare_king() != Some(position.side_to_move());
    let rank = |mv: Move| {
        let next = position.after(mv);
        let plies = if next.is_dead() { None } else { dtm.plies_to_mate(&next) };
        let Some(plies) = plies else { return RootMove::drawn(mv) };
        let (result, score) = match next.halfmove_clock().saturating_add(plies) {
            ..=FIFTY_MOVES => (Wdl::Win, Score::mate_at(1 + plies as usize)),
            _ => (Wdl::CursedWin, Wdl::CursedWin.score(0)),
        };
        match is_hunter {
            true => RootMove::new(mv, result, -(plies as i32), Knowledge::Exact(score)),
            false => RootMove::new(mv, -result, plies as i32, Knowledge::Exact(-score)),
        }
    };
    moves.iter().map(|&mv| rank(mv).within_rules(record)).collect()
}

/// Ranks by DTZ or, without those files, by WDL alone. `None` outside the tables.
pub fn rank_by_tablebase(
    tablebase: &Tablebase,
    record: &Record,
    moves: &[Move],
) -> Result<Option<Vec<RootMove>>, TablebaseError> {
    let position = record.position();
    if tablebase.wdl(position)?.is_none() {
        return Ok(None);
    }
    let distances = moves.iter().map(|&mv| tablebase.dtz(&position.after(mv)));
    if let Some(distances) = distances.collect::<Result<Option<Vec<_>>, _>>()? {
        return Ok(Some(rank_by_dtz(record, moves, &distances)));
    }
    let rank = |&mv: &Move| {
        let next = position.after(mv);
        let ranked = tablebase.wdl(&next)?.map(|theirs| {
            let is_in_time = position.halfmove_clock() == 0 || next.halfmove_clock() == 0;
            let knowledge = match -theirs {
                Wdl::Win | Wdl::Loss if !is_in_time => Knowledge::None,
                result => result.knowledge(),
            };
            RootMove::new(mv, -theirs, 0, knowledge).within_rules(record)
        });
        Ok(ranked)
    };
    moves.iter().map(rank).collect()
}

impl Wdl {
    fn knowledge(self) -> Knowledge {
        match self {
            Self::BlessedLoss | Self::Draw | Self::CursedWin => Knowledge::Exact(self.score(0)),
            _ => Knowledge::Result(self.score(0)),
        }
    }
}

/// `distances` are those of the positions after the `moves`.
fn rank_by_dtz(record: &Record, moves: &[Move], distances: &[Dtz]) -> Vec<RootMove> {
    let rank = |(&mv, dtz): (&Move, &Dtz)| {
        let clock = record.position().after(mv).halfmove_clock();
        let result = -dtz.result_at(clock);
        // A capture or pawn move is progress in itself, however long the next phase is.
        let plies = if clock == 0 { 0 } else { dtz.plies.abs() };
        let haste = match result {
            // A defence is measured only while a winner who took twice as long would be too late.
            Wdl::Loss if (2 * plies) as u32 + clock < FIFTY_MOVES => 0,
            _ if result < Wdl::Draw => plies,
            _ => -plies,
        };
        RootMove::new(mv, result, haste, result.knowledge()).within_rules(record)
    };
    let mut ranked: Vec<_> = moves.iter().zip(distances).map(rank).collect();

    // All wins compete. The count thins them out by itself, but a repetition calls for the quickest.
    let quickest = ranked.iter().map(|it| it.tier).max();
    let has_repeated = record.has_repeated();
    for root_move in ranked.iter_mut().filter(|it| it.tier.0 >= Wdl::MaybeWin) {
        let is_safe = root_move.tier.0 == Wdl::Win && !has_repeated;
        root_move.must_mate = !is_safe && Some(root_move.tier) != quickest;
        root_move.tier = (Wdl::Win, 0);
    }
    ranked
}
