//! The network's inputs and output buckets, shared by the engine and the trainer.

use arrayvec::ArrayVec;

use super::relations::{InputBoard, PASSED, RELATIONS, can_relate};
use crate::board::{Color, Influence, Kind, Piece, Square};

/// Inputs for a piece on a square: own or enemy, by kind, by square.
pub const PLACEMENT_COUNT: usize = Piece::COUNT * Square::COUNT;
/// Inputs for a relation of a piece: for a pawn by its square, and else by its pair of squares.
pub const RELATION_COUNT: usize = RELATION_LAYOUT.1;
pub const OUTPUT_BUCKETS: usize = 8;
/// Placements are numbered anew for each king bucket, by where a side's own king stands.
pub const KING_BUCKETS: usize = 12;
/// By the king's rank, and its file from a to d.
pub(super) const KING_BUCKET_OF_SQUARE: [[u16; 4]; 8] = [
    [0, 1, 2, 3],
    [4, 4, 5, 5],
    [6, 6, 7, 7],
    [8, 8, 9, 9],
    [10, 10, 11, 11],
    [10, 10, 11, 11],
    [10, 10, 11, 11],
    [10, 10, 11, 11],
];

/// No piece gives rise to more than eight relations.
pub(super) const MAX_RELATIONS: usize = 32 * 8;
const PAWN_SQUARES: usize = 48;

/// The first input of each relation and piece, for White and for Black, and the count of all.
const RELATION_LAYOUT: ([[[u16; 2]; Piece::COUNT]; RELATIONS + 1], usize) = {
    let mut firsts = [[[0; 2]; Piece::COUNT]; RELATIONS + 1];
    let (mut count, mut index) = (0, 0);
    while index < RELATIONS * Piece::COUNT {
        let (relation, piece) = (index / Piece::COUNT, Piece::ALL[index % Piece::COUNT]);
        if can_relate(relation, piece) {
            let is_pawn = matches!(piece.kind(), Kind::Pawn);
            // A pawn's squares begin on the second rank.
            let first = (count as u16).wrapping_sub(if is_pawn { 8 } else { 0 });
            let swapped = if relation < PASSED { relation ^ 1 } else { relation };
            firsts[relation][piece.index()][0] = first;
            firsts[swapped][piece.index() ^ 1][1] = first;
            count += if is_pawn { PAWN_SQUARES } else { Square::COUNT / 2 };
        }
        index += 1;
    }
    (firsts, count)
};

/// How one side sees the squares: from its own first rank, and mirrored so that its king is on
/// files a to d.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Perspective {
    flipped_bits: u16,
    first_placement: u16,
}

impl Perspective {
    /// How many perspectives one side can have.
    pub const COUNT: usize = 2 * KING_BUCKETS;

    /// White's and Black's.
    #[inline(always)]
    pub fn both(influence: &[Influence; 2]) -> [Self; 2] {
        let perspective = |color: Color| {
            let king = influence[color.index()].king();
            let flipped_bits = 56 * color.index() as u16 + 7 * u16::from(king.file() >= 4);
            let seen = king.index() ^ usize::from(flipped_bits);
            let king_bucket = KING_BUCKET_OF_SQUARE[seen / 8 % 8][seen % 4];
            Self { flipped_bits, first_placement: king_bucket * PLACEMENT_COUNT as u16 }
        };
        [perspective(Color::White), perspective(Color::Black)]
    }

    pub fn index(self) -> usize {
        2 * (usize::from(self.first_placement) / PLACEMENT_COUNT)
            + usize::from(self.flipped_bits % 2)
    }

    fn see(self, square: Square) -> u16 {
        square.index() as u16 ^ self.flipped_bits
    }
}

/// Some inputs, each as White and as Black number it.
#[derive(Default)]
pub struct Features {
    pub placements: ArrayVec<[u16; 2], 32>,
    pub relations: ArrayVec<[u16; 2], MAX_RELATIONS>,
}

impl Features {
    /// For each of the `boards`, lists the inputs that the other one lacks.
    #[inline(always)]
    pub fn compare(
        lists: &mut [Self; 2],
        boards: [&InputBoard; 2],
        perspectives: [Perspective; 2],
    ) {
        static FIRSTS: [[[u16; 2]; Piece::COUNT]; RELATIONS + 1] = RELATION_LAYOUT.0;
        for (own, list) in lists.iter_mut().enumerate() {
            list.placements.clear();
            list.relations.clear();
            boards[own].placements_beyond(boards[1 - own], |(piece, square)| {
                let input = |side: usize| {
                    let row = piece.color().index() ^ side;
                    let row = row * Kind::ALL.len() + piece.kind().index();
                    perspectives[side].first_placement
                        + (row * Square::COUNT) as u16
                        + perspectives[side].see(square)
                };
                list.placements.push([input(0), input(1)]);
            });
        }
        InputBoard::changed_relations(boards, |own, relation, (piece, square)| {
            let (firsts, shift) = (FIRSTS[relation][piece.index()], piece.kind() != Kind::Pawn);
            let input = |side: usize| {
                firsts[side].wrapping_add(perspectives[side].see(square) >> u8::from(shift))
            };
            lists[own].relations.push([input(0), input(1)]);
        });
    }
}

pub fn output_bucket(piece_count: u32) -> usize {
    (piece_count.saturating_sub(2) as usize / 4).min(OUTPUT_BUCKETS - 1)
}
