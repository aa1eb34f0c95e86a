//! Distance to mate (DTM) with a queen, a rook, two bishops, or bishop and knight against a bare
//! king. A short search can waste the fifty moves there, so the engine solves such an ending
//! backwards from its mates when it first meets it.

use std::sync::{Once, OnceLock};
use std::thread;
use std::time::Duration;

use crate::board::{Bitboard, Color, Kind, Move, Position, Square, attacks};

/// A lone piece is named twice, and so stands twice on its square.
const ENDINGS: [[Kind; 2]; 4] =
    [[Kind::Queen; 2], [Kind::Rook; 2], [Kind::Bishop; 2], [Kind::Bishop, Kind::Knight]];
const NEVER: u8 = u8::MAX;

static TABLES: [(Once, OnceLock<Dtm>); ENDINGS.len()] =
    [const { (Once::new(), OnceLock::new()) }; _];

/// One solved ending: for each placing of the hunters and each square of the bare king, which is
/// on move, the moves that mate still takes.
pub struct Dtm(Vec<[u8; Square::COUNT]>);

impl Dtm {
    /// The solution of the ending in `position`, if it is one of ours. Two minor pieces take a
    /// moment, so another thread solves them, and this one waits only while it `is_patient`.
    pub fn of(position: &Position, is_patient: impl Fn() -> bool) -> Option<&'static Self> {
        let hunters = Hunters::of(position, !position.bare_king()?)?;
        let (begun, table) = &TABLES[ENDINGS.iter().position(|&kinds| kinds == hunters.kinds)?];
        let solve = move || table.get_or_init(|| Self::solve(hunters.kinds));
        begun.call_once(|| {
            if is_lone(hunters.kinds) || thread::Builder::new().spawn(solve).is_err() {
                solve();
            }
        });
        while table.get().is_none() && is_patient() {
            thread::sleep(Duration::from_millis(1));
        }
        table.get()
    }

    /// The plies until mate with best play by both sides, whatever the half-move clock says.
    pub fn plies_to_mate(&self, position: &Position) -> Option<u32> {
        let us = position.side_to_move();
        if position.bare_king() != Some(us) {
            let lengths = position.legal_moves().into_iter();
            return Some(
                1 + lengths.filter_map(|mv| self.plies_to_mate(&position.after(mv))).min()?,
            );
        }
        let hunters = Hunters::of(position, !us)?;
        let (index, prey) = hunters.locate(position.king(us).bit());
        let moves = self.0.get(index)?[prey.lowest()?.index()];
        (moves != NEVER).then(|| 2 * u32::from(moves))
    }

    /// Best play by both sides up to the mate.
    pub fn line(&self, mut position: Position) -> Vec<Move> {
        let plies = self.plies_to_mate(&position).unwrap_or(0);
        let step = |left| {
            let mut moves = position.legal_moves().into_iter();
            let best = moves.find(|&mv| self.plies_to_mate(&position.after(mv)) == Some(left))?;
            position.play(best);
            Some(best)
        };
        (0..plies).rev().map_while(step).collect()
    }

    fn solve(kinds: [Kind; 2]) -> Self {
        let all = Hunters::all(kinds);
        let size = 16 * Square::COUNT * if is_lone(kinds) { 1 } else { Square::COUNT };
        let mut distances = vec![[NEVER; Square::COUNT]; size];
        // Where the bare king loses in the moves so far: when it is on move, and when it is not.
        let mut trapped = vec![Bitboard::EMPTY; size];
        let mut doomed = trapped.clone();
        for moves in 0.. {
            let doomed_before = doomed.clone();
            for hunters in &all {
                let (index, _) = hunters.locate(Bitboard::EMPTY);
                let fresh = hunters.traps(doomed_before[index]) & !trapped[index];
                if fresh.any() {
                    trapped[index] |= fresh;
                    fresh.into_iter().for_each(|prey| distances[index][prey.index()] = moves);
                    hunters.for_each_neighbour(|earlier| {
                        let (index, fresh) = earlier.locate(fresh);
                        doomed[index] |= fresh;
                    });
                }
            }
            if doomed == doomed_before {
                break;
            }
        }
        Self(distances)
    }
}

fn is_lone(kinds: [Kind; 2]) -> bool {
    kinds[0] != Kind::Bishop
}

/// The strong side's pieces. Against each placing, all squares of the bare king are handled at once.
#[derive(Clone, Copy)]
struct Hunters {
    king: Square,
    kinds: [Kind; 2],
    squares: [Square; 2],
}

