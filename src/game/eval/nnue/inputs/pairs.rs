//! The rows of the inputs that two pieces make together: threats, and pairs of pawns.
//!
//! A file numbers them by attacker and victim. In memory they are numbered by their two squares and
//! then by their two pieces, so that nobody has to ask which piece attacks. That also leaves out
//! most of the rows that no position can have.

use std::array::from_fn;
use std::sync::LazyLock;

use super::perspective::{Perspective, Row};
use crate::board::{Bitboard, Color, Piece, PieceKind, PlacedPiece, Square, attacks};

/// How the higher of two squares lies from the lower one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    Rank,
    File,
    Diagonal,
    /// A knight's move.
    Leap,
}

impl Link {
    const ALL: [Self; 4] = [Self::Rank, Self::File, Self::Diagonal, Self::Leap];

    fn between(lower: Square, higher: Square) -> Option<Self> {
        if lower.rank() == higher.rank() {
            Some(Self::Rank)
        } else if lower.file() == higher.file() {
            Some(Self::File)
        } else if attacks::diagonals(lower).has(higher) {
            Some(Self::Diagonal)
        } else {
            attacks::knight(lower).has(higher).then_some(Self::Leap)
        }
    }

    /// Every link numbers pairs of pawns alike. It only matters whether they share a rank, since
    /// that decides which of them a perspective sees as the lower one.
    #[inline(always)]
    pub fn for_pawns(one: Square, other: Square) -> Self {
        if one.rank() == other.rank() { Self::Rank } else { Self::File }
    }

    /// The lower and the higher pieces that make an input over this link, in the order of their
    /// rows: pairs of pawns, threats by other pieces, and last the threats by pawns.
    fn pieces(self) -> Vec<[Piece; 2]> {
        let attackers: &[PieceKind] = match self {
            Self::Rank | Self::File => &[PieceKind::Rook, PieceKind::Queen],
            Self::Diagonal => &[PieceKind::Bishop, PieceKind::Queen],
            Self::Leap => &[PieceKind::Knight],
        };
        let all = Piece::ALL.map(|lower| Piece::ALL.map(|higher| [lower, higher]));
        let all = all.as_flattened().iter().copied();
        let mut pieces =
            Vec::from_iter(all.clone().filter(|it| it.map(Piece::kind) == [PieceKind::Pawn; 2]));
        pieces.extend(all.clone().filter(|pair| {
            let kinds = pair.map(Piece::kind);
            kinds.iter().any(|kind| attackers.contains(kind)) && !kinds.contains(&PieceKind::King)
        }));
        if self == Self::Diagonal {
            let is_prey =
                |piece: Piece| matches!(piece.kind(), PieceKind::Knight | PieceKind::Rook);
            pieces.extend(all.filter(|&[lower, higher]| {
                (lower == Piece::WhitePawn && is_prey(higher))
                    || (higher == Piece::BlackPawn && is_prey(lower))
            }));
        }
        pieces
    }
}

/// How many of a link's rows are for pairs of pawns, and how many of a diagonal's for their threats.
const PAWN_PAIRS: usize = 4;
const PAWN_THREATS: usize = 8;

/// The numbering, for one who sees the board as it is.
pub struct PairRows {
    /// The first row of two squares, in either order.
    first_rows: [[Row; Square::COUNT]; Square::COUNT],
    /// How far after that two pieces have theirs: by link, lower piece and higher piece.
    offsets: [[[Row; Piece::COUNT]; Piece::COUNT]; Link::ALL.len()],
    pub count: usize,
}

pub static PAIR_ROWS: LazyLock<PairRows> = LazyLock::new(PairRows::new);

impl PairRows {
    fn new() -> Self {
        let mut rows = Self { first_rows: [[0; _]; _], offsets: Default::default(), count: 0 };
        let pieces = Link::ALL.map(Link::pieces);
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
                rows.count += match Link::between(lower, higher) {
                    Some(link @ Link::Diagonal) if !are_files_near => {
                        pieces[link as usize].len() - PAWN_THREATS
                    }
                    Some(link) => pieces[link as usize].len(),
                    None if are_files_near => PAWN_PAIRS,
                    None => 0,
                };
            }
        }
        rows
    }

    /// The row of two pieces that make an input, in either order.
    pub fn row(&self, one: PlacedPiece, other: PlacedPiece) -> Row {
        let [lower, higher] = if one.1 < other.1 { [one, other] } else { [other, one] };
        let link = Link::between(lower.1, higher.1).unwrap_or(Link::File);
        self.first_rows[lower.1.index()][higher.1.index()]
            + self.offsets[link as usize][lower.0.index()][higher.0.index()]
    }
}

/// Room for every piece, rounded up so that an index is a shift.
const PIECES: usize = 16;

/// The tables of `PairRows`, with White's entry and Black's side by side. Both rows of an input
/// then take just two lookups, and neither waits for the other.
pub struct PairLookup {
    first_rows: [[[Row; 2]; Square::COUNT]; Square::COUNT],
    offsets: [[[[Row; 2]; PIECES]; Piece::COUNT]; Link::ALL.len()],
}

/// By whether White's view is mirrored, and whether Black's is.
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
        let offset = |link: Link, lower: usize, higher: usize, view: Perspective| {
            // A perspective may see the lower square as the higher one.
            let is_reversed =
                if link == Link::Rank { view.is_mirrored() } else { view.is_upside_down() };
            let [lower, higher] = if is_reversed { [higher, lower] } else { [lower, higher] }
                .map(|piece| (piece ^ view.piece_flips) % Piece::COUNT);
            rows.offsets[link as usize][lower][higher]
        };
        Self {
            first_rows: from_fn(|one| {
                from_fn(|other| perspectives.map(|it| first_row(one, other, it)))
            }),
            offsets: Link::ALL.map(|link| {
                from_fn(|lower| {
                    from_fn(|higher| perspectives.map(|it| offset(link, lower, higher, it)))
                })
            }),
        }
    }

    /// White's row and Black's.
    #[inline(always)]
    pub fn rows(&self, link: Link, lower: PlacedPiece, higher: PlacedPiece) -> [Row; 2] {
        let first = self.first_rows[lower.1.index()][higher.1.index()];
        let offset = self.offsets[link as usize][lower.0.index()][higher.0.index()];
        // No row reaches 65,536, so one addition serves both.
        bytemuck::cast(bytemuck::cast::<_, u32>(first) + bytemuck::cast::<_, u32>(offset))
    }
}
