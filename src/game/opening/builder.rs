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

/// Counts the games in which each move was played, by the position's key and the move's code.
#[derive(Default)]
pub struct BookBuilder(HashMap<(u64, u16), u32>);

impl BookBuilder {
    /// A move that a game repeats counts once.
    pub fn add_game(
        &mut self,
        moves: impl IntoIterator<Item = (Position, Move)>,
    ) -> Result<(), BookTooLarge> {
        let encode = |(position, mv)| Some((polyglot_key(&position)?, code_of(mv)));
        let mut encoded: Vec<_> = moves.into_iter().filter_map(encode).collect();
        encoded.sort_unstable();
        encoded.dedup();
        for mv in encoded {
            let games = self.0.entry(mv).or_default();
            *games = games.saturating_add(1);
        }
        if self.0.len() > MAX_ENTRIES { Err(BookTooLarge) } else { Ok(()) }
    }

    /// Drops the moves of fewer than `games` games.
    pub fn drop_rare(&mut self, games: u32) {
        self.0.retain(|_, count| *count >= games);
    }

    pub fn moves(&self) -> usize {
        self.0.len()
    }

    #[cfg(feature = "lab")]
    pub fn games_with(&self, position: &Position, mv: Move) -> u32 {
        let games = polyglot_key(position).and_then(|key| self.0.get(&(key, code_of(mv))));
        games.copied().unwrap_or(0)
    }

    #[cfg(feature = "lab")]
    pub fn set_weight(&mut self, position: &Position, mv: Move, weight: u32) {
        self.0.extend(polyglot_key(position).map(|key| ((key, code_of(mv)), weight)));
    }

    /// A move's weight is its count. Where one is beyond 16 bits, the position's are all scaled down.
    pub fn write(self, out: &mut dyn Write) -> io::Result<()> {
        let mut counts = Vec::from_iter(self.0);
        counts.sort_unstable_by_key(|&((key, code), games)| (key, Reverse(games), code));
        for position in counts.chunk_by(|((first, _), _), ((second, _), _)| first == second) {
            let divisor = position[0].1.div_ceil(u16::MAX.into()).max(1);
            for &((key, code), games) in position {
                out.write_all(&entry(key, code, games.div_ceil(divisor) as u16))?;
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
        let (start, mut builder, mut bytes) = (Position::default(), BookBuilder::default(), vec![]);
        for (text, games) in [("e4", 300_000), ("d4", 100_000), ("a3", 1)] {
            builder.set_weight(&start, start.parse_move(text).unwrap(), games);
        }
        builder.write(&mut bytes).unwrap();
        let moves = Book::from_bytes(bytes).unwrap().moves(&start);
        assert_eq!(Vec::from_iter(moves.iter().map(|it| it.weight)), [60_000, 20_000, 1]);
    }
}
