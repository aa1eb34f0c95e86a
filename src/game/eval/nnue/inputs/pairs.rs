//! The rows of the inputs that two pieces make together: threats, and pairs of pawns.
//!
//! A file numbers them by attacker and victim. In memory they are numbered by their two squares and
//! then by their two pieces, so that a lookup need not know which piece attacks. That also leaves
//! out most of the rows that no position can have.

use std::array::from_fn;
use std::sync::LazyLock;

use super::perspective::{Perspective, Row};
use crate::board::{Bitboard, Color, Piece, PieceKind, PlacedPiece, Square, attacks};

/// What joins two squares. The lower square is the one with the lower index.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alignment {
    Rank,
    File,
    Diagonal,
    /// The squares are a knight's move apart.
    Knight,
}

impl Alignment {
    const ALL: [Self; 4] = [Self::Rank, Self::File, Self::Diagonal, Self::Knight];

    fn between(lower: Square, higher: Square) -> Option<Self> {
        if lower.rank() == higher.rank() {
            Some(Self::Rank)
        } else if lower.file() == higher.file() {
            Some(Self::File)
        } else if attacks::diagonals(lower).has(higher) {
            Some(Self::Diagonal)
        } else {
            attacks::knight(lower).has(higher).then_some(Self::Knight)
        }
    }

    /// Every alignment numbers pairs of pawns alike. It only matters whether they share a rank,
    /// since that decides which of them a perspective sees as the lower one.
    #[inline(always)]
    pub fn for_pawns(one: Square, other: Square) -> Self {
        if one.rank() == other.rank() { Self::Rank } else { Self::File }
    }

    /// The lower and the higher pieces that make an input when so aligned, in the order of their
    /// rows: pairs of pawns, threats by other pieces, and last the threats by pawns.
    fn pieces(self) -> Vec<[Piece; 2]> {
        let attackers: &[PieceKind] = match self {
            Self::Rank | Self::File => &[PieceKind::Rook, PieceKind::Queen],
            Self::Diagonal => &[PieceKind::Bishop, PieceKind::Queen],
            Self::Knight => &[PieceKind::Knight],
        };
        let all = Piece::ALL.map(|lower| Piece::ALL.map(|higher| [lower, higher]));
        let all = all.as_flattened().iter().copied();
        let mut pieces: Vec<_> =
            all.clone().filter(|pair| pair.map(Piece::kind) == [PieceKind::Pawn; 2]).collect();
        pieces.extend(all.clone().filter(|pair| {
            let kinds = pair.map(Piece::kind);
            kinds.iter().any(|kind| attackers.contains(kind)) && !kinds.contains(&PieceKind::King)
        }));
        if self == Self::Diagonal {
            let is_pawn_victim =
                |piece: Piece| matches!(piece.kind(), PieceKind::Knight | PieceKind::Rook);
            pieces.extend(all.filter(|&[lower, higher]| {
                (lower == Piece::WhitePawn && is_pawn_victim(higher))
                    || (higher == Piece::BlackPawn && is_pawn_victim(lower))
            }));
        }
        pieces
    }
}

/// How many of an alignment's rows are for pairs of pawns.
const PAWN_PAIRS: usize = 4;
/// How many of a diagonal's rows are for threats by pawns.
const PAWN_THREATS: usize = 8;

/// The numbering of the rows, in a perspective that neither mirrors nor turns the board.
pub struct PairRows {
    /// The first row of two squares, in either order.
    first_rows: [[Row; Square::COUNT]; Square::COUNT],
    /// The offset of two pieces' row from that first row, by alignment, lower piece and higher
    /// piece.
    offsets: [[[Row; Piece::COUNT]; Piece::COUNT]; Alignment::ALL.len()],
    pub count: usize,
}

pub static PAIR_ROWS: LazyLock<PairRows> = LazyLock::new(PairRows::new);

