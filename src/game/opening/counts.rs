//! Counting the games in which each move was played. A position is known by its Polyglot key, so
//! transpositions count together. Books and opening trees are both made from such counts.

use foldhash::HashMap;

use super::book::{code_of, polyglot_key};
use crate::board::{Move, Position};

/// A move in a position, as a book encodes the two.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct EncodedMove {
    pub key: u64,
    pub code: u16,
}

impl EncodedMove {
    pub fn new(position: &Position, mv: Move) -> Self {
        Self { key: polyglot_key(position), code: code_of(mv) }
    }
}

/// The moves that one game adds to the counts. A move that the game repeats is there once.
pub struct GameMoves(Vec<EncodedMove>);

impl GameMoves {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl FromIterator<(Position, Move)> for GameMoves {
    fn from_iter<I: IntoIterator<Item = (Position, Move)>>(moves: I) -> Self {
        let encode = |(position, mv)| EncodedMove::new(&position, mv);
        let mut encoded: Vec<_> = moves.into_iter().map(encode).collect();
        encoded.sort_unstable();
        encoded.dedup();
        Self(encoded)
    }
}

/// For each move, a `Count` of its games, such as their number or their results.
#[derive(Default)]
pub struct MoveCounts<Count>(pub(super) HashMap<EncodedMove, Count>);

impl<Count: Default> MoveCounts<Count> {
    /// Calls `add` on the count of each of the game's `moves`.
    pub fn add_game(&mut self, moves: GameMoves, mut add: impl FnMut(&mut Count)) {
        for mv in moves.0 {
            add(self.0.entry(mv).or_default());
        }
    }

    /// The moves that were played in the `position`, each with its count.
    pub fn moves_in(&self, position: &Position) -> Vec<(Move, &Count)> {
        let key = polyglot_key(position);
        let with_count = |mv| Some((mv, self.0.get(&EncodedMove { key, code: code_of(mv) })?));
        position.legal_moves().into_iter().filter_map(with_count).collect()
    }
}
