//! Won endings. Few games get as far as a basic mate, so the model knows too little of them, and
//! a level mixes its moves with those of a search.

use std::ops::Range;

use super::level::Rating;
use crate::board::{Move, Outcome, PieceKind, Position};

/// The lead, in centipawns, from which a game against king and pawns is a matter of technique.
const WINNING_LEAD: i32 = 450;
/// The ratings between which people learn to win with each kind of material.
const WITH_TWO_ROOKS: Range<Rating> = Rating(100)..Rating(600);
const WITH_QUEEN: Range<Rating> = Rating(200)..Rating(1050);
const WITH_ROOK: Range<Rating> = Rating(500)..Rating(1400);
const WITH_PAWNS: Range<Rating> = Rating(700)..Rating(1500);
const WITH_MINOR_PIECES: Range<Rating> = Rating(900)..Rating(2000);
/// The ratings between which people learn to look for stalemate before they move.
const AVOIDING_STALEMATE: Range<Rating> = Rating(600)..Rating(1400);
/// A player who gets nowhere tries harder, and gains this much rating for each ply without progress.
const RATING_PER_IDLE_PLY: u16 = 5;

/// The probability that a level plays the search's best move in this `position`.
pub fn best_move_share(position: &Position, rating: Rating) -> f32 {
    let us = position.side_to_move();
    let lead = position.material(us) - position.material(!us);
    if position.has_non_pawn_pieces(!us)
        || (lead < WINNING_LEAD && position.bare_king() != Some(!us))
    {
        return 0.0;
    }
    let rooks = position.pieces(us, PieceKind::Rook);
    let learning = if rooks.has_several() {
        WITH_TWO_ROOKS
    } else if position.pieces(us, PieceKind::Queen).any() {
        WITH_QUEEN
    } else if rooks.any() {
        WITH_ROOK
    } else if position.pieces(us, PieceKind::Pawn).any() {
        WITH_PAWNS
    } else {
        WITH_MINOR_PIECES
    };
    let effort = RATING_PER_IDLE_PLY * position.halfmove_clock().min(100) as u16;
    Rating(rating.0 + effort).progress(learning.start, learning.end)
}

/// The probability that a level looks for stalemate in this `position`.
///
/// The model stalemates about as often as it blunders, since it has seen few chances to. That is
/// too often for a long mate, as with two bishops, where nearly every move offers such a chance.
pub fn stalemate_awareness(position: &Position, rating: Rating) -> f32 {
    let is_ahead = position.material_lead(position.side_to_move()) > 0;
    if is_ahead { rating.progress(AVOIDING_STALEMATE.start, AVOIDING_STALEMATE.end) } else { 0.0 }
}

pub fn is_stalemate(position: &Position, mv: Move) -> bool {
    position.after(mv).outcome() == Some(Outcome::Stalemate)
}

/// Whether `mv` is a stalemate with material to spare. Even people who can mate with a lone
/// queen play such moves without looking.
pub fn is_careless_stalemate(position: &Position, mv: Move) -> bool {
    let us = position.side_to_move();
    position.material(us) - position.material(!us) > PieceKind::Queen.exchange_value()
        && is_stalemate(position, mv)
}
