//! A line of play, and the material that it wins.

use std::ops::Range;

use crate::board::{Color, Move, PieceKind, Position, Square};

/// What is won further ahead explains nothing to a person.
const MAX_PLIES: usize = 11;
/// A gain of one or two pawns must come within so many plies.
const MAX_PLIES_FOR_SMALL_GAIN: usize = 7;
/// A gain is in hand only if it lasts for so many more plies.
const CONFIRMING_PLIES: usize = 6;
/// A line of this length can show any gain that is worth telling, and that it lasts.
pub const FULL_PLIES: usize = 14;

/// A piece's value in pawns, as players count it. Nothing is worth more than the king.
pub fn value(kind: PieceKind) -> i32 {
    match kind {
        PieceKind::Pawn => 1,
        PieceKind::Knight | PieceKind::Bishop => 3,
        PieceKind::Rook => 5,
        PieceKind::Queen => 9,
        PieceKind::King => 100,
    }
}

#[derive(Clone)]
pub struct Variation {
    /// Gains are counted from this position, so that taking back is none.
    pub base: Position,
    pub moves: Vec<Move>,
    /// The position before each move, and the one after the last.
    pub positions: Vec<Position>,
}

impl Variation {
    pub fn new(start: &Position, moves: &[Move]) -> Self {
        let mut positions = vec![start.clone()];
        for &mv in moves {
            positions.push(positions[positions.len() - 1].after(mv));
        }
        Self { base: start.clone(), moves: moves.to_vec(), positions }
    }

    #[must_use]
    pub fn counted_from(self, base: &Position) -> Self {
        Self { base: base.clone(), ..self }
    }

    /// The side that begins the line.
    pub fn side(&self) -> Color {
        self.start().side_to_move()
    }

    pub fn start(&self) -> &Position {
        &self.positions[0]
    }

