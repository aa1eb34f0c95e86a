//! The squares that each piece attacks, from tables built at compile time.
//!
//! Sliders use one magic multiplication for each line ("kindergarten" bitboards). The tables
//! take 10 KB where whole-piece magics take 800 KB, which leaves the cache to the network, and
//! they need neither start-up work nor any particular CPU.

use super::{Bitboard, Color, PieceKind, Square};

/// A step in files and ranks.
type Direction = (i8, i8);

const KING_STEPS: [Direction; 8] =
    [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
const KNIGHT_STEPS: [Direction; 8] =
    [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];

const FILE_A: u64 = Bitboard::file(0).0;
/// Multiplying by this gathers files b to g of a rank or diagonal in the top six bits.
const GATHER_FILES: u64 = Bitboard::file(1).0;
/// Multiplying by this, the diagonal c2-h7, does the same for ranks 2 to 7 of the a-file.
const GATHER_RANKS: u64 = 0x0080_4020_1008_0400;

/// Builds an array in a constant, where iterators are not available.
macro_rules! table {
    ($length:expr, $zero:expr, |$index:ident| $entry:expr) => {{
        let mut entries = [$zero; $length];
        let mut $index = 0;
        while $index < $length {
            entries[$index] = $entry;
            $index += 1;
        }
        entries
    }};
}

/// The squares from `from` along `step`, up to and including the first occupied one.
const fn ray(from: usize, step: Direction, occupied: u64) -> u64 {
    let (file_step, rank_step) = step;
    let mut file = (from % 8) as i8 + file_step;
    let mut rank = (from / 8) as i8 + rank_step;
    let mut squares = 0;
    while 0 <= file && file < 8 && 0 <= rank && rank < 8 && squares & occupied == 0 {
        squares |= 1 << (rank * 8 + file);
        file += file_step;
        rank += rank_step;
    }
    squares
}

const fn both_ways(from: usize, step: Direction, occupied: u64) -> u64 {
    let (file_step, rank_step) = step;
    ray(from, step, occupied) | ray(from, (-file_step, -rank_step), occupied)
}

/// The squares that are exactly one of the `steps` away from `from`.
const fn leaper_attacks(from: usize, steps: &[Direction]) -> u64 {
    match steps {
        [] => 0,
        [step, rest @ ..] => ray(from, *step, u64::MAX) | leaper_attacks(from, rest),
    }
}

/// The step that leads from one square to another on its rank, file or diagonal.
const fn direction(from: usize, to: usize) -> Option<Direction> {
    let files = (to % 8) as i8 - (from % 8) as i8;
    let ranks = (to / 8) as i8 - (from / 8) as i8;
    let aligned = from != to && (files == 0 || ranks == 0 || files.abs() == ranks.abs());
    if aligned { Some((files.signum(), ranks.signum())) } else { None }
}

/// Packs the occupancy of a line's six inner squares into a table index.
const fn gather(line: u64, multiplier: u64) -> usize {
    (line.wrapping_mul(multiplier) >> 58) as usize
}

/// The attacks of a rook on the a-file at `rank`, by gathered occupancy.
const fn file_attacks(rank: usize) -> [u64; 64] {
    let mut attacks = [0; 64];
    let mut inner = 0;
    while inner < 64 {
        let mut occupied = 0;
        let mut bit = 0;
        while bit < 6 {
            occupied |= (inner >> bit & 1) << (8 * (bit + 1));
            bit += 1;
        }
        attacks[gather(occupied, GATHER_RANKS)] = both_ways(8 * rank, (0, 1), occupied);
        inner += 1;
    }
    attacks
}

static KNIGHT: [u64; 64] = table!(64, 0, |from| leaper_attacks(from, &KNIGHT_STEPS));
static KING: [u64; 64] = table!(64, 0, |from| leaper_attacks(from, &KING_STEPS));
static PAWN: [[u64; 64]; 2] = [
    table!(64, 0, |from| leaper_attacks(from, &[(-1, 1), (1, 1)])),
    table!(64, 0, |from| leaper_attacks(from, &[(-1, -1), (1, -1)])),
];
/// The diagonal, the anti-diagonal and the rank through each square, without the square itself.
static LINES: [[u64; 3]; 64] = table!(64, [0; 3], |from| table!(3, 0, |line| {
    both_ways(from, [(1, 1), (1, -1), (1, 0)][line], 0)
}));
static DIAGONALS: [u64; 64] =
    table!(64, 0, |from| both_ways(from, (1, 1), 0) | both_ways(from, (1, -1), 0));
static ORTHOGONALS: [u64; 64] =
    table!(64, 0, |from| both_ways(from, (1, 0), 0) | both_ways(from, (0, 1), 0));
/// The files that a slider reaches, by its own file and the gathered occupancy.
static REACHED_FILES: [[u64; 64]; 8] = table!(8, [0; 64], |file| table!(64, 0, |inner| {
    both_ways(file, (1, 0), (inner as u64) << 1) * FILE_A
}));
/// The squares of the a-file that a slider reaches, by its own rank and the gathered occupancy.
static REACHED_RANKS: [[u64; 64]; 8] = table!(8, [0; 64], |rank| file_attacks(rank));
static BETWEEN: [[u64; 64]; 64] = table!(64, [0; 64], |from| table!(64, 0, |to| {
    match direction(from, to) {
        Some(step) => ray(from, step, 1 << to) & !(1 << to),
        None => 0,
    }
}));
static THROUGH: [[u64; 64]; 64] = table!(64, [0; 64], |from| table!(64, 0, |to| {
    match direction(from, to) {
        Some(step) => ray(from, step, 0),
        None => 0,
    }
}));

pub fn pawn(color: Color, from: Square) -> Bitboard {
    Bitboard(PAWN[color.index()][from.index()])
}

pub fn pawns(color: Color, pawns: Bitboard) -> Bitboard {
    (pawns.west() | pawns.east()).forward(color)
}

pub fn knight(from: Square) -> Bitboard {
    Bitboard(KNIGHT[from.index()])
}

pub fn king(from: Square) -> Bitboard {
    Bitboard(KING[from.index()])
}

/// A slider's attacks along `line`, which is a rank or a diagonal.
#[inline]
fn line_attacks(from: Square, line: u64, occupied: Bitboard) -> u64 {
    REACHED_FILES[usize::from(from.file())][gather(occupied.0 & line, GATHER_FILES)] & line
}

#[inline]
pub fn bishop(from: Square, occupied: Bitboard) -> Bitboard {
    let [rising, falling, ..] = LINES[from.index()];
    Bitboard(line_attacks(from, rising, occupied) | line_attacks(from, falling, occupied))
}

#[inline]
pub fn rook(from: Square, occupied: Bitboard) -> Bitboard {
    let blockers = gather((occupied.0 >> from.file()) & FILE_A, GATHER_RANKS);
    let along_file = REACHED_RANKS[usize::from(from.rank())][blockers] << from.file();
    let [_, _, rank] = LINES[from.index()];
    Bitboard(along_file | line_attacks(from, rank, occupied))
}

/// What a bishop attacks on an empty board.
pub fn diagonals(from: Square) -> Bitboard {
    Bitboard(DIAGONALS[from.index()])
}

/// What a rook attacks on an empty board.
pub fn orthogonals(from: Square) -> Bitboard {
    Bitboard(ORTHOGONALS[from.index()])
}

#[inline]
pub fn of(color: Color, kind: PieceKind, from: Square, occupied: Bitboard) -> Bitboard {
    match kind {
        PieceKind::Pawn => pawn(color, from),
        PieceKind::Knight => knight(from),
        PieceKind::Bishop => bishop(from, occupied),
        PieceKind::Rook => rook(from, occupied),
        PieceKind::Queen => bishop(from, occupied) | rook(from, occupied),
        PieceKind::King => king(from),
    }
}

/// The squares strictly between two aligned squares; empty if they are not aligned.
pub fn between(from: Square, to: Square) -> Bitboard {
    Bitboard(BETWEEN[from.index()][to.index()])
}

/// The ray that leaves `from` through `to` and runs to the edge; empty if they are not aligned.
pub fn through(from: Square, to: Square) -> Bitboard {
    Bitboard(THROUGH[from.index()][to.index()])
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn slider_tables_agree_with_walking_the_rays() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..500 {
            let occupied = rng.random::<u64>() & rng.random::<u64>();
            for from in Bitboard::FULL {
                let walk = |step| both_ways(from.index(), step, occupied);
                assert_eq!(rook(from, Bitboard(occupied)).0, walk((1, 0)) | walk((0, 1)));
                assert_eq!(bishop(from, Bitboard(occupied)).0, walk((1, 1)) | walk((1, -1)));
            }
        }
    }
}
