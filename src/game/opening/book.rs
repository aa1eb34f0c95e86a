//! Opening books in the Polyglot format.

use std::cmp::Reverse;
use std::io;
use std::path::Path;

use rand::Rng;
use rand::seq::IndexedRandom;
use shakmaty::zobrist::{Zobrist64, ZobristValue};
use thiserror::Error;

use crate::board::{Color, GameRecord, Move, PieceKind, Position, attacks};
use crate::formats::files;

const MAX_BYTES: u64 = 1 << 30;
/// From this half-move count on, the book is not used.
const MAX_HALFMOVE_CLOCK: u32 = 60;

/// A big-endian key, move, weight and four unused bytes.
type BookEntry = [u8; 16];

pub(super) const MAX_ENTRIES: usize = MAX_BYTES as usize / size_of::<BookEntry>();

#[derive(Debug, Error)]
pub enum BookError {
    #[error("{}", files::describe(.0))]
    Io(#[from] io::Error),
    #[error("it is not a Polyglot book, or it is damaged")]
    Damaged,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    pub mv: Move,
    pub weight: u32,
}

/// The bytes of a Polyglot book, whose entries are sorted by key.
#[derive(Default)]
pub struct Book(Vec<u8>);

fn key_of(entry: &BookEntry) -> u64 {
    (u128::from_be_bytes(*entry) >> 64) as u64
}

fn code_in(entry: &BookEntry) -> u16 {
    u16::from_be_bytes([entry[8], entry[9]])
}

fn weight_in(entry: &BookEntry) -> u16 {
    u16::from_be_bytes([entry[10], entry[11]])
}

pub(super) fn entry(key: u64, code: u16, weight: u16) -> BookEntry {
    (u128::from(key) << 64 | u128::from(code) << 48 | u128::from(weight) << 32).to_be_bytes()
}

/// The format's random numbers come from `shakmaty`. Its own hashing would first have to convert
/// and check the position, which is slow over a large file of games.
pub(super) fn polyglot_key(position: &Position) -> u64 {
    let theirs = |color| shakmaty::Color::from_white(color == Color::White);
    let mut key = Zobrist64(0);
    for (piece, square) in position.placements() {
        let piece = shakmaty::Role::ALL[piece.kind().index()].of(theirs(piece.color()));
        key ^= Zobrist64::zobrist_for_piece(shakmaty::Square::ALL[square.index()], piece);
    }
    for color in Color::ALL {
        for rook in position.castling_rooks() & position.of_color(color) {
            let is_king_side = rook.file() > position.king(color).file();
            let side = shakmaty::CastlingSide::from_king_side(is_king_side);
            key ^= Zobrist64::zobrist_for_castling_right(theirs(color), side);
        }
    }
    // The format counts a capture en passant even if the pawn is pinned.
    let us = position.side_to_move();
    let capturers = |square| attacks::pawn(!us, square) & position.pieces(us, PieceKind::Pawn);
    if let Some(square) = position.double_step_square().filter(|&it| capturers(it).any()) {
        let file = shakmaty::File::ALL[usize::from(square.file())];
        key ^= Zobrist64::zobrist_for_en_passant_file(file);
    }
    if us == Color::White {
        key ^= Zobrist64::zobrist_for_white_turn();
    }
    key.0
}

/// A move's code in a book, which writes castling as we store it: king takes rook.
pub(super) fn code_of(mv: Move) -> u16 {
    let promotion = mv.promotion().map_or(0, |kind| kind.index());
    (mv.to().index() | mv.from().index() << 6 | promotion << 12) as u16
}

impl Book {
    pub fn load(path: &Path) -> Result<Self, BookError> {
        Self::from_bytes(files::read_limited(path, MAX_BYTES)?)
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, BookError> {
        let (entries, rest) = bytes.as_chunks();
        let has_keys = entries.last().is_some_and(|entry| key_of(entry) != 0);
        let is_sound = has_keys && rest.is_empty() && entries.is_sorted_by_key(key_of);
        if is_sound { Ok(Self(bytes)) } else { Err(BookError::Damaged) }
    }

    /// The book's legal moves for `position`, heaviest first. A weight of zero means "never".
    pub fn moves(&self, position: &Position) -> Vec<BookMove> {
        let key = polyglot_key(position);
        let (entries, _) = self.0.as_chunks();
        let first = entries.partition_point(|entry| key_of(entry) < key);
        let entries = entries[first..].iter().take_while(|entry| key_of(entry) == key);
        let weigh = |mv| {
            let own = entries.clone().filter(|entry| code_in(entry) == code_of(mv));
            BookMove { mv, weight: own.map(weight_in).max().unwrap_or(0).into() }
        };
        let mut moves: Vec<_> = position.legal_moves().into_iter().map(weigh).collect();
        moves.retain(|choice| choice.weight > 0);
        moves.sort_by_key(|choice| Reverse(choice.weight));
        moves
    }

    /// The book's moves in a game. A book knows only positions, and could walk into a draw by
    /// repetition or by the fifty-move rule. So where one is near, the search has to decide.
    pub fn moves_in_game(&self, record: &GameRecord) -> Vec<BookMove> {
        let position = record.position();
        if record.has_repeated() || position.halfmove_clock() >= MAX_HALFMOVE_CLOCK {
            return Vec::new();
        }
        let mut moves = self.moves(position);
        moves.retain(|choice| {
            let next = position.after(choice.mv);
            let is_draw = next.outcome().is_some_and(|outcome| outcome.winner().is_none());
            !is_draw && record.repeatable_keys().all(|key| key != next.key())
        });
        moves
    }

    /// One of the book's moves among the `allowed`, each as likely as its weight says.
    pub fn choose(
        &self,
        record: &GameRecord,
        allowed: &[Move],
        rng: &mut impl Rng,
    ) -> Option<Move> {
        let mut moves = self.moves_in_game(record);
        moves.retain(|choice| allowed.contains(&choice.mv));
        moves.choose_weighted(rng, |choice| choice.weight).ok().map(|choice| choice.mv)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;
    use crate::board::Variant;

    const START: u64 = 0x463B_9618_1691_FC9C;

    fn book(entries: &[(u64, u16, u16)]) -> Result<Book, BookError> {
        let bytes = entries.iter().flat_map(|&(key, code, weight)| entry(key, code, weight));
        Book::from_bytes(bytes.collect())
    }

    #[test]
    fn the_same_bits_mean_castling_for_a_king_and_a_plain_move_for_a_rook() {
        for (key, fen, expected) in [
            (0xe33a_322b_b977_73cf, "6k1/8/8/8/8/8/8/4K2R w K - 0 1", "e1g1"),
            (0x1785_2d14_2aec_e4c5, "k7/8/8/8/8/8/6K1/4R3 w - - 0 1", "e1h1"),
        ] {
            let moves = book(&[(key, 0x0107, 1)]).unwrap().moves(&Position::from_fen(fen).unwrap());
            assert_eq!(moves[0].mv.coordinates(Variant::Standard), expected);
        }
    }

    #[test]
    fn the_key_counts_a_pawn_that_could_take_en_passant_but_for_a_pin() {
        let before = Position::from_fen("3k4/4p3/8/K2P3r/8/8/8/8 b").unwrap();
        let played = before.after(before.parse_move("e5").unwrap());
        // The key is python-chess's.
        let book = book(&[(0x1c36_3875_fd6d_cf32, 32 << 6 | 24, 1)]).unwrap();
        for position in [played, Position::from_fen("3k4/8/8/K2Pp2r/8/8/8/8 w - e6").unwrap()] {
            assert_eq!(book.moves(&position)[0].mv.to_string(), "a5a4");
        }
    }

    #[test]
    fn moves_are_chosen_by_weight_and_illegal_or_weightless_ones_never() {
        let e4 = 12 << 6 | 28;
        let d4 = 11 << 6 | 27;
        let a3 = 8 << 6 | 16;
        let e5 = 12 << 6 | 36;
        let book =
            book(&[(START, e4, 30), (START, d4, 10), (START, a3, 0), (START, e5, 99)]).unwrap();
        let start = GameRecord::default();
        let legal = start.position().legal_moves();
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(4);
        let choose = |_| book.choose(&start, &legal, &mut rng).unwrap().to_string();
        let choices: Vec<_> = (0..1000).map(choose).collect();
        let count = |text| choices.iter().filter(|choice| *choice == text).count();
        assert_eq!(count("e2e4") + count("d2d4"), 1000);
        assert!((700..800).contains(&count("e2e4")));
    }

    #[test]
    fn empty_ragged_and_unsorted_files_are_refused() {
        assert!(book(&[]).is_err());
        assert!(book(&[(2, 0, 1), (1, 0, 1)]).is_err());
        assert!(Book::from_bytes(vec![1; 17]).is_err());
    }
}
