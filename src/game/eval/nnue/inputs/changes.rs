//! The inputs by which one position differs from another.

use std::hint::black_box;

use arrayvec::ArrayVec;

use super::board::InputBoard;
use super::pairs::{Alignment, PairLookup};
use super::perspective::{Perspective, Row};
use super::relations;
use super::threats::{ALIGNMENTS, DIRECTIONS, ThreatSets, lower_square};
use crate::board::{Bitboard, PieceKind, Square};

const MAX_PIECES: usize = 32;
/// Each piece is the higher one of at most 8 threats. Three files have room for 18 pawns, so a pawn
/// is in at most 17 pairs, each of which it shares with another.
const MAX_PAIRS: usize = MAX_PIECES * (DIRECTIONS + 17_usize.div_ceil(2));

/// What a network's inputs are, besides the placements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputSet {
    ThreatsAndPawnPairs,
    /// The inputs of networks of formats 4 and 5.
    Relations,
}

/// A list of inputs. Each has two rows: one in White's perspective, and one in Black's.
#[derive(Default)]
pub struct Features {
    pub placements: ArrayVec<[Row; 2], MAX_PIECES>,
    /// Threats and pairs of pawns; in an older network, relations.
    pub pairs: ArrayVec<[Row; 2], MAX_PAIRS>,
}

/// The inputs to add, and then those to remove. It is an array so that `add_threats` can pick a
/// list without a branch.
#[derive(Default)]
pub struct InputChanges([Features; 2]);

impl InputChanges {
    pub fn added(&self) -> &Features {
        &self.0[0]
    }

    pub fn removed(&self) -> &Features {
        &self.0[1]
    }

    /// Lists the inputs by which the `new` board differs from the `old` one, in both `perspectives`.
    #[inline(always)]
    pub fn find(
        &mut self,
        inputs: InputSet,
        old: &InputBoard,
        new: &InputBoard,
        perspectives: [Perspective; 2],
    ) {
        let [white, black] = perspectives;
        let boards = [new, old];
        let changed = new.differences(old);
        for (list, board) in self.0.iter_mut().zip(boards) {
            list.placements.clear();
            list.pairs.clear();
            for square in changed & board.occupied() {
                let placement = board.placement(square);
                let rows = [white.placement_row(placement), black.placement_row(placement)];
                list.placements.push(rows);
            }
        }
        if inputs == InputSet::Relations {
            return relations::visit_changes(boards, perspectives, &mut |list, rows| {
                self.0[list].pairs.push(rows);
            });
        }
        let lookup = PairLookup::of(perspectives);
        self.add_threats(boards, changed, lookup);
        if (changed & (new.of_kind(PieceKind::Pawn) | old.of_kind(PieceKind::Pawn))).any() {
            for (list, board) in self.0.iter_mut().zip(boards) {
                list.add_pawn_pairs(board, changed, lookup);
            }
        }
    }

    /// Adds each of the `boards`' threats that touch a `changed` square to that board's list.
    #[inline(always)]
    fn add_threats(&mut self, boards: [&InputBoard; 2], changed: Bitboard, lookup: &PairLookup) {
        let occupied = [boards[0].occupied(), boards[1].occupied()];
        let touched = ThreatSets::touching(changed, occupied[0]);
        let mut sets: [u64; 2 * DIRECTIONS] = bytemuck::cast([
            boards[0].threats.shared_with(&touched),
            boards[1].threats.shared_with(&touched),
        ]);
        // Forcing the sets into memory makes the compiler compare them with zero in vectors.
        black_box(&mut sets);
        let mut pending = 0u16;
        for (index, &set) in sets.iter().enumerate() {
            pending |= u16::from(set != 0) << index;
        }
        // One loop over all the sets mispredicts once, where a loop for each would do so often.
        while pending != 0 {
            let index = pending.trailing_zeros() as usize;
            let higher = Square::from_index(sets[index].trailing_zeros() as usize);
            sets[index] &= sets[index].wrapping_sub(1);
            pending ^= u16::from(sets[index] == 0) << index;

            let list = index / DIRECTIONS;
            let lower = lower_square(index % DIRECTIONS, higher, occupied[list]);
            let board = boards[list];
            let alignment = ALIGNMENTS[index % DIRECTIONS];
            let rows = lookup.rows(alignment, board.placement(lower), board.placement(higher));
            self.0[list].pairs.push(rows);
        }
    }
}

