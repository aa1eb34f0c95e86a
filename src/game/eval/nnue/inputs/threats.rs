//! Finding the threats of a position, and those by which two positions differ.
//!
//! Two pieces that see each other make at most one threat input, whichever of them attacks. So a
//! threat is known by its higher square and by the direction in which that lies from the lower one.
//! There are eight such directions, and each is worked out for all pieces at once, in a vector lane.

use std::array::from_fn;
use std::hint::black_box;

use super::pairs::Alignment;
use crate::board::{Bitboard, Color, PieceKind, Position, Square};

/// A bitboard for each of four directions.
type Lanes = [u64; 4];

/// Four directions, each of which leads to a higher square.
struct Directions {
    /// How much higher the next square is.
    steps: Lanes,
    /// The squares that a step can reach without wrapping round the board's edge.
    arrivals: Lanes,
}

impl Directions {
    /// Each of the `steps` is a number of files and a number of ranks.
    const fn new(steps: [(i8, i8); 4]) -> Self {
        let mut directions = Self { steps: [0; 4], arrivals: [0; 4] };
        let mut lane = 0;
        while lane < 4 {
            let (files, ranks) = steps[lane];
            let first_rank = if files < 0 { u8::MAX >> -files } else { u8::MAX << files };
            directions.steps[lane] = (8 * ranks + files) as u64;
            directions.arrivals[lane] = first_rank as u64 * Bitboard::file(0).0;
            lane += 1;
        }
        directions
    }

    #[inline(always)]
    fn step(&self, from: Lanes) -> Lanes {
        from_fn(|lane| from[lane] << self.steps[lane] & self.arrivals[lane])
    }

    /// What sliders on the squares `from` would attack, by a Kogge-Stone fill.
    #[inline(always)]
    fn slide(&self, mut from: Lanes, occupied: Bitboard) -> Lanes {
        let mut open: Lanes = from_fn(|lane| !occupied.0 & self.arrivals[lane]);
        for length in [1, 2, 4] {
            from =
                from_fn(|lane| from[lane] | from[lane] << (length * self.steps[lane]) & open[lane]);
            open = from_fn(|lane| open[lane] & open[lane] << (length * self.steps[lane]));
        }
        self.step(from)
    }
}

/// The rank, the file, and the two diagonals.
static LINES: Directions = Directions::new([(1, 0), (0, 1), (-1, 1), (1, 1)]);
static KNIGHT_JUMPS: Directions = Directions::new([(-2, 1), (2, 1), (-1, 2), (1, 2)]);
pub const DIRECTIONS: usize = 8;
pub const ALIGNMENTS: [Alignment; DIRECTIONS] = {
    use Alignment::*;
    [Rank, File, Diagonal, Diagonal, Knight, Knight, Knight, Knight]
};

/// Hides the directions from the compiler, which would otherwise work out each lane by itself.
#[inline(always)]
fn directions() -> [&'static Directions; 2] {
    black_box([&LINES, &KNIGHT_JUMPS])
}

/// For each direction, the squares that lie whole steps below h8.
static BELOW_H8: [u64; DIRECTIONS] = {
    let mut squares = [0; DIRECTIONS];
    let mut direction = 0;
    while direction < DIRECTIONS {
        let step = [LINES.steps, KNIGHT_JUMPS.steps][direction / 4][direction % 4];
        let mut distance = step;
        while distance < 64 {
            squares[direction] |= 1 << (63 - distance);
            distance += step;
        }
        direction += 1;
    }
    squares
};

/// For each direction, the higher squares of the threats along it.
#[derive(Clone, Copy)]
pub struct ThreatSets {
    lines: Lanes,
    jumps: Lanes,
}

impl ThreatSets {
    pub const NONE: Self = Self { lines: [0; 4], jumps: [0; 4] };

    /// Kings aside, two pieces make a threat if either moves along the line between them. That a
    /// bishop or rook does not threaten a queen changes nothing, since the queen threatens it.
    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let [lines, jumps] = directions();
        let occupied = position.occupied();
        let [_, knights, bishops, rooks, queens, kings] =
            PieceKind::ALL.map(|kind| position.of_kind(kind).0);
        let victims = occupied.0 ^ kings;

        let sliders = [rooks, rooks, bishops, bishops].map(|pieces| pieces | queens);
        let above_sliders = lines.slide(sliders, occupied);
        let above_victims = lines.slide([victims; 4], occupied);
        let above_knights = jumps.step([knights; 4]);
        let jump_above_victims = jumps.step([victims; 4]);

        // A white pawn is the lower piece of its threat, and a black pawn is the higher one.
        let [white_pawns, black_pawns] =
            Color::ALL.map(|it| position.pieces(it, PieceKind::Pawn).0);
        let pawn_victims = [0, 0, knights | rooks, knights | rooks];
        let above_white_pawns = lines.step([white_pawns; 4]);
        let above_pawn_victims = lines.step(pawn_victims);
        Self {
            lines: from_fn(|lane| {
                above_sliders[lane] & victims
                    | above_victims[lane] & sliders[lane]
                    | above_white_pawns[lane] & pawn_victims[lane]
                    | above_pawn_victims[lane] & black_pawns
            }),
            jumps: from_fn(|lane| {
                above_knights[lane] & victims | jump_above_victims[lane] & knights
            }),
        }
    }

    /// Every threat that could begin on, end on or pass over one of the `changed` squares.
    #[inline(always)]
    pub fn touching(changed: Bitboard, occupied: Bitboard) -> Self {
        let [lines, jumps] = directions();
        Self {
            lines: lines.slide([changed.0; 4], occupied).map(|above| above | changed.0),
            jumps: jumps.step([changed.0; 4]).map(|above| above | changed.0),
        }
    }

    /// By direction, the higher squares of the threats that are in `other` too.
    #[inline(always)]
    pub fn shared_with(&self, other: &Self) -> [u64; DIRECTIONS] {
        let lines: Lanes = from_fn(|lane| self.lines[lane] & other.lines[lane]);
        let jumps: Lanes = from_fn(|lane| self.jumps[lane] & other.jumps[lane]);
        bytemuck::cast([lines, jumps])
    }
}

/// The other square of the threat that has this `direction` and this `higher` square.
#[inline(always)]
pub fn lower_square(direction: usize, higher: Square, occupied: Bitboard) -> Square {
    // It is the nearest occupied one, so squares that wrap round the board's edge do no harm.
    let candidates = BELOW_H8[direction] >> (63 - higher.index()) & occupied.0;
    Square::from_index((candidates.leading_zeros() ^ 63) as usize)
}
