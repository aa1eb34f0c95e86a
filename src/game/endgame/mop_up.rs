//! Mop-up evaluation, for mating a bare king. The evaluators know that such an ending is won, but
//! their scores hardly rise as the mate comes nearer, so they cannot guide the search there.

use crate::board::{Bitboard, Color, PieceKind, PlacedPiece, Position};

/// The base score. It is far above the network's for a won ending, so the search heads here.
const WON: i32 = 5000;
/// From this half-move count on, the shortest way to mate is taken, even if it repeats a position.
const HURRY_FROM_CLOCK: u32 = 60;

/// Whether the side to move is sure to mate a bare king, with time to choose its way.
pub fn is_mopping_up(position: &Position) -> bool {
    let us = position.side_to_move();
    position.bare_king() == Some(!us)
        && can_force_mate(position, us)
        && position.halfmove_clock() < HURRY_FROM_CLOCK
}

/// Whether the non-pawn pieces of `strong` are enough to mate a bare king.
fn can_force_mate(position: &Position, strong: Color) -> bool {
    let [_, knights, bishops, rooks, queens, _] =
        PieceKind::ALL.map(|kind| position.pieces(strong, kind));
    (rooks | queens).any()
        || bishops.spans_both_colors()
        || (bishops.any() && knights.any())
        || knights.len() >= 3
}

/// The score for the side to move, if one king is bare and the other side can force mate.
#[inline]
pub fn mop_up(position: &Position) -> Option<i32> {
    let weak = position.bare_king().filter(|&weak| can_force_mate(position, !weak))?;
    let score = progress(position, !weak);
    if position.side_to_move() != weak {
        Some(score)
    } else if position.has_legal_move() {
        Some(-score)
    } else {
        Some(0)
    }
}

/// The score for the `strong` side. It rises as the bare king is cornered and the kings draw near.
fn progress(position: &Position, strong: Color) -> i32 {
    let strong_king = position.king(strong);
    let weak_king = position.king(!strong);
    let bishops = position.of_kind(PieceKind::Bishop);
    let from_centre = weak_king.steps_from_centre();
    let has_major = (position.of_kind(PieceKind::Rook) | position.of_kind(PieceKind::Queen)).any();
    let cornering = if has_major || bishops.is_empty() || bishops.spans_both_colors() {
        30 * from_centre
    } else {
        // Mate can be forced only in a corner of the bishop's colour.
        let is_dark = (bishops & Bitboard::LIGHT_SQUARES).is_empty();
        let file = if is_dark { weak_king.file() } else { 7 - weak_king.file() };
        // The corner itself is worth little, or a pawn would rather become a bishop than a queen.
        240 * (i32::from((file + weak_king.rank()).abs_diff(7)) - 6) + 20 * from_centre
    };
    let worth = |(piece, square): PlacedPiece| match piece.kind() {
        PieceKind::Pawn => 100 + 20 * i32::from(square.relative_to(strong).rank()),
        // Knights are no use from afar.
        PieceKind::Knight => {
            PieceKind::Knight.exchange_value() - 10 * i32::from(square.distance(weak_king))
        }
        kind => kind.exchange_value(),
    };
    let material: i32 = position.placements().map(worth).sum();
    WON + material + cornering - 30 * i32::from(strong_king.distance(weak_king))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Engine;

    #[test]
    fn the_farthest_forced_mate_outranks_pawns_that_have_yet_to_promote() {
        let mut evaluator = Engine::new(1).unwrap().network_evaluator();
        let [mate, pawns] = ["7k/8/8/8/8/8/8/KBN5 w", "7k/PPP5/8/8/8/8/8/K1NN4 w"]
            .map(|fen| evaluator.assess(&Position::from_fen(fen).unwrap()).as_centipawns());
        assert!(mate > pawns, "{mate} against {pawns}");
    }
}
