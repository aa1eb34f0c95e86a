//! Endings that are drawn although one side is well ahead. Any win by tactics is left to the
//! search.

use super::kpk;
use crate::board::{Bitboard, Color, PieceKind, Position, Square, attacks};

const ROOK_FILES: [Bitboard; 2] = [Bitboard::file(0), Bitboard::file(7)];
const EDGES: Bitboard = Bitboard(0xff81_8181_8181_81ff);

/// Whether the `strong` side has no way to win against a careful defence.
#[inline(always)]
pub fn is_known_draw(position: &Position, strong: Color) -> bool {
    let pawns = position.pieces(strong, PieceKind::Pawn);
    let has_only_rook_pawns = ROOK_FILES.iter().any(|&file| (pawns & !file).is_empty());
    (has_only_rook_pawns || !pawns.has_several()) && is_drawn_with_few_pawns(position, strong)
}

fn is_drawn_with_few_pawns(position: &Position, strong: Color) -> bool {
    let [ours, theirs] = [strong, !strong].map(|color| SideMaterial::of(position, color));
    match ours.pawns.lowest() {
        None => {
            // The long wins with too little material all begin with the defending king on an edge.
            let is_king_free = !EDGES.has(position.king(!strong));
            cannot_force_mate(ours, theirs)
                || (is_king_free && lacks_winning_lead(ours, theirs))
                || is_queen_held_by_pawn(position, strong)
        }
        Some(pawn) if position.occupied().len() == 3 => !kpk::is_won(position, strong, pawn),
        Some(pawn) => {
            is_corner_held(position, strong, ours, pawn)
                || (!ours.pawns.has_several()
                    && is_pawn_stopped(position, strong, ours, theirs, pawn))
        }
    }
}

/// What one side has besides its king.
#[derive(Clone, Copy)]
struct SideMaterial {
    queens: u32,
    rooks: u32,
    /// The number of knights and bishops together.
    minors: u32,
    bishops: Bitboard,
    pawns: Bitboard,
}

impl SideMaterial {
    fn of(position: &Position, color: Color) -> Self {
        let [pawns, knights, bishops, rooks, queens, _] =
            PieceKind::ALL.map(|kind| position.pieces(color, kind));
        let minors = (knights | bishops).len();
        Self { queens: queens.len(), rooks: rooks.len(), minors, bishops, pawns }
    }

    fn non_pawn_pieces(self) -> u32 {
        self.queens + self.rooks + self.minors
    }

    /// Whether the only piece, apart from pawns, is a knight or a bishop.
    fn has_one_minor_only(self) -> bool {
        self.non_pawn_pieces() == 1 && self.minors == 1
    }

    /// Whether a bishop runs on the colour of `square`.
    fn has_bishop_for(self, square: Square) -> bool {
        (self.bishops & Bitboard::colored_like(square)).any()
    }
}

/// Whether pieces without pawns are too few to force mate at all.
fn cannot_force_mate(ours: SideMaterial, theirs: SideMaterial) -> bool {
    let has_only_same_colored_bishops =
        ours.minors == ours.bishops.len() && !ours.bishops.spans_both_colors();
    // Two knights can mate only while a pawn's moves prevent stalemate.
    let has_two_knights_alone = ours.minors == 2
        && ours.bishops.is_empty()
        && theirs.non_pawn_pieces() == 0
        && theirs.pawns.is_empty();
    ours.queens + ours.rooks == 0
        && (ours.minors < 2 || has_only_same_colored_bishops || has_two_knights_alone)
}

/// Without pawns, it usually takes more than an extra minor piece to win.
fn lacks_winning_lead(ours: SideMaterial, theirs: SideMaterial) -> bool {
    match (ours.queens, ours.rooks, ours.minors) {
        (0, 0, 2) => {
            let has_lone_knight = theirs.has_one_minor_only() && theirs.bishops.is_empty();
            theirs.non_pawn_pieces() > 0 && !(ours.bishops.spans_both_colors() && has_lone_knight)
        }
        (0, 1, 0) => theirs.non_pawn_pieces() > 0,
        (0, 1, 1) => theirs.queens + theirs.rooks > 0,
        (0, 2, 0) => theirs.queens > 0 || (theirs.rooks > 0 && theirs.non_pawn_pieces() > 1),
        (1, 0, ..2) => theirs.queens > 0,
        _ => false,
    }
}

fn queening_square(pawn: Square, owner: Color) -> Square {
    Square::new(pawn.file(), owner.relative_rank(7))
}

