//! The three phases of a game.

use std::ops::{Index, IndexMut};

use serde::Serialize;

use crate::board::{Bitboard, Color, PieceKind, Position};

/// The armies have met once the mixedness passes this.
const MAX_OPENING_MIXEDNESS: i32 = 150;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GamePhase {
    Opening,
    Middlegame,
    Ending,
}

impl GamePhase {
    pub const ALL: [Self; 3] = [Self::Opening, Self::Middlegame, Self::Ending];

    /// By Lichess's rule: the pieces that are left, those still at home, and how the armies mix.
    pub fn of(position: &Position) -> Self {
        let pieces = position.occupied()
            & !position.of_kind(PieceKind::Pawn)
            & !position.of_kind(PieceKind::King);
        let is_developed = |color: Color| {
            (position.of_color(color) & Bitboard::rank(color.relative_rank(0))).len() < 4
        };
        match pieces.len() {
            ..=6 => Self::Ending,
            7..=10 => Self::Middlegame,
            _ if mixedness(position) > MAX_OPENING_MIXEDNESS => Self::Middlegame,
            _ if Color::ALL.into_iter().any(is_developed) => Self::Middlegame,
            _ => Self::Opening,
        }
    }

    /// Exercises are stored with these names, so a released one never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Opening => "opening",
            Self::Middlegame => "middlegame",
            Self::Ending => "ending",
        }
    }
}

/// A value for each phase.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ByPhase<T> {
    opening: T,
    middlegame: T,
    ending: T,
}

impl<T> ByPhase<T> {
    pub fn from_fn(value: impl Fn(GamePhase) -> T) -> Self {
        let [opening, middlegame, ending] = GamePhase::ALL.map(value);
        Self { opening, middlegame, ending }
    }
}

impl<T> Index<GamePhase> for ByPhase<T> {
    type Output = T;

    fn index(&self, phase: GamePhase) -> &T {
        match phase {
            GamePhase::Opening => &self.opening,
            GamePhase::Middlegame => &self.middlegame,
            GamePhase::Ending => &self.ending,
        }
    }
}

impl<T> IndexMut<GamePhase> for ByPhase<T> {
    fn index_mut(&mut self, phase: GamePhase) -> &mut T {
        match phase {
            GamePhase::Opening => &mut self.opening,
            GamePhase::Middlegame => &mut self.middlegame,
            GamePhase::Ending => &mut self.ending,
        }
    }
}

/// Lichess's measure of how far the two armies have moved into each other. It is a sum over the 49
/// blocks of two by two squares.
fn mixedness(position: &Position) -> i32 {
    const CORNER_BLOCK: u64 = 0x0303;
    let mut sum = 0;
    for rank in 0..7 {
        for file in 0..7 {
            let block = Bitboard(CORNER_BLOCK << (8 * rank + file));
            let [white, black] = Color::ALL.map(|color| (position.of_color(color) & block).len());
            sum += block_mixedness(white, black, rank + 1);
        }
    }
    sum
}

/// For a block with so many `white` and `black` pieces, whose lower `rank` counts from 1.
fn block_mixedness(white: u32, black: u32, rank: i32) -> i32 {
    match (white, black) {
        (0, 1) => 1 + rank,
        (0, 2) if rank < 6 => 8 - rank,
        (0, 3 | 4) if rank < 7 => 10 - rank,
        (1, 0) => 9 - rank,
        (1, 1) => 5 + (4 - rank).abs(),
        (1, 2) => 11 - rank,
        (1, 3) => 12 - rank,
        (2, 0) if rank > 2 => rank,
        (2, 1) => 3 + rank,
        (2, 2) => 7,
        (3 | 4, 0) if rank > 1 => 2 + rank,
        (3, 1) => 4 + rank,
        _ => 0,
    }
}
