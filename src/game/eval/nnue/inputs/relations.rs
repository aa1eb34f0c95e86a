//! The inputs that networks of formats 4 and 5 have in place of threats and pawn pairs.
//!
//! A relation says that a piece is attacked or guarded by some kind of piece, or that a pawn is
//! passed, isolated or unopposed.

use std::sync::LazyLock;

use super::board::InputBoard;
use super::perspective::{Perspective, Row};
use crate::board::{AttackMap, Bitboard, Color, Piece, PieceKind};

/// The first relations are "attacked or guarded by this piece"; the rest describe pawns.
const PASSED: usize = Piece::COUNT;
const ISOLATED: usize = Piece::COUNT + 1;
const UNOPPOSED: usize = Piece::COUNT + 2;
const RELATIONS: usize = Piece::COUNT + 3;
pub const RELATION_ROWS: usize = 4128;

/// The first row of each relation and piece, as White sees them. A pawn has a row for each of its
/// 48 squares, and another piece has one for each two squares.
static FIRST_ROWS: LazyLock<[[usize; Piece::COUNT]; RELATIONS]> = LazyLock::new(|| {
    let mut first_rows = [[0; Piece::COUNT]; RELATIONS];
    let mut count = 0;
    for (relation, rows) in first_rows.iter_mut().enumerate() {
        for piece in Piece::ALL.into_iter().filter(|&piece| can_relate(relation, piece)) {
            rows[piece.index()] = count;
            count += if piece.kind() == PieceKind::Pawn { 48 } else { 32 };
        }
    }
    debug_assert_eq!(count, RELATION_ROWS);
    first_rows
});

/// Kings stand in no relation, and a queen counts only as attacked.
fn can_relate(relation: usize, piece: Piece) -> bool {
    match piece.kind() {
        PieceKind::Pawn => true,
        PieceKind::King => false,
        PieceKind::Queen => relation < PASSED && Piece::ALL[relation].color() != piece.color(),
        _ => relation < PASSED,
    }
}

/// Calls `visit` for each relation that holds in only one of the `boards`, with that board's index
/// and the relation's rows.
#[inline(never)]
pub fn visit_changes(
    boards: [&InputBoard; 2],
    perspectives: [Perspective; 2],
    visit: &mut dyn FnMut(usize, [Row; 2]),
) {
    let unchanged = !boards[0].differences(boards[1]);
    let [first, second] = boards.map(related_pieces);
    for (relation, related) in first.into_iter().zip(second).map(<[_; 2]>::from).enumerate() {
        let kept = related[0] & related[1] & unchanged;
        for (index, board) in boards.into_iter().enumerate() {
            for square in related[index] ^ kept {
                let (piece, _) = board.placement(square);
                let row = |side: usize| {
                    let seen_relation = if relation < PASSED { relation ^ side } else { relation };
                    let seen = square.index() ^ perspectives[side].square_flips;
                    let offset = if piece.kind() == PieceKind::Pawn { seen - 8 } else { seen / 2 };
                    (FIRST_ROWS[seen_relation][piece.index() ^ side] + offset) as Row
                };
                visit(index, [row(0), row(1)]);
            }
        }
    }
}

/// For each relation, the pieces that stand in it.
fn related_pieces(board: &InputBoard) -> [Bitboard; RELATIONS] {
    let pieces = |color| PieceKind::ALL.map(|kind| board.of_kind(kind) & board.of_color(color));
    let attack_maps = AttackMap::both(Color::ALL.map(pieces));
    let mut related = [Bitboard::EMPTY; RELATIONS];
    for us in Color::ALL {
        let ours = &attack_maps[us.index()];
        let theirs = &attack_maps[(!us).index()];
        let [pawns, .., queens, _] = ours.pieces;
        let targets = board.occupied() ^ board.of_kind(PieceKind::King) ^ queens;
        for kind in PieceKind::ALL {
            related[Piece::new(us, kind).index()] = ours.attacks[kind.index()] & targets;
        }
        related[PASSED] |= ours.passed_pawns(theirs);
        related[ISOLATED] |= pawns & !(ours.pawn_files.west() | ours.pawn_files.east());
        related[UNOPPOSED] |= pawns & !theirs.front_spans;
    }
    related
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Position;

    #[test]
    fn pieces_stand_in_the_relations_that_a_player_would_name() {
        let position = Position::from_fen("3qk3/p1p5/8/2P5/6P1/2N4P/8/Q2RK3 w - -").unwrap();
        let board = InputBoard::new(&position);
        let mut found = Vec::new();
        for (relation, squares) in related_pieces(&board).into_iter().enumerate() {
            let name = match relation {
                PASSED => "passed".to_owned(),
                ISOLATED => "isolated".to_owned(),
                UNOPPOSED => "unopposed".to_owned(),
                attacker => Piece::ALL[attacker].letter().to_string(),
            };
            for square in squares {
                assert!(can_relate(relation, board.placement(square).0));
                found.push(format!("{name} {square}"));
            }
        }
        let expected = "P g4, N d1, R d8, Q d1, Q c3, Q a7, q d1, q c7, K d1, \
            passed h3, passed g4, passed a7, isolated c5, isolated a7, isolated c7, \
            unopposed h3, unopposed g4, unopposed a7";
        assert_eq!(found.join(", "), expected);
    }
}
