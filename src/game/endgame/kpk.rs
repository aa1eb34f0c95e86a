//! The bitbase of king and pawn against king, solved backwards when it is first needed.

use std::sync::LazyLock;

use crate::board::{Bitboard, Color, Position, Square, attacks};

/// For a white pawn and king: the squares on which the black king loses.
type Losses = [[Bitboard; Square::COUNT]; Square::COUNT];

/// The losses with White to move, and then those with Black to move.
static BITBASE: LazyLock<Box<[Losses; 2]>> = LazyLock::new(solve);

/// Whether the `strong` side, which has a king and the `pawn`, beats the bare king.
pub fn is_won(position: &Position, strong: Color, pawn: Square) -> bool {
    let [pawn, king, weak_king] = [pawn, position.king(strong), position.king(!strong)]
        .map(|square| square.relative_to(strong));
    let losses = &BITBASE[usize::from(position.side_to_move() != strong)];
    losses[pawn.index()][king.index()].has(weak_king)
}

/// Works back from the seventh rank, since a pawn's moves lead to squares that are solved already.
fn solve() -> Box<[Losses; 2]> {
    let mut bitbase = Box::new([[[Bitboard::EMPTY; _]; _]; 2]);
    let [white, black] = &mut *bitbase;
    for pawn in (8..56).rev().map(Square::from_index) {
        loop {
            let before = black[pawn.index()];
            for king in !pawn.bit() {
                let won = won_by_some_move(black, pawn, king);
                white[pawn.index()][king.index()] = won;
                black[pawn.index()][king.index()] = lost_by_every_move(won, pawn, king);
            }
            if black[pawn.index()] == before {
                break;
            }
        }
    }
    bitbase
}

/// The black king's squares on which White, to move, has a move into one of Black's losses.
fn won_by_some_move(black: &Losses, pawn: Square, king: Square) -> Bitboard {
    let ahead = pawn.offset(8);
    let by_pawn = match pawn.rank() {
        _ if ahead == king => Bitboard::EMPTY,
        // Where a queen would stalemate, a rook wins.
        6 if king.distance(ahead) == 1 => !ahead.bit(),
        6 => !(ahead.bit() | attacks::king(ahead)),
        1 => {
            black[ahead.index()][king.index()]
                | black[ahead.offset(8).index()][king.index()] & !ahead.bit()
        }
        _ => black[ahead.index()][king.index()],
    };
    attacks::king(king).into_iter().fold(by_pawn, |all, to| all | black[pawn.index()][to.index()])
}

/// The squares on which the black king, to move, can step only to squares where White has `won`.
/// Stalemates are not among them.
fn lost_by_every_move(won: Bitboard, pawn: Square, king: Square) -> Bitboard {
    let open = !(attacks::king(king) | attacks::pawn(Color::White, pawn));
    let escapes = open & (pawn.bit() | !won);
    open.neighbours() & !(escapes.neighbours() | attacks::king(king) | king.bit() | pawn.bit())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::PieceKind;

    #[test]
    fn the_opposition_and_the_square_of_the_pawn_decide() {
        for (fen, is_win) in [
            ("8/4k3/8/4K3/4P3/8/8/8 w", false),
            ("8/4k3/8/4K3/4P3/8/8/8 b", true),
            ("8/8/8/4p3/4k3/8/4K3/8 w", true),
            ("8/8/8/8/P4k2/8/8/7K w", true),
            ("8/8/8/8/P4k2/8/8/7K b", false),
            ("k7/8/1K6/P7/8/8/8/8 w", false),
        ] {
            let position = Position::from_fen(fen).unwrap();
            let pawn = position.of_kind(PieceKind::Pawn).lowest().unwrap();
            let strong = position.piece_at(pawn).unwrap().color();
            assert_eq!(is_won(&position, strong, pawn), is_win, "{fen}");
        }
    }
}
