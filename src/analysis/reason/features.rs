//! Plain facts about a position, which several kinds of reason need.

use super::variation::value;
use crate::board::{Bitboard, Color, Move, PieceKind, Position, Square, attacks};

pub fn kind_on(position: &Position, square: Square) -> PieceKind {
    position.piece_at(square).expect("only occupied squares are looked at").kind()
}

pub fn value_on(position: &Position, square: Square) -> i32 {
    value(kind_on(position, square))
}

/// Such as `the knight on d4`.
pub fn name_on(position: &Position, square: Square) -> String {
    format!("the {} on {square}", kind_on(position, square))
}

/// The squares that the piece on `from` attacks.
pub fn reach(position: &Position, from: Square) -> Bitboard {
    let Some(piece) = position.piece_at(from) else { return Bitboard::EMPTY };
    attacks::of(piece.color(), piece.kind(), from, position.occupied())
}

pub fn sliders(position: &Position, color: Color) -> Bitboard {
    position.diagonal_sliders(color) | position.orthogonal_sliders(color)
}

/// The knights, bishops, rooks and queens of a side.
pub fn pieces(position: &Position, color: Color) -> Bitboard {
    position.of_color(color)
        & !position.of_kind(PieceKind::Pawn)
        & !position.of_kind(PieceKind::King)
}

pub fn has_queen(position: &Position, color: Color) -> bool {
    position.pieces(color, PieceKind::Queen).any()
}

pub fn is_pawn_ending(position: &Position) -> bool {
    !Color::ALL.into_iter().any(|color| position.has_non_pawn_pieces(color))
}

/// How many pawns' worth of material `color` is ahead.
pub fn material_lead(position: &Position, color: Color) -> i32 {
    let sum =
        |color| position.of_color(color).into_iter().map(|it| value_on(position, it)).sum::<i32>();
    sum(color) - sum(!color)
}

/// The next piece on the line from `slider` through `front`, if it is of the same side as that.
pub fn piece_behind(position: &Position, slider: Square, front: Square) -> Option<Square> {
    let beyond = attacks::through(slider, front) & (position.occupied() ^ front.bit());
    let next = beyond.into_iter().min_by_key(|square| square.distance(slider))?;
    (position.piece_at(next)?.color() == position.piece_at(front)?.color()).then_some(next)
}

/// The position with `color` to move. `None` if the other side is in check, and so cannot pass.
pub fn with_move(position: &Position, color: Color) -> Option<Position> {
    if position.side_to_move() == color {
        return Some(position.clone());
    }
    (!position.in_check()).then(|| position.after_null_move())
}

/// The squares of the pieces that `attacker` could take with profit, if it had the move.
pub fn hanging(position: &Position, attacker: Color) -> Bitboard {
    let Some(position) = with_move(position, attacker) else { return Bitboard::EMPTY };
    let wins =
        |mv: &Move| position.of_color(!attacker).has(mv.to()) && position.see_at_least(*mv, 50);
    position
        .legal_moves()
        .into_iter()
        .filter(wins)
        .map(Move::to)
        .fold(Bitboard::EMPTY, |all, it| all | it.bit())
}

/// The most valuable piece among the `squares`.
pub fn greatest(position: &Position, squares: Bitboard) -> Option<Square> {
    squares.into_iter().max_by_key(|&square| value_on(position, square))
}

/// The squares to which the piece on `from` can go without being lost for less.
pub fn safe_squares(position: &Position, from: Square) -> Option<Bitboard> {
    let position = with_move(position, position.piece_at(from)?.color())?;
    let is_safe = |mv: &Move| mv.from() == from && position.see_at_least(*mv, -50);
    let moves = position.legal_moves().into_iter().filter(is_safe);
    (!position.in_check()).then(|| moves.fold(Bitboard::EMPTY, |all, mv| all | mv.to().bit()))
}

/// The squares that the pawns of `color` attack, or could attack by advancing.
fn pawn_span(position: &Position, color: Color) -> Bitboard {
    attacks::pawns(color, position.pieces(color, PieceKind::Pawn)).fill_forward(color)
}

pub fn passed_pawns(position: &Position, color: Color) -> Bitboard {
    let blocked = position.pieces(!color, PieceKind::Pawn).forward(!color).fill_forward(!color);
    position.pieces(color, PieceKind::Pawn) & !(blocked | pawn_span(position, !color))
}

/// The squares on the fifth and sixth ranks of `color`, off the edge, that a pawn of its own guards
/// and that no enemy pawn can ever attack.
pub fn outposts(position: &Position, color: Color) -> Bitboard {
    let ranks = Bitboard::rank(color.relative_rank(4)) | Bitboard::rank(color.relative_rank(5));
    let guarded = attacks::pawns(color, position.pieces(color, PieceKind::Pawn));
    ranks & guarded & !(Bitboard::file(0) | Bitboard::file(7)) & !pawn_span(position, !color)
}

/// The pieces of `attacker`, pawns aside, that aim at the enemy king or at a square next to it.
pub fn king_attackers(position: &Position, attacker: Color) -> Bitboard {
    let king = position.king(!attacker);
    let zone = attacks::king(king) | king.bit();
    let aims = |&from: &Square| (reach(position, from) & zone).any();
    pieces(position, attacker)
        .into_iter()
        .filter(aims)
        .fold(Bitboard::EMPTY, |all, it| all | it.bit())
}

/// The pawns on the two ranks before a king that stands at home on a wing.
pub fn pawn_shelter(position: &Position, color: Color) -> Option<Bitboard> {
    let king = position.king(color);
    let is_on_wing = king.relative_to(color).rank() <= 1 && !(3..=4).contains(&king.file());
    let front = (attacks::king(king) | king.bit()).forward(color);
    is_on_wing.then(|| position.pieces(color, PieceKind::Pawn) & front)
}

pub fn can_castle(position: &Position, color: Color) -> bool {
    (position.castling_rooks() & position.of_color(color)).any()
}

/// The knights and bishops that still stand on their first rank.
pub fn undeveloped(position: &Position, color: Color) -> Bitboard {
    let minors =
        position.pieces(color, PieceKind::Knight) | position.pieces(color, PieceKind::Bishop);
    minors & Bitboard::rank(color.relative_rank(0))
}

/// Whether it is early enough for the rules of the opening to count.
pub fn is_opening(position: &Position) -> bool {
    position.move_number() <= 15 && position.occupied().len() >= 26
}

/// d4, e4, d5 and e5.
pub const CENTRE: Bitboard = Bitboard(0x0000_0018_1800_0000);
