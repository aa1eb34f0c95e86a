//! The network's inputs and output buckets, shared by the engine and the trainer.

use arrayvec::ArrayVec;

use super::scene::{PASSED, RELATIONS, Scene, can_relate};
use crate::board::{Color, Kind, Piece, Square};

/// Inputs for a piece on a square: own or enemy, by kind, by square.
pub const PLACEMENT_COUNT: usize = Piece::COUNT * Square::COUNT;
/// Inputs for a relation of a piece: for a pawn by its square, and else by its pair of squares.
pub const RELATION_COUNT: usize = RELATION_LAYOUT.1;
pub const BUCKETS: usize = 8;
/// Placements are numbered anew for each of these, by where the viewer's king stands.
pub const KING_ZONES: usize = 6;
/// By the king's rank; files a and b have this zone, and files c and d the next.
const ZONE_OF_RANK: [u16; 8] = [0, 2, 2, 4, 4, 4, 4, 4];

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

/// How one side sees the squares: from its own first rank, with its king on files a to d.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct View {
    flipped_bits: u16,
    first_placement: u16,
}

impl View {
    /// How many views one side can have.
    pub const COUNT: usize = 2 * KING_ZONES;

    /// White's and Black's.
    #[inline(always)]
    pub fn both(scene: &Scene) -> [Self; 2] {
        let view = |color: Color| {
            let king = scene.king(color);
            let flipped_bits = 56 * color.index() as u16 + 7 * u16::from(king.file() >= 4);
            let seen = king.index() as u16 ^ flipped_bits;
            let zone = ZONE_OF_RANK[usize::from(seen / 8)] + seen % 8 / 2;
            Self { flipped_bits, first_placement: zone * PLACEMENT_COUNT as u16 }
        };
        [view(Color::White), view(Color::Black)]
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
    /// Becomes the inputs that `scene` has and `other` lacks.
    #[inline(always)]
    pub fn gather(&mut self, scene: &Scene, other: &Scene, views: [View; 2]) {
        static FIRSTS: [[[u16; 2]; Piece::COUNT]; RELATIONS + 1] = RELATION_LAYOUT.0;
        self.placements.clear();
        scene.placements_beyond(other, |(piece, square)| {
            let input = |side: usize| {
                let row = (piece.color().index() ^ side) * Kind::ALL.len() + piece.kind().index();
                views[side].first_placement + (row * Square::COUNT) as u16 + views[side].see(square)
            };
            self.placements.push([input(0), input(1)]);
        });
        self.relations.clear();
        scene.relations_beyond(other, |relation, (piece, square)| {
            let (firsts, shift) = (FIRSTS[relation][piece.index()], piece.kind() != Kind::Pawn);
            let input =
                |side: usize| firsts[side].wrapping_add(views[side].see(square) >> u8::from(shift));
            self.relations.push([input(0), input(1)]);
        });
    }
}

pub fn bucket(piece_count: u32) -> usize {
    (piece_count.saturating_sub(2) as usize / 4).min(BUCKETS - 1)
}
