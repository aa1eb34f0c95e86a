//! Zobrist keys. A position's key is the XOR of random numbers for its pieces, its castling and en
//! passant rights, and its side to move.

use super::{Bitboard, Piece, PieceKind, Square};

pub type Key = u64;

/// Spreads a small number over all bits, by Fibonacci hashing.
pub const fn fibonacci_hash(number: u64) -> Key {
    number.wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// The `index`th output of the SplitMix64 generator.
const fn random(index: usize) -> Key {
    let mut mixed = fibonacci_hash(index as u64 + 1);
    mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    mixed ^ (mixed >> 31)
}

const CASTLING_ROW: usize = Piece::COUNT;
const EN_PASSANT_ROW: usize = Piece::COUNT + 1;
const ROWS: usize = Piece::COUNT + 2;

static RANDOM: [[Key; 64]; ROWS] = {
    let mut keys = [[0; 64]; ROWS];
    let mut index = 0;
    while index < 64 * ROWS {
        keys[index / 64][index % 64] = random(index);
        index += 1;
    }
    keys
};

pub const BLACK_TO_MOVE: Key = random(64 * ROWS);

pub fn piece(piece: Piece, square: Square) -> Key {
    RANDOM[piece.index()][square.index()]
}

pub fn castling(rooks: Bitboard) -> Key {
    rooks.into_iter().fold(0, |key, rook| key ^ RANDOM[CASTLING_ROW][rook.index()])
}

pub fn en_passant(target: Option<Square>) -> Key {
    target.map_or(0, |square| RANDOM[EN_PASSANT_ROW][square.index()])
}

/// Four 16-bit keys, each for one group of pieces. The search uses them to index what it learns
/// about positions that share such a group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StructureKeys(u64);

impl StructureKeys {
    pub const COUNT: usize = 4;

    /// For each piece, the 16-bit fields that it belongs to.
    const FIELDS: [u64; Piece::COUNT] = {
        let mut fields = [0; Piece::COUNT];
        let mut index = 0;
        while index < Piece::COUNT {
            let pawns = 0xFFFF;
            let own_pieces = 0xFFFF << (16 + 16 * Piece::ALL[index].color().index());
            let minor_pieces = 0xFFFF << 48;
            fields[index] = match PieceKind::ALL[index / 2] {
                PieceKind::Pawn => pawns,
                PieceKind::Knight | PieceKind::Bishop | PieceKind::King => {
                    own_pieces | minor_pieces
                }
                PieceKind::Rook | PieceKind::Queen => own_pieces,
            };
            index += 1;
        }
        fields
    };

    pub(super) fn toggle(&mut self, piece: Piece, key: Key) {
        self.0 ^= key & Self::FIELDS[piece.index()];
    }

    /// The keys of the pawns, White's pieces, Black's pieces, and minor pieces with kings.
    pub fn parts(self) -> [u16; Self::COUNT] {
        std::array::from_fn(|part| (self.0 >> (16 * part)) as u16)
    }
}
