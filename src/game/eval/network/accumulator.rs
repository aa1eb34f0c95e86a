//! The hidden layer's sums along the line being searched, updated only when a score is wanted.

use std::sync::Arc;

use super::features::{self, View};
use super::kernel::Block;
use super::{Kernel, Network};
use crate::board::{Bitboard, Changes, Color, Kind, Piece, Position};
use crate::game::score::{MAX_PLY, Ply};

#[derive(Clone, Copy, Default)]
struct Step {
    /// The move that led here; `None` at the root.
    changes: Option<Changes>,
    is_current: [bool; 2],
}

/// The sums for some earlier position, from which a few changes lead to any similar one.
#[derive(Clone)]
struct Snapshot {
    pieces: [Bitboard; Piece::COUNT],
    sums: Vec<Block>,
    spare: Vec<Block>,
}

pub struct Accumulators {
    network: Arc<Network>,
    kernel: Kernel,
    ply: Ply,
    steps: [Step; MAX_PLY + 1],
    /// For each colour, a row for each ply.
    sums: [Vec<Block>; 2],
    snapshots: [Snapshot; View::COUNT],
}

impl Accumulators {
    pub fn new(network: Arc<Network>, kernel: Kernel) -> Self {
        let biases = network.hidden_biases().to_vec();
        let sums = biases.repeat(MAX_PLY + 1);
        let pieces = [Bitboard::EMPTY; Piece::COUNT];
        let empty_board = Snapshot { pieces, spare: biases.clone(), sums: biases };
        Self {
            network,
            kernel,
            ply: 0,
            steps: [Step::default(); MAX_PLY + 1],
            sums: [sums.clone(), sums],
            snapshots: std::array::from_fn(|_| empty_board.clone()),
        }
    }

    /// Starts a new line at `root`.
    pub fn reset(&mut self, root: &Position) {
        self.ply = 0;
        for color in Color::ALL {
            self.refresh(root, color);
        }
    }

    pub fn push(&mut self, changes: Changes) {
        self.ply += 1;
        self.steps[self.ply] = Step { changes: Some(changes), is_current: [false; 2] };
    }

    pub fn pop(&mut self) {
        self.ply -= 1;
    }

    /// The score of `position`, to which the pushed moves must lead.
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        for color in Color::ALL {
            match self.usable_ancestor(color) {
                Some(ancestor) => {
                    self.catch_up(ancestor, View::new(color, position.king(color)), color)
                }
                None => self.refresh(position, color),
            }
        }
        let (us, blocks) = (position.side_to_move(), self.network.blocks);
        let sums = [us, !us].map(|color| &self.sums[color.index()][self.ply * blocks..][..blocks]);
        self.network.score(self.kernel, sums, features::bucket(position.occupied().len()))
    }

    /// The nearest ply with current sums, unless the king has crossed the mirror line since.
    fn usable_ancestor(&self, color: Color) -> Option<Ply> {
        let mut ply = self.ply;
        while !self.steps[ply].is_current[color.index()] {
            let Changes { left: (piece, from), arrived: (_, to), .. } = self.steps[ply].changes?;
            let is_our_king = piece == Piece::new(color, Kind::King);
            if is_our_king && View::new(color, from) != View::new(color, to) {
                return None;
            }
            ply -= 1;
        }
        Some(ply)
    }

    fn catch_up(&mut self, ancestor: Ply, view: View, color: Color) {
        let (kernel, blocks) = (self.kernel, self.network.blocks);
        let row = |placement| self.network.hidden_row(view.feature(placement));
        for ply in ancestor + 1..self.ply + 1 {
            let step = &mut self.steps[ply];
            step.is_current[color.index()] = true;
            let changes = step.changes.expect("only the root has no move");
            let (earlier, later) = self.sums[color.index()].split_at_mut(ply * blocks);
            let (old, new) = (&earlier[(ply - 1) * blocks..], &mut later[..blocks]);
            let (arrived, left) = (row(changes.arrived), row(changes.left));
            match (changes.also_arrived, changes.also_left) {
                (_, None) => kernel.combine(new, old, [arrived], [left]),
                (None, Some(victim)) => kernel.combine(new, old, [arrived], [left, row(victim)]),
                (Some(rook), Some(old_rook)) => {
                    kernel.combine(new, old, [arrived, row(rook)], [left, row(old_rook)]);
                }
            }
        }
    }

    fn refresh(&mut self, position: &Position, color: Color) {
        let view = View::new(color, position.king(color));
        let Snapshot { pieces, sums, spare } = &mut self.snapshots[view.index()];
        for piece in Piece::ALL {
            let now = position.pieces(piece.color(), piece.kind());
            for square in now ^ std::mem::replace(&mut pieces[piece.index()], now) {
                let row = self.network.hidden_row(view.feature((piece, square)));
                if now.has(square) {
                    self.kernel.combine(spare, sums, [row], []);
                } else {
                    self.kernel.combine(spare, sums, [], [row]);
                }
                std::mem::swap(sums, spare);
            }
        }
        self.sums[color.index()][self.ply * sums.len()..][..sums.len()].copy_from_slice(sums);
        self.steps[self.ply].is_current[color.index()] = true;
    }
}