    pub fn end(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// Whether the side that begins the line mates at its end.
    pub fn is_mate(&self) -> bool {
        let end = self.end();
        end.side_to_move() != self.side() && end.is_checkmate()
    }

    /// The line up to so many plies.
    pub fn first(&self, plies: usize) -> Self {
        Self::new(self.start(), &self.moves[..plies.min(self.moves.len())]).counted_from(&self.base)
    }

    pub fn san(&self, plies: Range<usize>) -> String {
        plies.map(|ply| self.positions[ply].san(self.moves[ply])).collect::<Vec<_>>().join(" ")
    }

    /// Whether the move at this ply gives check.
    pub fn checks(&self, ply: usize) -> bool {
        self.positions.get(ply + 1).is_some_and(Position::in_check)
    }

    /// How many pieces of this kind the side has won after so many plies, less those it has lost.
    pub fn pieces_won(&self, kind: PieceKind, plies: usize) -> i32 {
        let lead = |position: &Position| {
            let count = |color| position.pieces(color, kind).len() as i32;
            count(self.side()) - count(!self.side())
        };
        lead(&self.positions[plies]) - lead(&self.base)
    }

    /// What the side has won after so many plies, in pawns.
    pub fn gain(&self, plies: usize) -> i32 {
        PieceKind::ALL.into_iter().map(|kind| value(kind) * self.pieces_won(kind, plies)).sum()
    }

    pub fn final_gain(&self) -> i32 {
        self.gain(self.moves.len())
    }

    /// What the line is worth in pawns, where a mate outweighs all material.
    pub fn value(&self) -> i32 {
        if self.is_mate() { value(PieceKind::King) } else { self.final_gain() }
    }

    /// The lengths at which the line is quiet: no king is in check and no exchange is under way.
    pub fn quiet_lengths(&self) -> impl Iterator<Item = usize> + Clone {
        (1..=self.moves.len()).filter(|&plies| {
            let position = &self.positions[plies];
            let is_exchanging = match self.moves.get(plies) {
                Some(&next) => position.is_noisy(next),
                None => position.legal_moves().iter().any(|&mv| position.see_at_least(mv, 50)),
            };
            !position.in_check() && !is_exchanging
        })
    }

    /// The line up to its last quiet point within `max_plies`, or else up to the next one.
    /// It keeps at least two plies.
    pub fn until_quiet(&self, max_plies: usize) -> Self {
        let mut lengths = self.quiet_lengths().filter(|&plies| plies > 1);
        let within = lengths.clone().take_while(|&plies| plies <= max_plies).last();
        self.first(within.or(lengths.next()).unwrap_or(max_plies))
    }

    /// The whole line if it mates, and otherwise the part that wins material, if there is one.
    pub fn winning_part(&self) -> Option<Self> {
        if self.is_mate() {
            return Some(self.clone());
        }
        let first_gain = |least, max_plies| {
            let lengths = self.quiet_lengths().map(|plies| self.without_idle_end(plies));
            let mut near = lengths.take_while(|&plies| plies <= max_plies);
            near.find(|&plies| self.gain(plies) >= least && self.is_real_gain(plies))
        };
        let plies = first_gain(2, MAX_PLIES_FOR_SMALL_GAIN)
            .or_else(|| first_gain(3, MAX_PLIES))
            .or_else(|| first_gain(1, MAX_PLIES_FOR_SMALL_GAIN))?;
        Some(self.first(plies))
    }

    /// The length of the first `plies` without the moves after their last capture or promotion.
    fn without_idle_end(&self, plies: usize) -> usize {
        let last = (0..plies).rfind(|&ply| self.positions[ply].is_noisy(self.moves[ply]));
        last.map_or(plies, |ply| ply + 1)
    }

    /// Whether what is won after so many plies comes by force, stays won, and is no mere trade.
    fn is_real_gain(&self, plies: usize) -> bool {
        let gain = self.gain(plies);
        let is_quiet =
            |&ply: &usize| !self.positions[ply].is_noisy(self.moves[ply]) && !self.checks(ply);
        let slow_moves = (2..plies).step_by(2).filter(is_quiet).count();
        // A pawn that walks into a capture was given, and not won.
        let is_offer = |ply: usize| {
            let position = &self.positions[ply];
            let mv = self.moves[ply];
            !position.in_check() && !position.is_noisy(mv) && self.moves[ply + 1].to() == mv.to()
        };
        let is_forced = match gain {
            2.. => slow_moves <= 2,
            _ => slow_moves <= 1 && !(1..plies - 1).step_by(2).any(is_offer),
        };

        // A side that has won a piece may give one pawn back.
        let least = gain - i32::from(gain >= 3);
        let later = self.quiet_lengths().filter(|&later| later > plies);
        let is_kept =
            later.take_while(|&it| it <= plies + CONFIRMING_PLIES).all(|it| self.gain(it) >= least);

        // Two rooks for the queen, or a rook and a pawn for two minor pieces, are about even.
        let won = |kind| self.pieces_won(kind, plies);
        let minors = won(PieceKind::Knight) + won(PieceKind::Bishop);
        let is_trade = match gain {
            ..2 => won(PieceKind::Queen) != 0 || won(PieceKind::Rook) < 0 || minors < -1,
            2 => minors < -1,
            _ => false,
        };
        is_forced && is_kept && !is_trade
    }

    /// The ply at which the piece that stands on `square` before `ply` is taken, wherever it runs.
    pub fn capture_of(&self, mut square: Square, ply: usize) -> Option<usize> {
        for ply in ply..self.moves.len() {
            let mv = self.moves[ply];
            let position = &self.positions[ply];
            if mv.from() == square {
                square = position.landing_square(mv);
            } else if self.positions[ply + 1].piece_at(square) != position.piece_at(square) {
                if !mv.is_castling() {
                    return Some(ply);
                }
                // The rook has castled, and stands beside its king.
                let king = position.landing_square(mv);
                square = Square::new(if king.file() == 6 { 5 } else { 3 }, king.rank());
            }
        }
        None
    }
}
