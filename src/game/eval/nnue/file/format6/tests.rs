use std::collections::BTreeMap;

use bytemuck::cast_slice;

use super::*;
use crate::game::eval::nnue::inputs::PLACEMENTS;

#[test]
fn every_stored_row_has_a_place_of_its_own_in_memory() {
    let order = FileOrder::new();
    assert_eq!(order.rows.len(), STORED_PAIRS);
    assert_eq!(order.parents, PARENTS);
    let mut is_taken = vec![false; PAIR_ROWS.count];
    for stored in order.rows.iter().flatten() {
        assert!(!is_taken[stored.row], "row {}", stored.row);
        is_taken[stored.row] = true;
    }
}

/// Sets of rows, in each of which a piece can activate at most one row. There is a set for its
/// threats along each direction, and for its pairs with a pawn on each square. Each input is
/// counted for only one of its two pieces.
fn exclusive_pair_rows(placement @ (piece, from): PlacedPiece) -> Vec<Vec<usize>> {
    let mut by_direction = BTreeMap::<_, Vec<_>>::new();
    for to in attacks::of(piece.color(), piece.kind(), from, Bitboard::EMPTY) {
        let direction =
            if piece.kind() == PieceKind::Knight { to.bit() } else { attacks::through(from, to) };
        for victim in Piece::ALL {
            let is_duplicate = victim.kind() == piece.kind() && from < to;
            if can_threaten(piece.kind(), victim.kind()) && !is_duplicate {
                let row = PAIR_ROWS.row(placement, (victim, to));
                by_direction.entry(direction.0).or_default().push(row.into());
            }
        }
    }
    let mut sets: Vec<_> = by_direction.into_values().collect();
    if piece.kind() == PieceKind::Pawn {
        for other in squares_of(PieceKind::Pawn) {
            if other < from && other.file().abs_diff(from.file()) <= 1 {
                let row = |pawn| usize::from(PAIR_ROWS.row(placement, (pawn, other)));
                sets.push(vec![row(Piece::WhitePawn), row(Piece::BlackPawn)]);
            }
        }
    }
    sets
}

/// Adds to each neuron's bound the most that any of the `rows` gives it in the direction of `sign`.
fn add_largest<T: Copy + Into<i32>>(bounds: &mut [i32], weights: &[T], rows: &[usize], sign: i32) {
    let mut largest = vec![0; bounds.len()];
    for row in rows {
        for (largest, &weight) in largest.iter_mut().zip(&weights[row * bounds.len()..]) {
            *largest = sign.wrapping_mul(weight.into()).max(*largest);
        }
    }
    for (bound, largest) in bounds.iter_mut().zip(largest) {
        *bound += largest;
    }
}

/// Sums wrap round, so a network that broke this would give absurd scores, but no crash.
#[test]
fn no_position_overflows_the_sums_of_the_embedded_network() {
    let network = Network::embedded().unwrap();
    let biases: &[i16] = cast_slice(&network.biases);
    for sign in [1, -1] {
        // For each neuron and square, the most that any piece there could add with all its inputs.
        let mut by_square = vec![[0; Square::COUNT]; biases.len()];
        for piece in Piece::ALL {
            for square in squares_of(piece.kind()) {
                let mut bounds = vec![0; biases.len()];
                let first = piece.index() * Square::COUNT + square.index();
                let rows: Vec<_> =
                    (0..KING_BUCKETS).map(|bucket| bucket * PLACEMENTS + first).collect();
                add_largest::<i16>(&mut bounds, cast_slice(&network.placements), &rows, sign);
                for rows in exclusive_pair_rows((piece, square)) {
                    add_largest::<i8>(&mut bounds, cast_slice(&network.pairs), &rows, sign);
                }
                for (most, bound) in by_square.iter_mut().zip(bounds) {
                    most[square.index()] = most[square.index()].max(bound);
                }
            }
        }
        for (neuron, mut most) in by_square.into_iter().enumerate() {
            most.sort_unstable();
            let bound = sign * i32::from(biases[neuron]) + most.iter().rev().take(32).sum::<i32>();
            assert!(bound <= i16::MAX.into(), "neuron {neuron} could reach {}", sign * bound);
        }
    }
}
