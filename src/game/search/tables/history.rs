//! The history heuristic: statistics on which moves cause cutoffs, in several contexts.

use bytemuck::Zeroable;

use super::statistic::{PieceSquare, Statistic};
use crate::board::{Bitboard, Color, Move, Piece, PieceKind, Position, Square};
use crate::game::memory::prefetch;
use crate::game::search::params::*;

/// Continuation history pairs a quiet move with the moves that were made so many plies before it.
pub const CONTINUATION_PLIES: [u8; 4] = [1, 2, 4, 6];
/// Those earlier moves.
pub type Continuations = [EarlierMove; CONTINUATION_PLIES.len()];

/// A move as the context of later ones. What should follow it depends not only on its piece and
/// square, but also on whether it was noisy, and whether it answered a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EarlierMove(u16);

impl EarlierMove {
    const COUNT: usize = 4 * PieceSquare::COUNT;
    /// Stands for a null move, and for a move before the root.
    pub const NONE: Self = Self(Self::COUNT as u16);

    #[inline(always)]
    pub fn of(position: &Position, mv: Move) -> Self {
        let kind = 2 * usize::from(position.in_check()) + usize::from(position.is_noisy(mv));
        Self((kind * PieceSquare::COUNT + PieceSquare::of(position, mv).index()) as u16)
    }
}

/// A short hash of the pawns of both sides.
#[derive(Clone, Copy)]
pub struct PawnStructure(u16);

impl PawnStructure {
    const COUNT: usize = 512;

    pub fn of(position: &Position) -> Self {
        Self(position.structure_keys().parts()[0])
    }
}

type PieceToHistory<const LIMIT: i32> = [Statistic<LIMIT>; PieceSquare::COUNT];

/// All the tables of move statistics.
#[derive(Zeroable)]
#[repr(C)]
pub struct Histories {
    /// Butterfly history: by colour, by which of a move's squares are attacked, and by its squares.
    butterfly: [[[Statistic<8192>; 64 * 64]; 4]; 2],
    /// Capture history, by the victim; the king's place stands for a promotion without one.
    capture: [PieceToHistory<12288>; 6],
    /// Pawn history, by the pawn structure.
    pawn: [PieceToHistory<8192>; PawnStructure::COUNT],
    /// Continuation history, by an earlier move. The last row stands for none, and stays zero.
    continuation: [PieceToHistory<16384>; EarlierMove::COUNT + 1],
}

impl Histories {
    #[inline(always)]
    fn butterfly(&self, color: Color, threatened: Bitboard, mv: Move) -> &Statistic<8192> {
        let from = mv.from();
        let to = mv.to();
        let danger = 2 * usize::from(threatened.has(from)) + usize::from(threatened.has(to));
        // The moves of one piece lie side by side.
        &self.butterfly[color.index()][danger][from.index() * Square::COUNT + to.index()]
    }

    fn capture(&self, victim: Option<PieceKind>, piece_to: PieceSquare) -> &Statistic<12288> {
        &self.capture[victim.unwrap_or(PieceKind::King).index()][piece_to.index()]
    }

    fn pawn_row(&self, pawns: PawnStructure) -> &PieceToHistory<8192> {
        &self.pawn[usize::from(pawns.0) % PawnStructure::COUNT]
    }

    fn continuation_row(&self, earlier: EarlierMove) -> &PieceToHistory<16384> {
        &self.continuation[usize::from(earlier.0)]
    }

    pub fn noisy_score(&self, position: &Position, mv: Move) -> i32 {
        self.capture(position.captured(mv), PieceSquare::of(position, mv)).get()
    }

    /// Starts loading the rows that `quiet_scores` will read.
    #[inline(always)]
    pub fn prefetch_quiet_scores(&self, position: &Position, earlier: Continuations) {
        let pawn = self.pawn_row(PawnStructure::of(position));
        let rows = earlier.map(|it| self.continuation_row(it));
        for kind in PieceKind::ALL {
            let first = Piece::new(position.side_to_move(), kind).index() * Square::COUNT;
            for index in [first, first + Square::COUNT / 2] {
                prefetch(&pawn[index]);
                for row in rows {
                    prefetch(&row[index]);
                }
            }
        }
    }