impl PairRows {
    fn new() -> Self {
        let mut rows = Self { first_rows: [[0; _]; _], offsets: Default::default(), count: 0 };
        let pieces = Alignment::ALL.map(Alignment::pieces);
        for (offsets, pieces) in rows.offsets.iter_mut().zip(&pieces) {
            for (offset, [lower, higher]) in (0..).zip(pieces) {
                offsets[lower.index()][higher.index()] = offset;
            }
        }
        for higher in Bitboard::FULL {
            for lower in Bitboard(higher.bit().0 - 1) {
                let first_row = Row::try_from(rows.count).expect("there are fewer rows");
                rows.first_rows[lower.index()][higher.index()] = first_row;
                rows.first_rows[higher.index()][lower.index()] = first_row;
                let are_files_near = lower.file().abs_diff(higher.file()) <= 1;
                rows.count += match Alignment::between(lower, higher) {
                    Some(alignment @ Alignment::Diagonal) if !are_files_near => {
                        pieces[alignment as usize].len() - PAWN_THREATS
                    }
                    Some(alignment) => pieces[alignment as usize].len(),
                    None if are_files_near => PAWN_PAIRS,
                    None => 0,
                };
            }
        }
        rows
    }

    /// The row of two pieces that make an input, in either order.
    pub fn row(&self, one: PlacedPiece, other: PlacedPiece) -> Row {
        let mut pair = [one, other];
        pair.sort_by_key(|&(_, square)| square);
        let [(lower_piece, lower), (higher_piece, higher)] = pair;
        let alignment = Alignment::between(lower, higher).unwrap_or(Alignment::File);
        self.first_rows[lower.index()][higher.index()]
            + self.offsets[alignment as usize][lower_piece.index()][higher_piece.index()]
    }
}

/// Room for every piece, rounded up so that an index is a shift.
const PIECES: usize = 16;

/// The tables of `PairRows`, with White's entry and Black's side by side. Both rows of an input
/// then take just two lookups, and neither waits for the other.
pub struct PairLookup {
    first_rows: [[[Row; 2]; Square::COUNT]; Square::COUNT],
    offsets: [[[[Row; 2]; PIECES]; Piece::COUNT]; Alignment::ALL.len()],
}

/// Four lookups, indexed by whether White's view is mirrored and by whether Black's is.
static LOOKUPS: LazyLock<Vec<PairLookup>> = LazyLock::new(|| {
    let lookup = |index: usize| {
        let king = |is_mirrored: usize| Square::new(7 * is_mirrored as u8, 0);
        let white = Perspective::new(Color::White, king(index / 2));
        let black = Perspective::new(Color::Black, king(index % 2));
        PairLookup::new([white, black])
    };
    (0..4).map(lookup).collect()
});

impl PairLookup {
    #[inline(always)]
    pub fn of([white, black]: [Perspective; 2]) -> &'static Self {
        &LOOKUPS[2 * usize::from(white.is_mirrored()) + usize::from(black.is_mirrored())]
    }

    fn new(perspectives: [Perspective; 2]) -> Self {
        let rows = &*PAIR_ROWS;
        let first_row = |one: usize, other: usize, view: Perspective| {
            rows.first_rows[one ^ view.square_flips][other ^ view.square_flips]
        };
        let offset = |alignment: Alignment, lower: usize, higher: usize, view: Perspective| {
            // A perspective may see the lower square as the higher one.
            let is_reversed = if alignment == Alignment::Rank {
                view.is_mirrored()
            } else {
                view.is_upside_down()
            };
            let [lower, higher] = if is_reversed { [higher, lower] } else { [lower, higher] }
                .map(|piece| (piece ^ view.piece_flips) % Piece::COUNT);
            rows.offsets[alignment as usize][lower][higher]
        };
        Self {
            first_rows: from_fn(|one| {
                from_fn(|other| perspectives.map(|it| first_row(one, other, it)))
            }),
            offsets: Alignment::ALL.map(|alignment| {
                from_fn(|lower| {
                    from_fn(|higher| perspectives.map(|it| offset(alignment, lower, higher, it)))
                })
            }),
        }
    }

    /// The row of two pieces in White's perspective, and in Black's.
    #[inline(always)]
    pub fn rows(&self, alignment: Alignment, lower: PlacedPiece, higher: PlacedPiece) -> [Row; 2] {
        let (lower_piece, lower_square) = lower;
        let (higher_piece, higher_square) = higher;
        let first = self.first_rows[lower_square.index()][higher_square.index()];
        let offset = self.offsets[alignment as usize][lower_piece.index()][higher_piece.index()];
        // No row reaches 65,536, so one addition serves both.
        bytemuck::cast(bytemuck::cast::<_, u32>(first) + bytemuck::cast::<_, u32>(offset))
    }
}