impl Hunters {
    fn of(position: &Position, strong: Color) -> Option<Self> {
        let king = position.king(strong);
        let pieces = position.of_color(strong) ^ king.bit();
        let squares = |kinds: [Kind; 2]| {
            let [first, second] = kinds.map(|kind| position.pieces(strong, kind));
            let count = if is_lone(kinds) { 1 } else { 2 };
            let squares = [first.lowest()?, second.highest()?];
            (first | second == pieces && pieces.len() == count).then_some(squares)
        };
        // Castling could mate a move sooner than the solution knows.
        let mut endings = ENDINGS.into_iter().filter(|_| position.castling_rooks().is_empty());
        endings.find_map(|kinds| Some(Self { king, kinds, squares: squares(kinds)? }))
    }

    /// Those with the king in the corner quarter of a1; symmetry gives the others.
    fn all(kinds: [Kind; 2]) -> Vec<Self> {
        let mut all = Vec::new();
        for king in (0..16).map(|index| Square::new(index % 4, index / 4)) {
            for first in !king.bit() {
                let others = if is_lone(kinds) { first.bit() } else { !(king.bit() | first.bit()) };
                let placings = others.into_iter().map(|second| [first, second]);
                all.extend(placings.map(|squares| Self { king, kinds, squares }));
            }
        }
        all
    }

    /// The index of this placing's image among `all`, and the same image of the `prey`.
    fn locate(self, mut prey: Bitboard) -> (usize, Bitboard) {
        let mut flips = 0;
        if self.king.file() >= 4 {
            (flips, prey) = (63, Bitboard(prey.0.reverse_bits()));
        }
        if self.king.index() ^ flips >= 32 {
            (flips, prey) = (flips ^ 56, Bitboard(prey.0.swap_bytes()));
        }
        let [king, first, second] =
            [self.king, self.squares[0], self.squares[1]].map(|square| square.index() ^ flips);
        let index = (king / 8 * 4 + king % 8) * Square::COUNT + first;
        (if is_lone(self.kinds) { index } else { index * Square::COUNT + second }, prey)
    }

    fn occupied(self) -> Bitboard {
        self.king.bit() | self.squares[0].bit() | self.squares[1].bit()
    }

    fn reach(self, piece: usize) -> Bitboard {
        attacks::of(Color::White, self.kinds[piece], self.squares[piece], self.occupied())
    }

    /// Calls `visit` with each placing that is one move away, and so also one move back.
    fn for_each_neighbour(self, mut visit: impl FnMut(Self)) {
        let free = |reach: Bitboard| (reach & !self.occupied()).into_iter();
        let [first, second] = self.squares;
        free(attacks::king(self.king)).for_each(|king| visit(Self { king, ..self }));
        if is_lone(self.kinds) {
            free(self.reach(0)).for_each(|to| visit(Self { squares: [to; 2], ..self }));
        } else {
            free(self.reach(0)).for_each(|to| visit(Self { squares: [to, second], ..self }));
            free(self.reach(1)).for_each(|to| visit(Self { squares: [first, to], ..self }));
        }
    }

    /// Where the bare king, on move, is mated or can step only to `doomed` squares.
    fn traps(self, doomed: Bitboard) -> Bitboard {
        let guarded = attacks::king(self.king) | self.reach(0) | self.reach(1);
        let escapes = !guarded & (self.occupied() | !doomed);
        let is_not_stalemate = guarded | (!guarded).neighbours();
        !(self.occupied() | attacks::king(self.king) | escapes.neighbours()) & is_not_stalemate
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solved(fen: &str) -> (&'static Dtm, Position) {
        let position = Position::from_fen(fen).unwrap();
        (Dtm::of(&position, || true).unwrap(), position)
    }

    #[test]
    fn the_longest_mates_have_their_known_lengths() {
        for (pieces, moves) in [("Q1", 10), ("R1", 16), ("BB", 19), ("NB", 33)] {
            let (dtm, _) = solved(&format!("8/8/8/3k4/8/8/8/{pieces}5K b").replace("15", "6"));
            let longest = dtm.0.as_flattened().iter().filter(|&&moves| moves != NEVER).max();
            assert_eq!(longest, Some(&moves), "{pieces}");
        }
    }

    #[test]
    fn mates_stalemates_and_loose_pieces_are_told_apart() {
        for (fen, plies) in [
            ("7k/8/5BKN/8/8/8/8/8 b", Some(0)),
            ("8/8/8/8/8/5bkn/8/7K w", Some(0)),
            ("7k/8/6K1/8/8/8/8/R7 w", Some(1)),
            ("7k/8/6KN/8/8/8/8/2B5 b", None),
            ("8/8/8/3kN3/8/8/8/K6B b", None),
        ] {
            let (dtm, position) = solved(fen);
            assert_eq!(dtm.plies_to_mate(&position), plies, "{fen}");
        }
    }
}
