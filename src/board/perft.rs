//! Counting the leaves of the move tree, which proves and times the generator.

use multiversion::multiversion;

use super::{Bitboard, Move, MoveList, Position, Selection, Sink, Square};

struct Counter(u32);

impl Sink for Counter {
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

/// The number of legal move sequences of `depth` plies.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
pub fn perft(position: &Position, depth: u32) -> u64 {
    if depth == 0 {
        return 1;
    }
    let mut moves = MoveList::new();
    position.generate(Selection::All, &mut |mv| moves.push(mv));
    if depth == 1 {
        return moves.len() as u64;
    }
    let mut leaves = 0;
    for &mv in &moves {
        let mut next = position.clone();
        next.play(mv);
        leaves += if depth == 2 {
            let mut replies = Counter(0);
            next.generate(Selection::All, &mut replies);
            u64::from(replies.0)
        } else {
            perft(&next, depth - 1)
        };
    }
    leaves
}
