//! Makes a Polyglot book from games.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::io::{self, Write};

use thiserror::Error;

use super::book::{MAX_ENTRIES, code_of, entry, polyglot_key};
use crate::board::{Move, Position};

#[derive(Debug, Error)]
#[error("its games have over {MAX_ENTRIES} different moves, more than a book may hold")]
pub struct BookTooLarge;

/// A move in a position, as a book encodes the two.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct EncodedMove {
    key: u64,
    code: u16,
}

impl EncodedMove {
    fn new(position: &Position, mv: Move) -> Option<Self> {
        Some(Self { key: polyglot_key(position)?, code: code_of(mv) })
    }
}

/// Counts the games in which each move was played.
#[derive(Default)]
pub struct BookBuilder {
    games: HashMap<EncodedMove, u32>,
}

impl BookBuilder {
    /// A move that a game repeats counts once.
    pub fn add_game(
        &mut self,
        moves: impl IntoIterator<Item = (Position, Move)>,
    ) -> Result<(), BookTooLarge> {
        let encode = |(position, mv)| EncodedMove::new(&position, mv);
        let mut encoded: Vec<_> = moves.into_iter().filter_map(encode).collect();
        encoded.sort_unstable();
        encoded.dedup();
        for mv in encoded {
            let games = self.games.entry(mv).or_default();
            *games = games.saturating_add(1);
        }
        if self.games.len() > MAX_ENTRIES { Err(BookTooLarge) } else { Ok(()) }
    }

    /// Drops the moves of fewer than `games` games.
    pub fn drop_rare(&mut self, games: u32) {
        self.games.retain(|_, count| *count >= games);
    }

    pub fn moves(&self) -> usize {
        self.games.len()
    }

    #[cfg(feature = "lab")]
    pub fn games_with(&self, position: &Position, mv: Move) -> u32 {
        let games = EncodedMove::new(position, mv).and_then(|encoded| self.games.get(&encoded));
        games.copied().unwrap_or(0)
    }

    #[cfg(feature = "lab")]
    pub fn set_weight(&mut self, position: &Position, mv: Move, weight: u32) {
        if let Some(encoded) = EncodedMove::new(position, mv) {
            self.games.insert(encoded, weight);
        }
    }

    /// Writes the book. A move's weight is its count of games. If a count does not fit in 16 bits,
    /// all the weights of that position are scaled down.
    pub fn write(self, out: &mut dyn Write) -> io::Result<()> {
        let mut counts: Vec<_> = self.games.into_iter().collect();
        counts.sort_unstable_by_key(|&(mv, games)| (mv.key, Reverse(games), mv.code));
        for position in counts.chunk_by(|(first, _), (second, _)| first.key == second.key) {
            let (_, most_games) = position[0];
            let divisor = most_games.div_ceil(u16::MAX.into()).max(1);
            for &(mv, games) in position {
                out.write_all(&entry(mv.key, mv.code, games.div_ceil(divisor) as u16))?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::opening::Book;

    #[test]
    fn counts_beyond_16_bits_keep_their_proportions_and_no_move_is_lost() {
        let start = Position::default();
        let mut builder = BookBuilder::default();
        let mut bytes = Vec::new();
        for (text, games) in [("e4", 300_000), ("d4", 100_000), ("a3", 1)] {
            builder.set_weight(&start, start.parse_move(text).unwrap(), games);
        }
        builder.write(&mut bytes).unwrap();
        let moves = Book::from_bytes(bytes).unwrap().moves(&start);
        let weights: Vec<_> = moves.iter().map(|choice| choice.weight).collect();
        assert_eq!(weights, [60_000, 20_000, 1]);
    }
}
