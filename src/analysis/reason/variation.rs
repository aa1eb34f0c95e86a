//! A line of play, and the material that it wins.

use crate::board::{Color, Move, PieceKind, Position, Square};

/// What is won further ahead explains nothing to a person.
const HORIZON: usize = 11;
/// A gain of one or two pawns must come within so many plies.
const SMALL_GAIN_HORIZON: usize = 7;

/// A piece's worth as players count it. Nothing is worth more than the king.
pub fn worth(kind: PieceKind) -> i32 {
    [1, 3, 3, 5, 9, 100][kind.index()]
}

#[derive(Clone)]
pub struct Variation {
    /// Gains are counted from here, so that taking back is none.
    pub base: Position,
    pub moves: Vec<Move>,
    /// Before each move, and after the last.
    pub positions: Vec<Position>,
}

impl Variation {
    pub fn new(base: &Position, start: &Position, moves: &[Move]) -> Self {
        let mut positions = vec![start.clone()];
        for &mv in moves {
            positions.push(positions[positions.len() - 1].after(mv));
        }
        Self { base: base.clone(), moves: moves.to_vec(), positions }
    }

    /// The side that begins the line.
    pub fn side(&self) -> Color {
        self.positions[0].side_to_move()
    }

    pub fn end(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    pub fn is_mate(&self) -> bool {
        let end = self.end();
        end.side_to_move() != self.side() && end.in_check() && !end.has_legal_move()
    }

    pub fn first(&self, plies: usize) -> Self {
        Self::new(&self.base, &self.positions[0], &self.moves[..plies.min(self.moves.len())])
    }

    pub fn san(&self, plies: std::ops::Range<usize>) -> String {
        Vec::from_iter(plies.map(|ply| self.positions[ply].san(self.moves[ply]))).join(" ")
    }

    /// How many more of this kind the side has, against the other, after so many plies.
    pub fn surplus(&self, kind: PieceKind, plies: usize) -> i32 {
        let lead = |position: &Position| {
            let count = |color| position.pieces(color, kind).len() as i32;
            count(self.side()) - count(!self.side())
        };
        lead(&self.positions[plies]) - lead(&self.base)
    }

    pub fn gain(&self, plies: usize) -> i32 {
        PieceKind::ALL.into_iter().map(|kind| worth(kind) * self.surplus(kind, plies)).sum()
    }

    /// The lengths at which the line is not in the middle of an exchange.
    pub fn pauses(&self) -> impl Iterator<Item = usize> + Clone {
        (1..=self.moves.len()).filter(|&plies| {
            let position = &self.positions[plies];
            match self.moves.get(plies) {
                // A pawn that is picked up elsewhere is no answer to the loss of a piece.
                Some(&next)
                    if position.captured(next) == Some(PieceKind::Pawn)
                        && plies % 2 == 1
                        && self.gain(plies) >= 3 =>
                {
                    next.to() != self.moves[plies - 1].to() && next.promotion().is_none()
                }
                Some(&next) => !position.is_noisy(next),
                None => !position.legal_moves().iter().any(|&mv| position.see_at_least(mv, 50)),
            }
        })
    }

    /// The line up to its last pause within so many plies, or else the next. One move is no line.
    pub fn settled(&self, most: usize) -> Self {
        let mut pauses = self.pauses().filter(|&plies| plies > 1);
        let within = pauses.clone().take_while(|&plies| plies <= most).last();
        self.first(within.or(pauses.next()).unwrap_or(most))
    }

    /// The line up to where a gain is in hand and stays there, if it has one.
    pub fn payoff(&self) -> Option<Self> {
        let is_kept = |&plies: &usize| {
            // A piece up, one pawn may go back.
            let least = self.gain(plies) - i32::from(self.gain(plies) >= 2);
            self.pauses().filter(|&later| later > plies).take(3).all(|it| self.gain(it) >= least)
        };
        // Such as two rooks for the queen.
        let is_trade = |plies| {
            let [_, knights, bishops, rooks, queens, _] =
                PieceKind::ALL.map(|it| self.surplus(it, plies));
            match self.gain(plies) {
                ..2 => rooks != 0 || queens != 0,
                2 => knights + bishops < -1,
                _ => false,
            }
        };
        let first_gain = |least, horizon| {
            let near = self.pauses().take_while(|&plies| plies <= horizon);
            near.filter(|&plies| self.gain(plies) >= least && !is_trade(plies)).find(is_kept)
        };
        let plies = first_gain(2, SMALL_GAIN_HORIZON)
            .or_else(|| first_gain(3, HORIZON))
            .or_else(|| first_gain(1, SMALL_GAIN_HORIZON))?;
        Some(self.first(plies))
    }

    /// The ply at which the piece that stands on `square` before `ply` is taken, wherever it runs.
    pub fn capture_of(&self, mut square: Square, ply: usize) -> Option<usize> {
        (ply..self.moves.len()).find(|&ply| {
            let changes = self.positions[ply].changes(self.moves[ply]);
            let is_hit = changes.also_removed.is_some_and(|(_, left)| left == square);
            match changes.also_added {
                _ if changes.removed.1 == square => square = changes.added.1,
                Some((_, castled_to)) if is_hit => square = castled_to,
                _ => return is_hit,
            }
            false
        })
    }
}
