//! Reads a network of format 6, and moves each row from its place in the file to that in memory.

use bytemuck::cast_slice_mut;

use super::error::NetworkError;
use super::parts::{SharedWeights, read_layers, read_tile_count};
use super::sections::Sections;
use crate::board::{Bitboard, Color, Piece, PieceKind, PlacedPiece, Square, attacks};
use crate::game::eval::nnue::inputs::{InputSet, KING_BUCKETS, PAIR_ROWS};
use crate::game::eval::nnue::network::Network;
use crate::game::eval::nnue::quantisation::{LANES, NarrowBlock};
use crate::game::memory::{HugePages, OutOfMemory};

/// The number of parent rows. Similar inputs share a parent, and each stores only its difference.
pub const PARENTS: usize = 3824;
/// The number of rows in a file for threats, plus the number for pairs of pawns.
pub const STORED_PAIRS: usize = 59_808 + 4560;

pub fn read(sections: &mut Sections, width: usize) -> Result<Network, NetworkError> {
    let tile_count = read_tile_count(sections)?;
    let shared = SharedWeights::read(sections, width)?;
    let own = sections.bytes(KING_BUCKETS * shared.bucket_size())?;
    // The largest section is converted first, while little else is in memory beside it.
    let pairs = read_pairs(sections, width)?;
    Ok(Network {
        inputs: InputSet::ThreatsAndPawnPairs,
        biases: shared.biases(),
        placements: shared.plus(|bucket| &own[bucket * shared.bucket_size()..])?,
        pairs,
        layers: read_layers(sections, width / 2, tile_count)?,
    })
}

fn read_pairs(
    sections: &mut Sections,
    width: usize,
) -> Result<HugePages<NarrowBlock>, NetworkError> {
    let order = FileOrder::new();
    let parents = sections.bytes(PARENTS * width)?;
    let own = sections.bytes(STORED_PAIRS * width)?;
    let mut pairs = HugePages::zeroed(PAIR_ROWS.count * width / LANES).map_err(|_| OutOfMemory)?;
    let weights: &mut [u8] = cast_slice_mut(&mut pairs);
    for (stored, own) in order.rows.iter().zip(own.chunks(width)) {
        let Some(stored) = stored else { continue };
        let row = &mut weights[stored.row * width..][..width];
        let parent = &parents[stored.parent * width..][..width];
        for ((weight, own), shared) in row.iter_mut().zip(own).zip(parent) {
            *weight = own.wrapping_add(*shared);
        }
    }
    Ok(pairs)
}

struct StoredRow {
    /// The row's index in memory.
    row: usize,
    parent: usize,
}

/// The threats and pawn pairs as a file lists them, with White for the viewer's side.
#[derive(Default)]
struct FileOrder {
    /// `None` stands for a row that no position can have.
    rows: Vec<Option<StoredRow>>,
    parents: usize,
}

impl FileOrder {
    fn new() -> Self {
        let mut order = Self::default();
        let pieces = Color::ALL.map(|color| PieceKind::ALL.map(|kind| Piece::new(color, kind)));
        for &attacker in pieces.as_flattened() {
            for &victim in pieces.as_flattened() {
                if can_threaten(attacker.kind(), victim.kind()) {
                    order.add_threats(attacker, victim);
                }
            }
        }
        order.add_pawn_pairs();
        order
    }

    fn add_threats(&mut self, attacker: Piece, victim: Piece) {
        // The victims on two neighbouring squares share a parent.
        let mut parents = [None; Square::COUNT / 2];
        for from in squares_of(attacker.kind()) {
            for to in attacks::of(attacker.color(), attacker.kind(), from, Bitboard::EMPTY) {
                // Two pieces of one kind attack each other, and only the higher one's threat counts.
                let is_duplicate = attacker.kind() == victim.kind() && from < to;
                if is_duplicate || !squares_of(victim.kind()).has(to) {
                    self.rows.push(None);
                } else {
                    let parent = *parents[to.index() / 2].get_or_insert_with(|| self.new_parent());
                    self.add((attacker, from), (victim, to), parent);
                }
            }
        }
    }

    fn add_pawn_pairs(&mut self) {
        let mut pawns = Vec::new();
        for piece in [Piece::WhitePawn, Piece::BlackPawn] {
            pawns.extend(squares_of(PieceKind::Pawn).into_iter().map(|square| (piece, square)));
        }
        for (index, &high @ (_, high_square)) in pawns.iter().enumerate() {
            for &low @ (_, low_square) in &pawns[..index] {
                if high_square == low_square || high_square.file().abs_diff(low_square.file()) > 1 {
                    self.rows.push(None);
                } else {
                    let parent = self.new_parent();
                    self.add(high, low, parent);
                }
            }
        }
    }

    fn new_parent(&mut self) -> usize {
        self.parents += 1;
        self.parents - 1
    }

    fn add(&mut self, one: PlacedPiece, other: PlacedPiece, parent: usize) {
        let row = PAIR_ROWS.row(one, other).into();
        self.rows.push(Some(StoredRow { row, parent }));
    }
}

fn can_threaten(attacker: PieceKind, victim: PieceKind) -> bool {
    match attacker {
        PieceKind::Pawn => matches!(victim, PieceKind::Knight | PieceKind::Rook),
        PieceKind::Bishop | PieceKind::Rook => victim < PieceKind::Queen,
        PieceKind::Knight | PieceKind::Queen => victim < PieceKind::King,
        PieceKind::King => false,
    }
}

/// Where a piece of this `kind` can stand.
fn squares_of(kind: PieceKind) -> Bitboard {
    if kind == PieceKind::Pawn { !Bitboard::BACK_RANKS } else { Bitboard::FULL }
}

#[cfg(test)]
mod tests;
