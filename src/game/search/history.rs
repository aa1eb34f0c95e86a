//! Statistics on which moves cause cutoffs, in several contexts.

use std::sync::atomic::{AtomicI16, AtomicU16, Ordering::Relaxed};

use bytemuck::Zeroable;

use super::node::Played;
use super::params::promise_per_gain;
use super::searcher::Searcher;
use crate::board::{Bitboard, Kind, Move, Piece, Position, Square};
use crate::game::hints::prefetch;

const PAWN_STRUCTURES: usize = 512;
/// How many plies back lie the moves that a quiet move is filed under.
const CONTINUATIONS: [isize; 3] = [1, 2, 4];

/// A running score that drifts towards its limit ever more slowly, so recent results count most.
/// Of two threads that add at the same moment, one may go unheard.
#[derive(Zeroable)]
#[repr(transparent)]
pub struct Statistic<const LIMIT: i32>(AtomicI16);

impl<const LIMIT: i32> Statistic<LIMIT> {
    pub fn get(&self) -> i32 {
        self.0.load(Relaxed).into()
    }

    pub fn add(&self, bonus: i32) {
        let (value, bonus) = (self.get(), bonus.clamp(-LIMIT, LIMIT));
        self.0.store((value + bonus - value * bonus.abs() / LIMIT) as i16, Relaxed);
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

/// The greatest change of the evaluation that a quiet move is credited with.
const MAX_GAIN: i32 = 200;

/// What is known of a quiet move, whatever came before it.
#[derive(Zeroable)]
#[repr(C)]
struct QuietRecord {
    success: Statistic<8192>,
    /// What it has lately done to the evaluation.
    gain: AtomicI16,
}

type ByArrival<const LIMIT: i32> = [Statistic<LIMIT>; PieceSquare::COUNT];

#[derive(Zeroable)]
#[repr(C)]
pub struct Histories {
    /// By colour, by which of its two squares are attacked, and by those squares.
    quiet: [[[QuietRecord; 64 * 64]; 4]; 2],
    /// By the victim's kind; the king's place stands for a promotion without one.
    noisy: [ByArrival<12288>; 6],
    by_pawns: [ByArrival<8192>; PAWN_STRUCTURES],
    /// By an earlier move. The last row stands for no move, and stays zero.
    continuation: [ByArrival<16384>; PieceSquare::COUNT + 1],
    /// The bits of the last quiet move that refuted each move.
    countermoves: [AtomicU16; PieceSquare::COUNT],
}

fn quiet_index(threatened: Bitboard, mv: Move) -> (usize, usize) {
    let danger = 2 * usize::from(threatened.has(mv.from())) + usize::from(threatened.has(mv.to()));
    // The moves of one piece lie side by side.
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

    pub fn add_to_noisy(&self, position: &Position, mv: Move, bonus: i32) {
        self.noisy[victim_index(position, mv)][PieceSquare::of(position, mv).index()].add(bonus);
    }
}

impl Searcher<'_> {
    fn continuation(&self, plies_back: isize) -> &ByArrival<16384> {
        let earlier = self.frame(-plies_back).played;
        &self.memory.histories.continuation
            [earlier.map_or(PieceSquare::COUNT, |it| it.arrival.index())]
    }

    /// Starts loading the rows that `quiet_history` will read.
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

    /// How well each quiet move has done in like positions.
    #[inline(always)]
    pub fn quiet_history(&self, position: &Position, threatened: Bitboard) -> impl Fn(Move) -> i32 {
        let quiet = &self.memory.histories.quiet[position.side_to_move().index()];
        let by_pawns = &self.memory.histories.by_pawns[pawn_index(position)];
        let [last, ours, earlier] = CONTINUATIONS.map(|plies_back| self.continuation(plies_back));
        move |mv| {
            let (danger, squares) = quiet_index(threatened, mv);
            let arrival = PieceSquare::of(position, mv).index();
            let record = &quiet[danger][squares];
            2 * record.success.get()
                + promise_per_gain() * i32::from(record.gain.load(Relaxed))
                + by_pawns[arrival].get()
                + last[arrival].get()
                + (6 * ours[arrival].get() + 5 * earlier[arrival].get()) / 8
        }
    }

    pub fn countermove(&self) -> Option<Move> {
        let last = self.frame(-1).played?;
        Move::from_bits(self.memory.histories.countermoves[last.arrival.index()].load(Relaxed))
    }

    /// Remembers the current node's best move, which is quiet, as a killer and a countermove.
    pub fn note_refutation(&mut self, mv: Move) {
        self.frame_mut(0).killer = Some(mv);
        if let Some(last) = self.frame(-1).played {
            self.memory.histories.countermoves[last.arrival.index()].store(mv.bits(), Relaxed);
        }
    }

    /// Credits a move of the current node, in every table that files it.
    pub fn add_to_history(&self, position: &Position, mv: Move, bonus: i32) {
        if position.is_noisy(mv) {
            return self.memory.histories.add_to_noisy(position, mv, bonus);
        }
        let arrival = PieceSquare::of(position, mv);
        self.add_to_quiet(0, mv, arrival, bonus / 2);
        self.add_to_continuations(0, arrival, bonus);
        self.memory.histories.by_pawns[pawn_index(position)][arrival.index()].add(bonus / 2);
    }

    fn quiet_record(&self, offset: isize, mv: Move, arrival: PieceSquare) -> &QuietRecord {
        let (danger, squares) = quiet_index(self.frame(offset).threatened, mv);
        &self.memory.histories.quiet[arrival.0.color().index()][danger][squares]
    }

    /// Credits a quiet move made at the frame `offset`.
    pub fn add_to_quiet(&self, offset: isize, mv: Move, arrival: PieceSquare, bonus: i32) {
        self.quiet_record(offset, mv, arrival).success.add(bonus);
    }

    /// Notes that the `last` move, a quiet one, has raised its side's evaluation by `gain`.
    pub fn note_gain(&self, last: Played, gain: i32) {
        let known = &self.quiet_record(-1, last.mv, last.arrival).gain;
        known.store((known.load(Relaxed) + gain.clamp(-MAX_GAIN, MAX_GAIN) as i16) / 2, Relaxed);
    }

    pub fn add_to_continuations(&self, offset: isize, arrival: PieceSquare, bonus: i32) {
        for plies_back in CONTINUATIONS {
            if let Some(earlier) = self.frame(offset - plies_back).played {
                self.memory.histories.continuation[earlier.arrival.index()][arrival.index()]
                    .add(bonus);
            }
        }
    }
}
