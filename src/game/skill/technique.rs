//! Won endings. Few games get as far as a basic mate, so the model knows too little of them, and
//! a level mixes its moves with those of a search.

use super::level::Rating;
use crate::board::{Move, Outcome, PieceKind, Position};

/// The lead, in centipawns, from which a game against king and pawns is a matter of technique.
const WINNING_LEAD: i32 = 450;
/// The ratings between which people learn to win with a queen, with a rook, and with less.
const WITH_QUEEN: [Rating; 2] = [Rating(200), Rating(1050)];
const WITH_ROOK: [Rating; 2] = [Rating(500), Rating(1400)];
const WITH_LESS: [Rating; 2] = [Rating(700), Rating(2000)];
/// A player who gets nowhere tries harder: by so many rating points for each idle ply.
const CONCENTRATION: u16 = 5;

/// The part of the moves in this `position` that are found by technique.
pub fn share(position: &Position, rating: Rating) -> f32 {
    let us = position.side_to_move();
    let lead = position.material(us) - position.material(!us);
    if position.has_non_pawn_pieces(!us)
        || (lead < WINNING_LEAD && position.bare_king() != Some(!us))
    {
        return 0.0;
    }
    let [first, last] =
        match [PieceKind::Queen, PieceKind::Rook].map(|it| position.pieces(us, it).any()) {
            [true, _] => WITH_QUEEN,
            [_, true] => WITH_ROOK,
            _ => WITH_LESS,
        };
    let effort = CONCENTRATION * position.halfmove_clock().min(100) as u16;
    Rating(rating.0 + effort).progress(first, last)
}

/// Whether `mv` is a stalemate with material to spare. People who know the drill for a lone
/// queen still play those, without looking.
pub fn is_careless_stalemate(position: &Position, mv: Move) -> bool {
    let us = position.side_to_move();
    position.material(us) - position.material(!us) > PieceKind::Queen.exchange_value()
        && position.after(mv).outcome() == Some(Outcome::Stalemate)
}
