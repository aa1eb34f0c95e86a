//! The rows of the inputs that two pieces make together: threats, and pairs of pawns.
//!
//! A file numbers them by attacker and victim. In memory they are numbered by their two squares and
//! then by their two pieces, so that nobody has to ask which piece attacks. That also leaves out
//! most of the rows that no position can have.

use std::sync::LazyLock;

use crate::board::{Bitboard, Color, Kind, Piece, Placement, Square, attacks};

/// An input's place in its table of weights.
pub type Row = u16;

/// How two squares lie to each other.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Link {
    Unaligned,
    Leap,
    Straight,
    Diagonal,
    /// The only link along which a pawn can attack.
    DiagonalStep,
}

impl Link {
    const ALL: [Self; 5] =
        [Self::Unaligned, Self::Leap, Self::Straight, Self::Diagonal, Self::DiagonalStep];

    fn between(lower: Square, higher: Square) -> Self {
        if attacks::knight(lower).has(higher) {
            Self::Leap
        } else if attacks::orthogonals(lower).has(higher) {
            Self::Straight
        } else if attacks::pawn(Color::White, lower).has(higher) {
            Self::DiagonalStep
        } else if attacks::diagonals(lower).has(higher) {
            Self::Diagonal
        } else {
            Self::Unaligned
        }
    }

    fn is_travelled_by(self, kind: Kind) -> bool {
        match self {
            Self::Unaligned => false,
            Self::Leap => kind == Kind::Knight,
            Self::Straight => matches!(kind, Kind::Rook | Kind::Queen),
            Self::Diagonal | Self::DiagonalStep => matches!(kind, Kind::Bishop | Kind::Queen),
        }
    }

    /// Whether two pieces at the ends of such a link can make an input.
    fn joins(self, lower: Piece, higher: Piece) -> bool {
        let kinds = [lower.kind(), higher.kind()];
        let is_prey = |piece: Piece| matches!(piece.kind(), Kind::Knight | Kind::Rook);
        let has_pawn_and_prey = (lower == Piece::WhitePawn && is_prey(higher))
            || (higher == Piece::BlackPawn && is_prey(lower));
        let has_attacker = kinds.iter().any(|&kind| self.is_travelled_by(kind))
            || (self == Self::DiagonalStep && has_pawn_and_prey);
        kinds == [Kind::Pawn; 2] || (has_attacker && !kinds.contains(&Kind::King))
    }
}

/// The rows that belong to two squares.
#[derive(Clone, Copy, Default)]
struct SquarePair {
    first_row: Row,
    /// Where their link's part of `PairRows::offsets` begins.
    first_offset: u16,
}

/// Room for every piece, rounded up so that an index is a shift.
const PIECES: usize = 16;
/// A link needs a table of offsets for each order of its squares.
const OFFSET_TABLES: usize = (2 * Link::ALL.len()).next_power_of_two();

pub struct PairRows {
    squares: [SquarePair; Square::COUNT * Square::COUNT],
    /// How far after their squares' first row two pieces have theirs.
    offsets: [u8; OFFSET_TABLES * PIECES * PIECES],
    pub count: usize,
}

pub static PAIR_ROWS: LazyLock<PairRows> = LazyLock::new(PairRows::new);

impl PairRows {
    fn new() -> Self {
        let mut rows = Self { squares: [SquarePair::default(); _], offsets: [0; _], count: 0 };
        let sizes = Link::ALL.map(|link| rows.number_pieces(link));
        for higher in Bitboard::FULL {
            for lower in Bitboard(higher.bit().0 - 1) {
                let link = Link::between(lower, higher);
                if link == Link::Unaligned && lower.file().abs_diff(higher.file()) > 1 {
                    continue;
                }
                let first_row = Row::try_from(rows.count).expect("there are fewer rows");
                for (order, [one, other]) in [[lower, higher], [higher, lower]].iter().enumerate() {
                    let first_offset = first_offset(link, order) as u16;
                    rows.squares[one.index() * Square::COUNT + other.index()] =
                        SquarePair { first_row, first_offset };
                }
                rows.count += sizes[link as usize];
            }
        }
        rows
    }

    /// Gives an offset to each two pieces that the `link` joins, and returns how many there are.
    fn number_pieces(&mut self, link: Link) -> usize {
        let mut count = 0;
        for lower in Piece::ALL {
            for higher in Piece::ALL.into_iter().filter(|&higher| link.joins(lower, higher)) {
                self.offsets[first_offset(link, 0) + lower.index() * PIECES + higher.index()] =
                    count;
                self.offsets[first_offset(link, 1) + higher.index() * PIECES + lower.index()] =
                    count;
                count += 1;
            }
        }
        count.into()
    }

    /// The row of two pieces that make an input, in either order, as `viewer` sees them with the
    /// `flipped_bits` of its perspective.
    #[inline(always)]
    pub fn row(&self, one: Placement, other: Placement, viewer: Color, flipped_bits: u8) -> Row {
        let squares = one.1.index() * Square::COUNT + other.1.index();
        let flips = usize::from(flipped_bits) % Square::COUNT * (Square::COUNT + 1);
        let pair = self.squares[squares ^ flips];
        let pieces = (one.0.index() * PIECES + other.0.index()) ^ (viewer.index() * (PIECES + 1));
        let offset = self.offsets[(usize::from(pair.first_offset) + pieces) % self.offsets.len()];
        pair.first_row + Row::from(offset)
    }
}

/// The `order` is 0 if the lower square is named first, and else 1.
fn first_offset(link: Link, order: usize) -> usize {
    (2 * link as usize + order) * PIECES * PIECES
}