/// A rook's or bishop's pawn on the seventh rank draws by stalemate, unless the other king is near.
/// Where the queen can get in front of the pawn, a short search shows it.
fn is_queen_held_by_pawn(position: &Position, strong: Color) -> bool {
    let Some(pawn) = position.pieces(!strong, PieceKind::Pawn).lowest() else { return false };
    let goal = queening_square(pawn, !strong);
    let queens = position.pieces(strong, PieceKind::Queen);
    position.occupied().len() == 4
        && queens.any()
        && !queens.has(goal)
        && [0, 2, 5, 7].contains(&pawn.file())
        && pawn.distance(goal) == 1
        && position.king(!strong).distance(goal) <= 2
        && position.king(strong).distance(pawn) > 4
}

/// Whether the defending king reaches the corner in front of a rook's pawn, and cannot be driven
/// out. That takes a piece that can attack the corner, such as a bishop of its colour.
fn is_corner_held(position: &Position, strong: Color, ours: SideMaterial, pawn: Square) -> bool {
    let corner = queening_square(pawn, strong);
    let defender = position.king(!strong);
    // If the defender has a pawn on the next file, it may be forced to advance. Taking it would
    // bring the rook's pawn off the edge.
    let pawns_on_next_file = attacks::pawns(strong, ours.pawns).fill_forward(strong)
        & position.pieces(!strong, PieceKind::Pawn);
    let pawn_steps = ours.pawns.into_iter().map(|pawn| pawn.distance(corner)).min().unwrap_or(0);
    let attacker_steps = pawn_steps.min(position.king(strong).distance(corner).saturating_sub(1));
    let is_in_time = defender.distance(corner) < attacker_steps.max(2);
    let has_no_help = ours.non_pawn_pieces() == ours.bishops.len() && !ours.has_bishop_for(corner);
    // With a knight and a pawn on the seventh rank, any approach of the strong king stalemates.
    let is_too_advanced = ours.has_one_minor_only()
        && ours.pawns.len() == 1
        && ours.bishops.is_empty()
        && pawn.distance(corner) == 1
        && position.bare_king().is_some();
    [0, 7].contains(&pawn.file())
        && is_in_time
        && pawns_on_next_file.is_empty()
        && (has_no_help || is_too_advanced)
}

/// A minor piece and a pawn do not beat a minor piece whose king stands in the pawn's way for good.
fn is_pawn_stopped(
    position: &Position,
    strong: Color,
    ours: SideMaterial,
    theirs: SideMaterial,
    pawn: Square,
) -> bool {
    let defender = position.king(!strong);
    ours.has_one_minor_only()
        && theirs.non_pawn_pieces() > 0
        && pawn.bit().fill_forward(strong).has(defender)
        && !ours.has_bishop_for(defender)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_drawn(fen: &str) -> bool {
        is_known_draw(&Position::from_fen(fen).unwrap(), Color::White)
    }

    #[test]
    fn textbook_draws_are_known() {
        for fen in [
            "k7/8/8/P7/P7/8/3B4/4K3 w",
            "6k1/8/7P/8/8/3B4/8/4K3 b",
            "k7/P7/2N5/8/8/8/8/4K3 w",
            "8/8/3k4/8/8/8/8/1N2K1N1 w",
            "8/2b5/3k4/8/8/8/8/R3K3 w",
            "8/2n5/3k4/8/8/8/8/R3K3 w",
            "8/2r5/3k4/8/8/8/8/R3KB2 w",
            "8/2p5/3k4/8/8/8/8/2B1K1B1 w",
            "7K/8/3Q4/8/8/8/1kp5/8 w",
            "3k4/8/8/3P4/8/3B4/6b1/3K4 w",
            "4k3/8/8/8/4P3/4K3/8/8 b",
        ] {
            assert!(is_drawn(fen), "{fen}");
        }
    }

    #[test]
    fn material_that_wins_is_not_called_drawn() {
        for fen in [
            "k7/8/8/P7/8/8/4B3/4K3 w",
            "8/8/8/P7/8/7k/3B4/4K3 w",
            "k7/1p6/8/P7/8/8/3B4/4K3 w",
            "8/8/3k4/8/8/8/8/NN2K1N1 w",
            "8/7p/3k4/8/8/8/8/1N2K1N1 w",
            "8/2n5/3k4/8/8/8/8/2B1KB2 w",
            "8/2r5/3k4/8/8/8/8/Q3K3 w",
            "8/2bb4/3k4/8/8/8/8/Q3K3 w",
            "7K/8/4Q3/8/8/8/2kp4/8 w",
            "4k3/8/4K3/8/4P3/8/8/8 b",
            // Philidor's win with rook and bishop against rook.
            "3k4/4r3/3K4/3B4/8/8/8/5R2 w",
            "8/2rn4/3k4/8/8/8/8/Q3K3 w",
        ] {
            assert!(!is_drawn(fen), "{fen}");
        }
    }
}
