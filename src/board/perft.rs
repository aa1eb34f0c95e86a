//! Perft counts the leaves of the move tree, which tests and times the move generator.

use multiversion::multiversion;

use super::{Bitboard, Move, MoveFilter, MoveList, MoveSink, Position, Square, Variant};

/// Deeper counts would take years, and overflow.
pub const MAX_PERFT_DEPTH: u32 = 20;

/// A sink that only counts the moves.
struct MoveCounter(u32);

impl MoveSink for MoveCounter {
    fn one(&mut self, _: Move) {
        self.0 += 1;
    }

    fn piece_moves(&mut self, _: Square, targets: Bitboard) {
        self.0 += targets.len();
    }

    fn pawn_moves(&mut self, _: i8, targets: Bitboard) {
        self.0 += targets.len();
    }
}

/// A count of this depth takes a fraction of a second, so it need not check for a stop.
const UNINTERRUPTED_DEPTH: u32 = 4;

/// Each first move in coordinates with its count, sorted by the coordinates. `depth` is at least 1.
/// Returns `None` if `is_stopped` returns true before the end.
pub fn divided_perft(
    position: &Position,
    depth: u32,
    variant: Variant,
    is_stopped: &dyn Fn() -> bool,
) -> Option<Vec<(String, u64)>> {
    let mut counts = Vec::new();
    for mv in position.legal_moves() {
        let count = stoppable_perft(&position.after(mv), depth - 1, is_stopped)?;
        counts.push((mv.coordinates(variant), count));
    }
    counts.sort();
    Some(counts)
}

fn stoppable_perft(position: &Position, depth: u32, is_stopped: &dyn Fn() -> bool) -> Option<u64> {
    if depth <= UNINTERRUPTED_DEPTH {
        return (!is_stopped()).then(|| perft(position, depth));
    }
    let count_after = |mv| stoppable_perft(&position.after(mv), depth - 1, is_stopped);
    position.legal_moves().into_iter().map(count_after).sum()
}

/// The number of legal move sequences of `depth` plies.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn perft(position: &Position, depth: u32) -> u64 {
    if depth == 0 {
        return 1;
    }
    let mut moves = MoveList::new();
    position.generate(MoveFilter::All, &mut |mv| moves.push(mv));
    if depth == 1 {
        return moves.len() as u64;
    }
    let mut leaves = 0;
    for &mv in &moves {
        let mut next = position.clone();
        next.play(mv);
        leaves += if depth == 2 {
            let mut replies = MoveCounter(0);
            next.generate(MoveFilter::All, &mut replies);
            u64::from(replies.0)
        } else {
            perft(&next, depth - 1)
        };
    }
    leaves
}
