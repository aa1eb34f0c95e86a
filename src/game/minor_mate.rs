//! Mate with bishop and knight. It takes up to 33 of the 50 moves allowed, and a short search can
//! waste the rest, so the engine solves the ending backwards from its mates when it first needs to.

use std::sync::{Once, OnceLock};
use std::thread;

use crate::board::{Bitboard, Color, Kind, Move, Position, Record, Square, attacks};

/// Half of the board for the king, and the squares of one colour for the bishop.
const TRIOS: usize = 32 * 32 * 64;
const NEVER: u8 = u8::MAX;

static SOLUTION: OnceLock<Solution> = OnceLock::new();

/// If the side to move has this ending, keeps only those of the `moves` that mate soonest.
/// Unless the caller `may_wait`, they all stay until another thread has found the solution.
pub fn keep_quickest(record: &Record, moves: &mut Vec<Move>, may_wait: bool) {
    let position = record.position();
    if Trio::of(position, position.side_to_move()).is_none() {
        return;
    }
    let Some(solution) = solution(may_wait) else { return };
    let moves_left = |mv: Move| {
        let next = position.after(mv);
        let repeats = record.repeatable_keys().filter(|&key| key == next.key()).count() >= 2;
        solution.moves_to_mate(&next).filter(|_| !repeats)
    };
    if let Some(least) = moves.iter().filter_map(|&mv| moves_left(mv)).min() {
        moves.retain(|&mv| moves_left(mv) == Some(least));
    }
}

fn solution(may_wait: bool) -> Option<&'static Solution> {
    static BEGUN: Once = Once::new();
    let solve = || SOLUTION.get_or_init(Solution::find);
    if may_wait {
        return Some(solve());
    }
    BEGUN.call_once(|| {
        if let Err(error) = thread::Builder::new().spawn(solve) {
            log::warn!("mating with bishop and knight by search alone: {error}");
        }
    });
    SOLUTION.get()
}

/// The strong side's pieces. Against each trio, all squares of the bare king are handled at once.
#[derive(Clone, Copy)]
struct Trio {
    king: Square,
    bishop: Square,
    knight: Square,
}

impl Trio {
    fn of(position: &Position, strong: Color) -> Option<Self> {
        if position.occupied().len() != 4 {
            return None;
        }
        Some(Self {
            king: position.king(strong),
            bishop: position.pieces(strong, Kind::Bishop).lowest()?,
            knight: position.pieces(strong, Kind::Knight).lowest()?,
        })
    }

    /// Those with the king on ranks 1 to 4 and a dark bishop; symmetry gives the others.
    fn all() -> impl Iterator<Item = Self> {
        let outside = |taken: Bitboard| (!taken).into_iter();
        (0..32).map(Square::from_index).flat_map(move |king| {
            outside(Bitboard::LIGHT_SQUARES | king.bit()).flat_map(move |bishop| {
                outside(king.bit() | bishop.bit()).map(move |knight| Self { king, bishop, knight })
            })
        })
    }

    /// The index of this trio's image among `all`, and the same image of the `prey`.
    fn locate(self, mut prey: Bitboard) -> (usize, Bitboard) {
        let mut flips = 0;
        if Bitboard::LIGHT_SQUARES.has(self.bishop) {
            (flips, prey) = (56, Bitboard(prey.0.swap_bytes()));
        }
        if self.king.index() ^ flips >= 32 {
            (flips, prey) = (flips ^ 63, Bitboard(prey.0.reverse_bits()));
        }
        let [king, bishop, knight] =
            [self.king, self.bishop, self.knight].map(|square| square.index() ^ flips);
        ((king * 32 + bishop / 2) * 64 + knight, prey)
    }

    fn occupied(self) -> Bitboard {
        self.king.bit() | self.bishop.bit() | self.knight.bit()
    }

    fn guarded(self) -> Bitboard {
        attacks::king(self.king)
            | attacks::bishop(self.bishop, self.occupied())
            | attacks::knight(self.knight)
    }

