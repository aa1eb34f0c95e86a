//! Statistics on which moves cause cutoffs, in several contexts.

use bytemuck::{Pod, Zeroable};

use super::searcher::Searcher;
use crate::board::{Bitboard, Kind, Move, Piece, Position, Square};
use crate::game::hints::prefetch;

const PAWN_STRUCTURES: usize = 512;
/// How many plies back lie the moves that a quiet move is filed under.
const CONTINUATIONS: [isize; 3] = [1, 2, 4];

/// A running score that drifts towards its limit ever more slowly, so recent results count most.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Statistic<const LIMIT: i32>(i16);

impl<const LIMIT: i32> Statistic<LIMIT> {
    pub fn get(self) -> i32 {
        self.0.into()
    }

    pub fn add(&mut self, bonus: i32) {
        let bonus = bonus.clamp(-LIMIT, LIMIT);
        self.0 = (self.get() + bonus - self.get() * bonus.abs() / LIMIT) as i16;
    }
}

/// A piece and the square that it moves to.
#[derive(Clone, Copy)]
pub struct PieceSquare(Piece, Square);

impl PieceSquare {
    pub const COUNT: usize = Piece::COUNT * Square::COUNT;

    pub fn of(position: &Position, mv: Move) -> Self {
        Self(position.mover(mv), mv.to())
    }

    pub fn index(self) -> usize {
        self.0.index() * Square::COUNT + self.1.index()
    }
}

type ByArrival<const LIMIT: i32> = [Statistic<LIMIT>; PieceSquare::COUNT];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Histories {
    /// By colour, by which of its two squares are attacked, and by those squares.
    quiet: [[[Statistic<8192>; 64 * 64]; 4]; 2],
    /// By the victim's kind; the king's place stands for a promotion without one.
    noisy: [ByArrival<12288>; 6],
    by_pawns: [ByArrival<8192>; PAWN_STRUCTURES],
    /// By an earlier move. The last row stands for no move, and stays zero.
    continuation: [ByArrival<16384>; PieceSquare::COUNT + 1],
}

fn quiet_index(threatened: Bitboard, mv: Move) -> (usize, usize) {
    let danger = 2 * usize::from(threatened.has(mv.from())) + usize::from(threatened.has(mv.to()));
    // The moves of one piece lie side by side, in two cache lines.
    (danger, mv.from().index() * Square::COUNT + mv.to().index())
}

fn victim_index(position: &Position, mv: Move) -> usize {
    position.victim(mv).map_or(5, |kind| kind.index())
}

fn pawn_index(position: &Position) -> usize {
    usize::from(position.structure_keys().parts()[0]) % PAWN_STRUCTURES
}

impl Histories {
    pub fn of_noisy(&self, position: &Position, mv: Move) -> i32 {
        self.noisy[victim_index(position, mv)][PieceSquare::of(position, mv).index()].get()
    }

    pub fn add_to_noisy(&mut self, position: &Position, mv: Move, bonus: i32) {
        self.noisy[victim_index(position, mv)][PieceSquare::of(position, mv).index()].add(bonus);
    }
}

impl Searcher<'_> {
    fn continuation(&self, plies_back: isize) -> &ByArrival<16384> {
        let earlier = self.frame(-plies_back).played;
        &self.memory.histories.continuation
            [earlier.map_or(PieceSquare::COUNT, |it| it.arrival.index())]
    }

    /// Starts loading the rows that `quiet_ordering` will read.
    #[inline(always)]
    pub fn prefetch_history(&self, position: &Position) {
        let by_pawns = &self.memory.histories.by_pawns[pawn_index(position)];
        let continuations = CONTINUATIONS.map(|plies_back| self.continuation(plies_back));
        for kind in Kind::ALL {
            let first = Piece::new(position.side_to_move(), kind).index() * Square::COUNT;
            for index in [first, first + Square::COUNT / 2] {
                prefetch(&by_pawns[index]);
                continuations.iter().for_each(|row| prefetch(&row[index]));
            }
        }
    }

    /// The history by which a quiet move is pruned and reduced.
    #[inline(always)]
    pub fn quiet_history(&self, position: &Position, mv: Move) -> i32 {
        let (danger, squares) = quiet_index(self.frame(0).threatened, mv);
        let arrival = PieceSquare::of(position, mv).index();
        2 * self.memory.histories.quiet[position.side_to_move().index()][danger][squares].get()
            + self.continuation(1)[arrival].get()
            + self.continuation(2)[arrival].get()
    }

    /// The fuller history by which quiet moves are ordered.
    #[inline(always)]
    pub fn quiet_ordering(
        &self,
        position: &Position,
        threatened: Bitboard,
    ) -> impl Fn(Move) -> i32 {
        let quiet = &self.memory.histories.quiet[position.side_to_move().index()];
        let by_pawns = &self.memory.histories.by_pawns[pawn_index(position)];
        let [last, ours, earlier] = CONTINUATIONS.map(|plies_back| self.continuation(plies_back));
        move |mv| {
            let (danger, squares) = quiet_index(threatened, mv);
            let arrival = PieceSquare::of(position, mv).index();
            2 * quiet[danger][squares].get()
                + by_pawns[arrival].get()
                + last[arrival].get()
                + ours[arrival].get()
                + earlier[arrival].get() / 2
        }
    }

    /// Credits a move of the current node, in every table that files it.
    pub fn add_to_history(&mut self, position: &Position, mv: Move, bonus: i32) {
        if position.is_noisy(mv) {
            return self.memory.histories.add_to_noisy(position, mv, bonus);
        }
        let arrival = PieceSquare::of(position, mv);
        self.add_to_quiet(0, mv, arrival, bonus / 2);
        self.add_to_continuations(0, arrival, bonus);
        self.memory.histories.by_pawns[pawn_index(position)][arrival.index()].add(bonus / 2);
    }

    /// Credits a quiet move made at the frame `offset`.
    pub fn add_to_quiet(&mut self, offset: isize, mv: Move, arrival: PieceSquare, bonus: i32) {
        let (danger, squares) = quiet_index(self.frame(offset).threatened, mv);
        self.memory.histories.quiet[arrival.0.color().index()][danger][squares].add(bonus);
    }

    pub fn add_to_continuations(&mut self, offset: isize, arrival: PieceSquare, bonus: i32) {
        for plies_back in CONTINUATIONS {
            if let Some(earlier) = self.frame(offset - plies_back).played {
                self.memory.histories.continuation[earlier.arrival.index()][arrival.index()]
                    .add(bonus);
            }
        }
    }
}