impl Features {
    /// Adds the `board`'s pairs that have a pawn on one of the `changed` squares.
    #[inline(always)]
    fn add_pawn_pairs(&mut self, board: &InputBoard, changed: Bitboard, lookup: &PairLookup) {
        let mut partners = board.of_kind(PieceKind::Pawn);
        for pawn in partners & changed {
            partners ^= pawn.bit();
            let file = Bitboard::file(pawn.file());
            for partner in partners & (file | file.west() | file.east()) {
                let lower = board.placement(pawn.min(partner));
                let higher = board.placement(pawn.max(partner));
                self.pairs.push(lookup.rows(Alignment::for_pawns(pawn, partner), lower, higher));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::seq::IndexedRandom;

    use super::*;
    use crate::board::{Color, Piece, PlacedPiece, Position, attacks};
    use crate::game::eval::nnue::inputs::PAIR_ROWS;

    /// Whether two pieces of the `position` make an input, worked out straight from the definition.
    fn makes_input(position: &Position, one: PlacedPiece, other: PlacedPiece) -> bool {
        let threatens = |(attacker, from): PlacedPiece, (victim, to): PlacedPiece| {
            let can_threaten = match attacker.kind() {
                PieceKind::Pawn => matches!(victim.kind(), PieceKind::Knight | PieceKind::Rook),
                PieceKind::Bishop | PieceKind::Rook => victim.kind() < PieceKind::Queen,
                PieceKind::Knight | PieceKind::Queen => victim.kind() < PieceKind::King,
                PieceKind::King => false,
            };
            can_threaten
                && attacks::of(attacker.color(), attacker.kind(), from, position.occupied()).has(to)
        };
        let are_pawns = [one, other].iter().all(|(piece, _)| piece.kind() == PieceKind::Pawn);
        let [one_file, other_file] = [one, other].map(|(_, square)| square.file());
        let are_near = one_file.abs_diff(other_file) <= 1;
        threatens(one, other) || threatens(other, one) || (are_pawns && are_near)
    }

    fn assert_pairs_follow_their_definition(position: &Position) {
        let perspectives = Color::ALL.map(|side| Perspective::new(side, position.king(side)));
        let mut changes = InputChanges::default();
        let board = InputBoard::new(position);
        changes.find(InputSet::ThreatsAndPawnPairs, &InputBoard::EMPTY, &board, perspectives);
        for (side, view) in perspectives.into_iter().enumerate() {
            let see = |(piece, square): PlacedPiece| {
                let seen = Square::from_index(square.index() ^ view.square_flips);
                (Piece::ALL[piece.index() ^ view.piece_flips], seen)
            };
            let mut expected = Vec::new();
            for one in position.placements() {
                for other in position.placements().filter(|other| other.1 < one.1) {
                    if makes_input(position, one, other) {
                        expected.push(PAIR_ROWS.row(see(one), see(other)));
                    }
                }
            }
            let mut found: Vec<_> = changes.added().pairs.iter().map(|rows| rows[side]).collect();
            expected.sort_unstable();
            found.sort_unstable();
            assert_eq!(found, expected, "{}", position.fen());
        }
    }

    #[test]
    fn threats_and_pawn_pairs_follow_their_definition_even_on_the_most_crowded_boards() {
        let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
        for fen in [
            "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -",
            "k7/2ppppp1/2ppppp1/2ppppp1/2PPPPP1/2PPPPP1/2PPPPP1/7K w - -",
            "k7/2qqqqq1/2qqqqq1/2qqqqq1/2QQQQQ1/2QQQQQ1/1Q1QQQQ1/7K b - -",
            "k7/3nnnnn/3nnnnn/3nnnnn/3NNNNN/3NNNNN/3NNNNN/K7 w - -",
        ] {
            let mut position = Position::from_fen(fen).unwrap();
            for _ in 0..150 {
                assert_pairs_follow_their_definition(&position);
                let Some(&mv) = position.legal_moves().choose(rng) else { break };
                position.play(mv);
            }
        }
    }
}