    /// Calls `visit` with each trio that is one move away, and so also one move back.
    fn for_each_neighbour(self, mut visit: impl FnMut(Self)) {
        let free = |reach: Bitboard| (reach & !self.occupied()).into_iter();
        free(attacks::king(self.king)).for_each(|king| visit(Self { king, ..self }));
        free(attacks::knight(self.knight)).for_each(|knight| visit(Self { knight, ..self }));
        free(attacks::bishop(self.bishop, self.occupied()))
            .for_each(|bishop| visit(Self { bishop, ..self }));
    }

    /// Where the bare king, on move, is mated or can step only to `doomed` squares.
    fn traps(self, doomed: Bitboard) -> Bitboard {
        let (guarded, occupied) = (self.guarded(), self.occupied());
        let escapes = !guarded & (occupied | !doomed);
        let is_not_stalemate = guarded | beside(!guarded);
        !(occupied | attacks::king(self.king) | beside(escapes)) & is_not_stalemate
    }
}

/// The squares that are a king's step from any of `squares`.
fn beside(squares: Bitboard) -> Bitboard {
    let sideways = squares.west() | squares.east();
    let row = squares | sideways;
    sideways | row.forward(Color::White) | row.forward(Color::Black)
}

/// For each trio and square of the bare king, which is on move: the moves that mate still takes.
struct Solution(Vec<[u8; 64]>);

impl Solution {
    fn find() -> Self {
        let mut distances = vec![[NEVER; 64]; TRIOS];
        // Where the bare king loses in the moves so far: when it is on move, and when it is not.
        let mut trapped = vec![Bitboard::EMPTY; TRIOS];
        let mut doomed = trapped.clone();
        for moves in 0.. {
            let doomed_before = doomed.clone();
            Trio::all().for_each(|trio| {
                let (index, _) = trio.locate(Bitboard::EMPTY);
                let fresh = trio.traps(doomed_before[index]) & !trapped[index];
                if fresh.any() {
                    trapped[index] |= fresh;
                    fresh.into_iter().for_each(|prey| distances[index][prey.index()] = moves);
                    trio.for_each_neighbour(|earlier| {
                        let (index, fresh) = earlier.locate(fresh);
                        doomed[index] |= fresh;
                    });
                }
            });
            if doomed == doomed_before {
                break;
            }
        }
        Self(distances)
    }

    /// For a position with the bare king on move; `None` if it draws.
    fn moves_to_mate(&self, position: &Position) -> Option<u8> {
        let weak = position.side_to_move();
        let (index, prey) = Trio::of(position, !weak)?.locate(position.king(weak).bit());
        Some(self.0[index][prey.lowest()?.index()]).filter(|&moves| moves != NEVER)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moves_to_mate(fen: &str) -> Option<u8> {
        solution(true).unwrap().moves_to_mate(&Position::from_fen(fen).unwrap())
    }

    #[test]
    fn the_longest_mate_takes_33_moves() {
        let distances = solution(true).unwrap().0.as_flattened();
        assert_eq!(distances.iter().filter(|&&moves| moves != NEVER).max(), Some(&33));
    }

    #[test]
    fn mates_stalemates_and_loose_pieces_are_told_apart() {
        assert_eq!(moves_to_mate("7k/8/5BKN/8/8/8/8/8 b"), Some(0));
        assert_eq!(moves_to_mate("8/8/8/8/8/5bkn/8/7K w"), Some(0));
        assert_eq!(moves_to_mate("7k/8/6KN/8/8/8/8/2B5 b"), None);
        assert_eq!(moves_to_mate("8/8/8/3kN3/8/8/8/K6B b"), None);
    }

    #[test]
    fn a_move_that_draws_by_repetition_is_not_kept() {
        let mut record = Record::new(Position::from_fen("7k/8/6K1/6N1/8/8/8/2B5 w").unwrap());
        let quickest = |record: &Record| {
            let mut moves = record.position().legal_moves().to_vec();
            keep_quickest(record, &mut moves, true);
            moves
        };
        let (start, best) = (record.position().clone(), quickest(&record)[0]);
        let reply = start.after(best).legal_moves()[0];
        let back = |mv: Move| format!("{}{}", mv.to(), mv.from());
        for text in
            [best.to_string(), reply.to_string(), back(best), back(reply)].iter().cycle().take(8)
        {
            record.play(record.position().parse_move(text).unwrap());
        }
        assert_eq!(record.position().key(), start.key());
        assert!(!quickest(&record).contains(&best));
    }
}
