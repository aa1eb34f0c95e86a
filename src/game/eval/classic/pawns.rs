//! The pawn terms.

use super::{Term, Terms};
use crate::board::{Bitboard, CastlingSide, Color, PieceKind, Position};

pub fn score(position: &Position, us: Color, terms: &mut Terms) {
    let pawns = position.pieces(us, PieceKind::Pawn);
    let defended = PieceKind::ALL
        .into_iter()
        .fold(Bitboard::EMPTY, |all, kind| all | position.attacks_by(us, kind));
    terms.add(Term::PawnIsolated, -15, (pawns & !defended).len());
    terms.add(Term::PawnBlocked, -40, (pawns.forward(us) & position.occupied()).len());
    for file in 0..8 {
        terms.add(Term::PawnDoubled, -20, (pawns & Bitboard::file(file)).len().saturating_sub(1));
    }

    let files = if CastlingSide::nearest_to(position.king(us)) == CastlingSide::King {
        [5, 6, 7]
    } else {
        [0, 1, 2]
    };
    let wing = files.map(|file| pawns & Bitboard::file(file));
    if wing.iter().all(|on_file| on_file.is_empty()) {
        terms.add(Term::PawnShield, -45, true);
    } else {
        let near_home = Bitboard::rank(us.relative_rank(1)) | Bitboard::rank(us.relative_rank(2));
        for on_file in wing {
            terms.add(Term::PawnShield, -10, (on_file & near_home).is_empty());
        }
    }
}
