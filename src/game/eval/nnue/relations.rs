//! What the network sees of a position: the pieces, and the relations that they stand in, which
//! are threat inputs and three facts about pawns.

use std::array;

use super::influence::{Influence, Maps, king_square};
use crate::board::{Bitboard, Color, Kind, Piece, Placement, Position, Square};

/// The first relations are "attacked or guarded by this piece"; the rest describe pawns.
pub const PASSED: usize = Piece::COUNT;
pub const ISOLATED: usize = Piece::COUNT + 1;
pub const UNOPPOSED: usize = Piece::COUNT + 2;
pub const RELATIONS: usize = Piece::COUNT + 3;

#[derive(Clone, Copy)]
pub struct InputBoard {
    mailbox: [Option<Piece>; Square::COUNT],
    maps: Maps,
    /// For each relation, the pieces that stand in it; the spare set rounds up to whole vectors.
    related: [Bitboard; RELATIONS + 1],
}

/// Whether a piece can stand in a relation. Guarding a king or a queen means too little.
pub const fn can_relate(relation: usize, piece: Piece) -> bool {
    match piece.kind() {
        Kind::Pawn => true,
        Kind::King => false,
        Kind::Queen => relation < PASSED && relation % 2 != piece.color().index(),
        _ => relation < PASSED,
    }
}

#[inline(always)]
pub fn maps_of(position: &Position) -> Maps {
    array::from_fn(|index| position.pieces(Piece::ALL[index].color(), Piece::ALL[index].kind()))
}

impl InputBoard {
    pub const EMPTY: Self = Self {
        mailbox: [None; Square::COUNT],
        maps: [Bitboard::EMPTY; Piece::COUNT],
        related: [Bitboard::EMPTY; RELATIONS + 1],
    };

    #[inline(always)]
    pub fn new(
        mailbox: &[Option<Piece>; Square::COUNT],
        maps: &Maps,
        influence: &[Influence; 2],
    ) -> Self {
        let mut related = [Bitboard::EMPTY; RELATIONS + 1];
        relate(Color::White, &influence[0], &influence[1], &mut related);
        relate(Color::Black, &influence[1], &influence[0], &mut related);
        Self { mailbox: *mailbox, maps: *maps, related }
    }

    pub fn king(&self, color: Color) -> Square {
        king_square(self.maps[Piece::new(color, Kind::King).index()])
    }

    /// The squares that hold something else in `other`.
    #[inline(always)]
    pub fn differences(&self, other: &Self) -> Bitboard {
        (0..Piece::COUNT).fold(Bitboard::EMPTY, |all, at| all | self.maps[at] ^ other.maps[at])
    }

    /// Visits the pieces that stand here and not in `other`.
    #[inline(always)]
    pub fn placements_beyond(&self, other: &Self, mut visit: impl FnMut(Placement)) {
        let occupied = self.maps.into_iter().fold(Bitboard::EMPTY, |all, map| all | map);
        for square in self.differences(other) & occupied {
            visit(self.placement(square));
        }
    }

    /// Visits the relations that hold here and not in `other`.
    #[inline(always)]
    pub fn relations_beyond(&self, other: &Self, mut visit: impl FnMut(usize, Placement)) {
        let same = !self.differences(other);
        let (mut sets, mut pending) = (self.related, 0u32);
        for (relation, set) in sets.iter_mut().enumerate() {
            *set &= !(other.related[relation] & same);
            pending |= u32::from(set.any()) << relation;
        }
        // One loop over all the sets mispredicts once, where a loop for each would do so often.
        while pending != 0 {
            let relation = pending.trailing_zeros() as usize % sets.len();
            let Some(square) = sets[relation].lowest() else { break };
            sets[relation].0 &= sets[relation].0 - 1;
            pending ^= u32::from(sets[relation].is_empty()) << relation;
            visit(relation, self.placement(square));
        }
    }

    #[inline(always)]
    fn placement(&self, square: Square) -> Placement {
        (self.mailbox[square.index()].expect("the sets hold only pieces"), square)
    }
}

#[inline(always)]
fn relate(us: Color, ours: &Influence, theirs: &Influence, related: &mut [Bitboard]) {
    let [pawns, .., queens, king] = ours.pieces;
    let targets =
        (ours.occupied ^ queens ^ king) | theirs.occupied ^ theirs.pieces[Kind::King.index()];
    for kind in Kind::ALL {
        related[Piece::new(us, kind).index()] = ours.attacks[kind.index()] & targets;
    }
    related[PASSED] |= ours.passed_pawns(theirs);
    related[ISOLATED] |= pawns & !(ours.pawn_files.west() | ours.pawn_files.east());
    related[UNOPPOSED] |= pawns & !theirs.front_spans;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_stand_in_the_relations_that_a_player_would_name() {
        let position = Position::from_fen("3qk3/p1p5/8/2P5/6P1/2N4P/8/Q2RK3 w - -").unwrap();
        let mut found = Vec::new();
        let maps = maps_of(&position);
        InputBoard::new(position.mailbox(), &maps, &Influence::both(&maps)).relations_beyond(
            &InputBoard::EMPTY,
            |relation, (piece, square)| {
                assert!(can_relate(relation, piece));
                let name = match relation {
                    PASSED => "passed".to_owned(),
                    ISOLATED => "isolated".to_owned(),
                    UNOPPOSED => "unopposed".to_owned(),
                    attacker => Piece::ALL[attacker].letter().to_string(),
                };
                found.push(format!("{name} {square}"));
            },
        );
        let expected = "P g4, N d1, R d8, Q d1, Q c3, Q a7, q d1, q c7, K d1, \
            passed h3, passed g4, passed a7, isolated c5, isolated a7, isolated c7, \
            unopposed h3, unopposed g4, unopposed a7";
        assert_eq!(found.join(", "), expected);
    }
}
