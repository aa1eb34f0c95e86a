//! Our positions in the form that `shakmaty` takes.

use shakmaty::{Board, ByColor, ByRole, CastlingMode, Chess, PositionError, Setup};

use crate::board::{Bitboard, Color, PieceKind, Position};

/// `None` for the few accepted positions that no game can reach and `shakmaty` refuses.
pub fn to_shakmaty(position: &Position) -> Option<Chess> {
    let squares = |set: Bitboard| shakmaty::Bitboard(set.0);
    let [pawn, knight, bishop, rook, queen, king] =
        PieceKind::ALL.map(|kind| squares(position.of_kind(kind)));
    let [white, black] = Color::ALL.map(|color| squares(position.of_color(color)));
    let roles = ByRole { pawn, knight, bishop, rook, queen, king };
    let setup = Setup {
        board: Board::try_from_bitboards(roles, ByColor { white, black }).ok()?,
        turn: shakmaty::Color::from_white(position.side_to_move() == Color::White),
        castling_rights: squares(position.castling_rooks()),
        ep_square: position
            .double_step_square()
            .map(|square| shakmaty::Square::new(square.index() as u32)),
        ..Setup::empty()
    };
    let converted = setup.position(CastlingMode::Chess960);
    converted.or_else(PositionError::ignore_impossible_check).ok()
}

/// Whether `color` has the material for a mate, with the opponent's help if need be.
pub fn can_mate(position: &Position, color: Color) -> bool {
    let side = shakmaty::Color::from_white(color == Color::White);
    to_shakmaty(position).is_none_or(|it| !shakmaty::Position::has_insufficient_material(&it, side))
}