    /// How well each quiet move has done in similar positions. The opponent attacks `threatened`.
    #[inline(always)]
    pub fn quiet_scores(
        &self,
        position: &Position,
        threatened: Bitboard,
        earlier: Continuations,
    ) -> impl Fn(Move) -> i32 {
        let us = position.side_to_move();
        let pawn = self.pawn_row(PawnStructure::of(position));
        let rows = earlier.map(|it| self.continuation_row(it));
        let weights = [
            history_weight_1_ply(),
            history_weight_2_plies(),
            history_weight_4_plies(),
            history_weight_6_plies(),
        ];
        move |mv| {
            let piece_to = PieceSquare::of(position, mv).index();
            let continuations = rows.iter().zip(weights);
            let sum = history_weight_butterfly() * self.butterfly(us, threatened, mv).get()
                + history_weight_pawn() * pawn[piece_to].get()
                + continuations.map(|(row, weight)| weight * row[piece_to].get()).sum::<i32>();
            sum / 32
        }
    }

    /// Adds the `bonus` to a move of `position`, in every table that has an entry for it.
    pub fn update(
        &self,
        position: &Position,
        threatened: Bitboard,
        earlier: Continuations,
        mv: Move,
        bonus: i32,
    ) {
        let piece_to = PieceSquare::of(position, mv);
        if position.is_noisy(mv) {
            return self.update_capture(position.captured(mv), piece_to, bonus);
        }
        self.update_butterfly(piece_to.color(), threatened, mv, bonus / 2);
        self.update_continuations(earlier, piece_to, bonus);
        self.update_pawn(PawnStructure::of(position), piece_to, bonus / 2);
    }

    pub fn update_capture(&self, victim: Option<PieceKind>, piece_to: PieceSquare, bonus: i32) {
        self.capture(victim, piece_to).add(bonus);
    }

    pub fn update_butterfly(&self, color: Color, threatened: Bitboard, mv: Move, bonus: i32) {
        self.butterfly(color, threatened, mv).add(bonus);
    }

    pub fn update_pawn(&self, pawns: PawnStructure, piece_to: PieceSquare, bonus: i32) {
        self.pawn_row(pawns)[piece_to.index()].add(bonus);
    }

    pub fn update_continuations(&self, earlier: Continuations, piece_to: PieceSquare, bonus: i32) {
        for earlier in earlier.into_iter().filter(|&it| it != EarlierMove::NONE) {
            self.continuation_row(earlier)[piece_to.index()].add(bonus);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_is_remembered_best_in_the_context_where_it_worked() {
        let histories: Box<Histories> = bytemuck::zeroed_box();
        let start = Position::default();
        let [good, other, last] = ["Nf3", "Nc3", "e4"].map(|text| start.parse_move(text).unwrap());
        let none = [EarlierMove::NONE; _];
        let mut after_last = none;
        after_last[0] = EarlierMove::of(&start, last);
        histories.update(&start, Bitboard::EMPTY, after_last, good, 1000);
        let score = |earlier, mv| histories.quiet_scores(&start, Bitboard::EMPTY, earlier)(mv);
        assert!(score(after_last, good) > score(none, good) && score(none, good) > 0);
        assert_eq!(score(after_last, other), 0);
    }

    #[test]
    fn a_capture_and_an_answer_to_check_are_contexts_of_their_own() {
        let context = |ranks: &str| {
            let position = Position::from_fen(&format!("{ranks}/2B1K3 w")).unwrap();
            EarlierMove::of(&position, position.parse_move("c1e3").unwrap())
        };
        let quiet = context("k7/8/8/8/8/8/8");
        let capture = context("k7/8/8/8/8/4p3/8");
        let evasion = context("k3r3/8/8/8/8/8/8");
        assert_eq!(quiet, context("k7/p7/8/8/8/8/8"));
        assert!(quiet != capture && quiet != evasion && capture != evasion);
    }
}
