//! Makes a Polyglot book from games.

use std::cmp::Reverse;
use std::io::{self, Write};

use thiserror::Error;

use super::book::{MAX_ENTRIES, entry};
#[cfg(feature = "lab")]
use super::counts::EncodedMove;
use super::counts::{GameMoves, MoveCounts};
#[cfg(feature = "lab")]
use crate::board::{Move, Position};

#[derive(Debug, Error)]
#[error("its games have over {MAX_ENTRIES} different moves, more than a book may hold")]
pub struct BookTooLarge;

/// Counts the games in which each move was played.
#[derive(Default)]
pub struct BookBuilder {
    games: MoveCounts<u32>,
}

impl BookBuilder {
    pub fn add_game(&mut self, moves: GameMoves) -> Result<(), BookTooLarge> {
        self.games.add_game(moves, |games| *games = games.saturating_add(1));
        if self.moves() > MAX_ENTRIES { Err(BookTooLarge) } else { Ok(()) }
    }

    /// Drops the moves of fewer than `games` games.
    pub fn drop_rare(&mut self, games: u32) {
        self.games.0.retain(|_, count| *count >= games);
    }

    pub fn moves(&self) -> usize {
        self.games.0.len()
    }

    #[cfg(feature = "lab")]
    pub fn moves_in(&self, position: &Position) -> Vec<(Move, u32)> {
        self.games.moves_in(position).into_iter().map(|(mv, &games)| (mv, games)).collect()
    }

    #[cfg(feature = "lab")]
    pub fn set_weight(&mut self, position: &Position, mv: Move, weight: u32) {
        self.games.0.insert(EncodedMove::new(position, mv), weight);
    }

    /// Writes the book. A move's weight is its count of games. If a count does not fit in 16 bits,
    /// all the weights of that position are scaled down.
    pub fn write(self, out: &mut dyn Write) -> io::Result<()> {
        let mut counts: Vec<_> = self.games.0.into_iter().collect();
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
