//! The king terms.

use super::{Term, Terms};
use crate::board::{CastlingSide, Color, PieceKind, Position, attacks};

pub fn score(position: &Position, us: Color, terms: &mut Terms) {
    let king = position.king(us);
    if !has_castled(position, us) {
        let is_lost = |side| position.castling_rook(us, side).is_none();
        let weight = match (is_lost(CastlingSide::King), is_lost(CastlingSide::Queen)) {
            (true, true) => -35,
            (true, false) => -25,
            (false, true) => -20,
            (false, false) => 0,
        };
        terms.add(Term::CastlingRights, weight, true);
        terms.add(Term::NotCastled, -40, true);
    }
    terms.add(Term::KingUncovered, -30, (attacks::king(king) & !position.of_color(us)).len() >= 4);
    terms.add(Term::KingInCheck, -50, position.in_check() && position.side_to_move() == us);
}

/// Whether the king looks castled: the king stands on a wing, with no rook left in the corner.
fn has_castled(position: &Position, us: Color) -> bool {
    let king = position.king(us);
    let shut_in =
        CastlingSide::nearest_to(king).beside(king) & position.pieces(us, PieceKind::Rook);
    king.relative_to(us).rank() <= 1
        && !(3..=5).contains(&king.file())
        && shut_in.is_empty()
        && (position.castling_rooks() & position.of_color(us)).is_empty()
}
