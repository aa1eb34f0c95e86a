//! Ranks the moves at the root by what is known of the ending.

use super::solved::SolvedEnding;
use super::syzygy::{Dtz, Tablebase, Wdl};
use crate::board::{Color, FIFTY_MOVES, GameRecord, Move, Position};
use crate::game::score::{Ply, Score};

/// What a move is worth to the side that makes it, before any search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KnownScore {
    None,
    /// A won or lost position, whose score stands unless the search finds a mate.
    UnlessMate(Score),
    /// A draw or a distance to mate, which no search can improve on.
    Exact(Score),
}

/// How good a move is known to be. Ranks compare by result first, and greater is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    result: Wdl,
    /// Greater for a quicker win or a longer defence, and zero where the distance does not matter.
    tiebreak: i32,
}

/// A move that the search may choose, with what is known of it beforehand.
#[derive(Clone, Copy, Debug)]
pub struct RootMove {
    pub mv: Move,
    /// The search chooses among the moves of the highest rank.
    pub rank: Rank,
    /// Whether the move might let the win slip. It is then chosen only if the search finds a mate.
    pub must_mate: bool,
    pub known_score: KnownScore,
}

impl RootMove {
    pub fn unranked(mv: Move) -> Self {
        Self::new(mv, Wdl::Draw, 0, KnownScore::None)
    }

    pub fn is_exact_mate(&self) -> bool {
        matches!(self.known_score, KnownScore::Exact(score) if score.is_decisive())
    }

    fn new(mv: Move, result: Wdl, tiebreak: i32, known_score: KnownScore) -> Self {
        Self { mv, rank: Rank { result, tiebreak }, must_mate: false, known_score }
    }

    fn drawn(mv: Move) -> Self {
        Self::new(mv, Wdl::Draw, 0, KnownScore::Exact(Score::DRAW))
    }

    /// Applies the rules that tables know nothing of, above all repetition.
    fn within_rules(self, record: &GameRecord) -> Self {
        let is_third_occurrence = |position: &Position| {
            record.repeatable_keys().filter(|&key| key == position.key()).count() >= 2
        };
        let next = record.position().after(self.mv);
        let allows_repetition =
            || next.legal_moves().into_iter().any(|mv| is_third_occurrence(&next.after(mv)));
        match next.outcome() {
            Some(outcome) if outcome.winner().is_some() => {
                Self::new(self.mv, Wdl::Win, 0, KnownScore::Exact(Score::mate_at(1)))
            }
            Some(_) => Self::drawn(self.mv),
            None if is_third_occurrence(&next)
                || (self.rank.result > Wdl::Draw && allows_repetition()) =>
            {
                Self::drawn(self.mv)
            }
            None => self,
        }
    }
}

pub fn rank_by_solution(
    ending: &SolvedEnding,
    record: &GameRecord,
    moves: &[Move],
) -> Vec<RootMove> {
    if ending.counts_to_mate() {
        return rank_by_dtm(ending, record, moves);
    }
    let distances: Vec<_> =
        moves.iter().map(|&mv| ending.dtz_after(record.position(), mv)).collect();
    rank_by_dtz(record, moves, &distances)
}

/// By distance to mate (DTM): the quickest mate or the longest defence comes first.
fn rank_by_dtm(ending: &SolvedEnding, record: &GameRecord, moves: &[Move]) -> Vec<RootMove> {
    let position = record.position();
    let is_strong_side = position.bare_king() != Some(position.side_to_move());
    let rank = |mv: Move| {
        let next = position.after(mv);
        let Some(plies) = ending.plies_to_mate_after(position, mv) else {
            return RootMove::drawn(mv);
        };
        let (result, score) = match next.halfmove_clock().saturating_add(plies) {
            ..=FIFTY_MOVES => (Wdl::Win, Score::mate_at(1 + plies as usize)),
            _ => (Wdl::CursedWin, Wdl::CursedWin.score(0)),
        };
        if is_strong_side {
            RootMove::new(mv, result, -(plies as i32), KnownScore::Exact(score))
        } else {
            RootMove::new(mv, -result, plies as i32, KnownScore::Exact(-score))
        }
    };
    moves.iter().map(|&mv| rank(mv).within_rules(record)).collect()
}

/// `None` without the `.rtbz` files for the position and all that its moves lead to.
pub fn rank_by_dtz_tables(
    tablebase: &Tablebase,
    record: &GameRecord,
    moves: &[Move],
) -> Option<Vec<RootMove>> {
    let position = record.position();
    tablebase.wdl(position)?;
    let distances = moves.iter().map(|&mv| tablebase.dtz(&position.after(mv)));
    Some(rank_by_dtz(record, moves, &distances.collect::<Option<Vec<_>>>()?))
}

/// The `.rtbw` files cannot count moves, so their result stands at any half-move count.
pub fn rank_by_wdl_tables(
    tablebase: &Tablebase,
    record: &GameRecord,
    moves: &[Move],
) -> Option<Vec<RootMove>> {
    let position = record.position();
    tablebase.wdl(position)?;
    let rank = |&mv: &Move| {
        let result = -tablebase.wdl(&position.after(mv))?;
        Some(RootMove::new(mv, result, 0, result.known_score(0)).within_rules(record))
    };
    moves.iter().map(rank).collect()
}

impl Wdl {
    /// `dtz` is in plies from the root, and 0 if it is not known.
    fn known_score(self, dtz: Ply) -> KnownScore {
        match self {
            Self::BlessedLoss | Self::Draw | Self::CursedWin => KnownScore::Exact(self.score(dtz)),
            _ => KnownScore::UnlessMate(self.score(dtz)),
        }
    }
}

/// `distances` are those of the positions after the `moves`.
fn rank_by_dtz(record: &GameRecord, moves: &[Move], distances: &[Dtz]) -> Vec<RootMove> {
    let rank = |(&mv, dtz): (&Move, &Dtz)| {
        let clock = record.position().after(mv).halfmove_clock();
        let result = -dtz.result_at(clock);
        // A capture or pawn move is progress in itself, however long the next phase is.
        let plies = if clock == 0 { 0 } else { dtz.plies.abs() };
        let tiebreak = match result {
            // The length of a defence counts only if the fifty-move rule could save the game
            // against a winner who takes twice as long as needed.
            Wdl::Loss if (2 * plies) as u32 + clock < FIFTY_MOVES => 0,
            _ if result < Wdl::Draw => plies,
            _ => -plies,
        };
        RootMove::new(mv, result, tiebreak, result.known_score(1 + plies as Ply))
            .within_rules(record)
    };
    let mut ranked: Vec<_> = moves.iter().zip(distances).map(rank).collect();

    // All wins compete, since the quickest capture is often a needless sacrifice. As the half-move
    // count rises, fewer moves still win. Only the quickest is taken after a repetition, and with
    // one piece each, where there is nothing to sacrifice.
    let quickest = ranked.iter().map(|it| it.rank).max();
    let needs_quickest = record.has_repeated() || has_one_piece_each(record.position());
    for root_move in ranked.iter_mut().filter(|it| it.rank.result >= Wdl::MaybeWin) {
        let is_safe = root_move.rank.result == Wdl::Win && !needs_quickest;
        root_move.must_mate = !is_safe && Some(root_move.rank) != quickest;
        root_move.rank = Rank { result: Wdl::Win, tiebreak: 0 };
    }
    ranked
}

fn has_one_piece_each(position: &Position) -> bool {
    let has_one_piece =
        |color| position.of_color(color).len() == 2 && position.has_non_pawn_pieces(color);
    Color::ALL.into_iter().all(has_one_piece)
}
