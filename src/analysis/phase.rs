//! The three phases of a game.

use crate::board::{Bitboard, Color, Kind, Position};

const LAST_OPENING_MOVE: u32 = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GamePhase {
    Opening,
    Middlegame,
    Ending,
}

impl GamePhase {
    pub const ALL: [Self; 3] = [Self::Opening, Self::Middlegame, Self::Ending];

    /// By Lichess's counts of the pieces that are left, and of those still at home.
    pub fn of(position: &Position) -> Self {
        let officers =
            position.occupied() & !position.of_kind(Kind::Pawn) & !position.of_kind(Kind::King);
        let is_developed = |color: Color| {
            (position.of_color(color) & Bitboard::rank(color.relative_rank(0))).len() < 4
        };
        match officers.len() {
            ..=6 => Self::Ending,
            7..=10 => Self::Middlegame,
            _ if position.move_number() > LAST_OPENING_MOVE => Self::Middlegame,
            _ if Color::ALL.into_iter().any(is_developed) => Self::Middlegame,
            _ => Self::Opening,
        }
    }

    pub fn name(self) -> &'static str {
        ["opening", "middlegame", "ending"][self as usize]
    }
}
