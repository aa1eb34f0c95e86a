//! A move as the script of the HTML report reads it. The script knows no rules of chess, so each
//! move says which squares it changes.

use serde::Serialize;
#[cfg(test)]
use ts_rs::TS;

use crate::board::{Move, Position, Square};
use crate::formats::pgn::Movetext;

/// A move's SAN, a space, and each changed square with its new piece or `-`, as in `Nf3 g1-f3N`.
/// The square that the piece leaves comes first, and the one that it reaches last.
#[derive(PartialEq, Serialize)]
#[cfg_attr(test, derive(TS))]
pub struct Step(String);

impl Step {
    /// `None` is a null move.
    pub fn new(position: &Position, mv: Option<Move>) -> Self {
        let Some(mv) = mv else { return Self("-- ".to_owned()) };
        let next = position.after(mv);
        let landing = position.landing_square(mv);
        let is_other_change = |&square: &Square| {
            square != landing && next.piece_at(square) != position.piece_at(square)
        };
        let others = (position.occupied() | next.occupied()).into_iter().filter(is_other_change);
        let mut text = format!("{} {}-", position.san(mv), mv.from());
        // In castling, the rook's old square comes second.
        let rook = mv.is_castling().then_some(mv.to());
        text.extend(rook.map(|square| format!("{square}-")));
        for square in others.chain([landing]) {
            match next.piece_at(square) {
                Some(piece) => text += &format!("{square}{}", piece.letter()),
                None if square != mv.from() && Some(square) != rook => {
                    text += &format!("{square}-")
                }
                None => {}
            }
        }
        Self(text)
    }

    pub fn line(start: &Position, moves: &[Move]) -> Vec<Self> {
        let line = Movetext::of(moves.iter().copied());
        line.walk(start).map(|(position, turn)| Self::new(&position, turn.mv)).collect()
    }

    /// The changes that set up a `position` on an empty board.
    pub fn placement(position: &Position) -> String {
        position.placements().map(|(piece, square)| format!("{square}{}", piece.letter())).collect()
    }
}
