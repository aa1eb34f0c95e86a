//! Material, placement, and the terms of rooks, bishops, knights and queens.

use super::{Term, Terms};
use crate::board::{Bitboard, CastlingSide, Color, PieceKind, Position, Square, attacks};

const MATERIAL: [i32; 6] = [100, 320, 330, 500, 900, 20_000];
/// The mobility bonus for each square that a piece can move to.
const PER_SQUARE: i32 = 2;
/// The king comes out once the opponent's non-pawn pieces are worth no more than this.
const ENDING_MATERIAL: i32 = 1330;

pub fn score(position: &Position, us: Color, terms: &mut Terms) {
    let worth = |kind: PieceKind| MATERIAL[kind.index()] * position.pieces(!us, kind).len() as i32;
    let is_ending = PieceKind::PROMOTIONS.into_iter().map(worth).sum::<i32>() <= ENDING_MATERIAL;
    for kind in PieceKind::ALL {
        terms.add(Term::Material, MATERIAL[kind.index()], position.pieces(us, kind).len());
        for square in position.pieces(us, kind) {
            terms.add(Term::Placement, placement(kind, square.relative_to(us), is_ending), true);
        }
    }

    let reach =
        |kind, from| attacks::of(us, kind, from, position.occupied()) & !position.of_color(us);
    for from in position.pieces(us, PieceKind::Knight) {
        terms.add(Term::KnightMobility, PER_SQUARE, reach(PieceKind::Knight, from).len());
    }
    for from in position.pieces(us, PieceKind::Bishop) {
        terms.add(Term::BishopMobility, PER_SQUARE, reach(PieceKind::Bishop, from).len());
        terms.add(Term::BishopBlocked, -150, is_shut_in(position, us, from));
    }
    for from in position.pieces(us, PieceKind::Queen) {
        terms.add(Term::QueenMobility, PER_SQUARE, reach(PieceKind::Queen, from).len());
        terms.add(Term::QueenAttacked, -40, position.is_attacked_by(!us, from));
    }
    let rooks = position.pieces(us, PieceKind::Rook);
    for from in rooks {
        score_rook(position, us, from, reach(PieceKind::Rook, from), terms);
    }
    let are_aligned = rooks.into_iter().any(|rook| (attacks::orthogonals(rook) & rooks).any());
    terms.add(Term::RooksAligned, 5, are_aligned);
    terms.add(Term::BishopPair, 40, position.pieces(us, PieceKind::Bishop).has_several());
    terms.add(Term::KnightPair, 10, position.pieces(us, PieceKind::Knight).has_several());
}

/// The value of a square, as White sees it.
fn placement(kind: PieceKind, square: Square, is_ending: bool) -> i32 {
    let centrality = 3 - square.steps_from_centre();
    let rank = i32::from(square.rank());
    match kind {
        PieceKind::Pawn => 2 * (rank - 1) * (rank - 1) + 4 * centrality,
        PieceKind::Knight => 10 * centrality,
        PieceKind::Bishop => 5 * centrality,
        PieceKind::Rook => 2 * centrality + 15 * i32::from(rank == 6),
        PieceKind::Queen => 2 * centrality,
        PieceKind::King if is_ending => 10 * centrality,
        PieceKind::King => -15 * rank,
    }
}

fn score_rook(position: &Position, us: Color, rook: Square, reach: Bitboard, terms: &mut Terms) {
    let lines = [
        (Term::RookFreeRank, Bitboard::rank(rook.rank())),
        (Term::RookFreeFile, Bitboard::file(rook.file())),
    ];
    for (term, line) in lines {
        if position.occupied() & line == rook.bit() {
            terms.add(term, 10, true);
        } else {
            terms.add(Term::RookMobility, PER_SQUARE, (reach & line).len());
        }
    }
    let king = position.king(us);
    let side = CastlingSide::nearest_to(king);
    let is_cornered = king.rank() == us.relative_rank(0) && side.beside(king).has(rook);
    let is_trapped = is_cornered && position.castling_rook(us, side).is_none() && reach.len() <= 3;
    terms.add(Term::RookTrapped, -75, is_trapped);
}

/// Whether the bishop is behind an enemy pawn near a far corner: a7 behind b6, b8 behind c7, or
/// the same on the other wing.
fn is_shut_in(position: &Position, us: Color, bishop: Square) -> bool {
    let seen = bishop.relative_to(us);
    let gate = match (seen.file(), seen.rank()) {
        (0, 6) | (1, 7) => seen.offset(-7),
        (7, 6) | (6, 7) => seen.offset(-9),
        _ => return false,
    };
    position.pieces(!us, PieceKind::Pawn).has(gate.relative_to(us))
}
