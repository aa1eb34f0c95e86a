//! What the network sees of a position: the pieces, and the relations that they stand in, which
//! are threat inputs and three facts about pawns.

use crate::board::{Bitboard, Color, Influence, Kind, Piece, Placement, Square};

/// The first relations are "attacked or guarded by this piece"; the rest describe pawns.
pub const PASSED: usize = Piece::COUNT;
pub const ISOLATED: usize = Piece::COUNT + 1;
pub const UNOPPOSED: usize = Piece::COUNT + 2;
pub const RELATIONS: usize = Piece::COUNT + 3;
/// A spare one rounds up to whole vectors.
const SETS: usize = RELATIONS + 1;

#[derive(Clone, Copy)]
pub struct InputBoard {
    mailbox: [Option<Piece>; Square::COUNT],
    /// The black pieces, and the three bits of each piece's kind counted from 1 (a quad-bitboard).
    planes: [Bitboard; 4],
    /// For each relation, the pieces that stand in it.
    related: [Bitboard; SETS],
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

impl InputBoard {
    pub const EMPTY: Self = Self {
        mailbox: [None; Square::COUNT],
        planes: [Bitboard::EMPTY; 4],
        related: [Bitboard::EMPTY; SETS],
    };

    #[inline(always)]
    pub fn new(mailbox: &[Option<Piece>; Square::COUNT], [white, black]: &[Influence; 2]) -> Self {
        let mut related = [Bitboard::EMPTY; SETS];
        relate(Color::White, white, black, &mut related);
        relate(Color::Black, black, white, &mut related);
        let [pawns, knights, bishops, rooks, queens, kings] =
            Kind::ALL.map(|kind| white.pieces[kind.index()] | black.pieces[kind.index()]);
        let planes = [
            black.occupied,
            pawns | bishops | queens,
            knights | bishops | kings,
            rooks | queens | kings,
        ];
        Self { mailbox: *mailbox, planes, related }
    }

    /// The squares that hold something else in `other`.
    #[inline(always)]
    pub fn differences(&self, other: &Self) -> Bitboard {
        (0..4).fold(Bitboard::EMPTY, |all, at| all | self.planes[at] ^ other.planes[at])
    }

    /// Visits the pieces that stand here and not in `other`.
    #[inline(always)]
    pub fn placements_beyond(&self, other: &Self, mut visit: impl FnMut(Placement)) {
        let occupied = self.planes[1] | self.planes[2] | self.planes[3];
        for square in self.differences(other) & occupied {
            visit(self.placement(square));
        }
    }

    /// Visits the relations that hold in only one of the `boards`, with the index of that one.
    #[inline(always)]
    pub fn changed_relations(boards: [&Self; 2], mut visit: impl FnMut(usize, usize, Placement)) {
        let (same, mut sets) = (!boards[0].differences(boards[1]), [Bitboard::EMPTY; 2 * SETS]);
        for relation in 0..SETS {
            let (first, second) = (boards[0].related[relation], boards[1].related[relation]);
            let kept = first & second & same;
            (sets[relation], sets[SETS + relation]) = (first ^ kept, second ^ kept);
        }
        let mut pending = 0u32;
        for (at, set) in sets.iter().enumerate() {
            pending |= u32::from(set.any()) << at;
        }
        // One loop over all the sets mispredicts once, where a loop for each would do so often.
        while pending != 0 {
            let at = pending.trailing_zeros() as usize;
            let Some(square) = sets[at].lowest() else { break };
            sets[at].0 &= sets[at].0 - 1;
            pending ^= u32::from(sets[at].is_empty()) << at;
            visit(at / SETS, at % SETS, boards[at / SETS].placement(square));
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
    use crate::board::Position;

    #[test]
    fn pieces_stand_in_the_relations_that_a_player_would_name() {
        let position = Position::from_fen("3qk3/p1p5/8/2P5/6P1/2N4P/8/Q2RK3 w - -").unwrap();
        let mut found = Vec::new();
        let board = InputBoard::new(position.mailbox(), &position.influence());
        InputBoard::changed_relations(
            [&board, &InputBoard::EMPTY],
            |_, relation, (piece, square)| {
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
