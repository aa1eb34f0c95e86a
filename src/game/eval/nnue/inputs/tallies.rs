//! Counts of squares and pieces that a player would look at, which go straight to the second layer.
//!
//! A single layer on the placements needs many neurons to find a safe check or a loose piece, while
//! bitboards find them in a few instructions. What each count is worth is left to the training.

use crate::board::{AttackMap, Bitboard, Color, attacks};
use crate::game::eval::nnue::quantisation::ACTIVATION_ONE;

const PER_SIDE: usize = 40;
pub const TALLIES: usize = 2 * PER_SIDE;

/// The tallies of the side to move, and then those of the other side.
pub type Tallies = [[u8; PER_SIDE]; 2];

/// Fills the `tallies` from White's and Black's attack maps.
#[inline(always)]
pub fn tally([white, black]: &[AttackMap; 2], side_to_move: Color, tallies: &mut Tallies) {
    tally_side(Color::White, white, black, &mut tallies[side_to_move.index()]);
    tally_side(Color::Black, black, white, &mut tallies[(!side_to_move).index()]);
}

#[inline(always)]
fn tally_side(us: Color, ours: &AttackMap, theirs: &AttackMap, tallies: &mut [u8; PER_SIDE]) {
    let mut counts = [0; PER_SIDE];
    let mut steps = [0; PER_SIDE];
    let mut done = 0;
    // An input reaches 1.0 at about the limit of its count, and goes no further.
    let mut count = |limit: u8, set: Bitboard| {
        counts[done] = set.len() as u8;
        steps[done] = ACTIVATION_ONE / limit;
        done += 1;
    };
    let [pawns, knights, bishops, rooks, queens, _] = ours.pieces;
    let [by_pawn, by_knight, by_bishop, by_rook, by_queen, by_king] = ours.attacks;
    let [their_pawns, their_knights, their_bishops, their_rooks, their_queens, _] = theirs.pieces;
    let [pawn_guard, knight_guard, bishop_guard, rook_guard, queen_guard, king_ring] =
        theirs.attacks;
    let occupied = ours.occupied | theirs.occupied;
    let far_half = Bitboard(if us == Color::White { u64::MAX << 32 } else { u64::MAX >> 32 });
    // A weak square is one that we attack, and that at most their king or a queen alone guards.
    let weak =
        ours.attacked & !theirs.attacked_twice & (!theirs.attacked | king_ring | queen_guard);
    let safe = !ours.occupied & (!theirs.attacked | weak & ours.attacked_twice);

    // Material.
    count(8, pawns);
    count(3, knights);
    count(3, bishops);
    count(3, rooks);
    count(2, queens);

    // Mobility, without the squares that a lesser piece guards; and space.
    let for_minors = !ours.occupied & !pawn_guard;
    let for_rooks = for_minors & !knight_guard & !bishop_guard;
    count(14, by_knight & for_minors);
    count(18, by_bishop & for_minors);
    count(21, by_rook & for_rooks);
    count(21, by_queen & for_rooks & !rook_guard);
    count(8, by_king & !ours.occupied & !theirs.attacked);
    count(15, ours.attacked & far_half & safe);
    count(21, ours.attacked_twice & !theirs.attacked_twice);
    count(2, rooks & !ours.pawn_files);

    // The attack on the king.
    let king = theirs.king();
    let zone = king_ring | king_ring.forward(!us);
    count(4, by_pawn & zone);
    count(4, by_knight & zone);
    count(4, by_bishop & zone);
    count(5, by_rook & zone);
    count(6, by_queen & zone);
    count(4, ours.attacked_twice & king_ring);
    count(4, weak & king_ring);
    count(10, theirs.attacked_twice & zone);
    let diagonals = attacks::bishop(king, occupied);
    let lines = attacks::rook(king, occupied);
    let knight_checks = by_knight & attacks::knight(king);
    let bishop_checks = by_bishop & diagonals;
    let rook_checks = by_rook & lines;
    count(2, knight_checks & safe);
    count(2, bishop_checks & safe);
    count(2, rook_checks & safe);
    count(3, by_queen & (diagonals | lines) & safe);
    count(4, (knight_checks | bishop_checks | rook_checks) & !ours.occupied);
    count(18, (diagonals | lines) & !theirs.occupied);

    // Threats.
    let majors = their_rooks | their_queens;
    let non_pawns = their_knights | their_bishops | majors;
    let pushes = pawns.forward(us) & !occupied;
    let safe_pushes = pushes & !pawn_guard & (ours.attacked | !theirs.attacked);
    count(3, their_pawns & ours.attacked & !theirs.attacked);
    count(2, non_pawns & ours.attacked & !theirs.attacked);
    count(4, non_pawns & !theirs.attacked);
    count(3, theirs.occupied & ours.attacked_twice & !theirs.attacked_twice & !pawn_guard);
    count(2, non_pawns & by_pawn | majors & (by_knight | by_bishop) | their_queens & by_rook);
    count(2, non_pawns & attacks::pawns(us, safe_pushes));

    // Pawns, and the colours of the bishops.
    let passed = ours.passed_pawns(theirs);
    count(8, pushes);
    count(4, passed);
    count(2, passed.forward(us) & far_half & !occupied & !theirs.attacked);
    count(4, passed.fill_forward(us) & far_half & (theirs.attacked | theirs.occupied));
    let if_has_bishop =
        |colour: Bitboard| if (bishops & colour).any() { colour } else { Bitboard::EMPTY };
    let colours = if_has_bishop(Bitboard::LIGHT_SQUARES) | if_has_bishop(!Bitboard::LIGHT_SQUARES);
    count(8, colours & pawns);
    count(8, colours & their_pawns);
    count(2, colours & their_bishops);

    debug_assert_eq!(done, PER_SIDE);
    // Forcing the counts into memory makes the compiler scale them in vectors.
    std::hint::black_box(&mut counts);
    for at in 0..PER_SIDE {
        tallies[at] =
            (u16::from(counts[at]) * u16::from(steps[at])).min(ACTIVATION_ONE.into()) as u8;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Position;

    fn tallies(fen: &str) -> Tallies {
        let position = Position::from_fen(fen).unwrap();
        let mut tallies = [[0; PER_SIDE]; 2];
        tally(&position.attack_maps(), position.side_to_move(), &mut tallies);
        tallies
    }

    #[test]
    fn tallies_depend_neither_on_colour_nor_on_wing() {
        let original = tallies("r1b2rk1/pp3ppp/2n5/3pP1N1/1q1P3Q/3B4/P4PPP/2R3K1 w");
        assert_eq!(tallies("2r3k1/p4ppp/3b4/1Q1p3q/3Pp1n1/2N5/PP3PPP/R1B2RK1 b"), original);
        assert_eq!(tallies("1kr2b1r/ppp3pp/5n2/1N1Pp3/Q3P1q1/4B3/PPP4P/1K3R2 w"), original);
        assert_ne!(original[0], original[1]);
    }

    #[test]
    fn a_check_is_safe_until_its_square_is_guarded() {
        const SAFE_ROOK_CHECKS: usize = 23;
        let by_rook = |fen| tallies(fen)[0][SAFE_ROOK_CHECKS];
        assert_eq!(by_rook("6k1/5ppp/8/8/8/8/8/3R2K1 w"), 63);
        assert_eq!(by_rook("6k1/5ppp/2n5/8/8/8/8/3R2K1 w"), 0);
    }
}
