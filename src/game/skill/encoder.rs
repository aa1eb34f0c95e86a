//! Turns categories, such as a kind of piece or a distance, into a network's binary inputs.

use super::perceptron::Features;
use crate::board::{Color, Move, PieceKind, Square};

/// The value of a categorical feature, which is encoded one-hot.
#[derive(Clone, Copy)]
pub struct Category {
    pub index: usize,
    /// How many values the feature can have.
    pub count: usize,
}

pub fn flag(holds: bool) -> Category {
    Category { index: holds.into(), count: 2 }
}

pub fn piece_kind(kind: PieceKind) -> Category {
    Category { index: kind.index(), count: PieceKind::ALL.len() }
}

pub fn optional_kind(kind: Option<PieceKind>) -> Category {
    let kinds = PieceKind::ALL.len();
    Category { index: kind.map_or(kinds, PieceKind::index), count: kinds + 1 }
}

/// The interval between the ascending `bounds` in which the `value` lies.
pub fn bucket(value: i32, bounds: &[i32]) -> Category {
    Category { index: bounds.partition_point(|&bound| bound <= value), count: bounds.len() + 1 }
}

pub fn distance(from: Square, to: Square) -> Category {
    Category { index: from.distance(to).into(), count: 8 }
}

/// Whether the move goes backward, sideways or forward.
pub fn direction(mv: Move, mover: Color) -> Category {
    let [from, to] = [mv.from(), mv.to()].map(|square| square.relative_to(mover).rank());
    Category { index: (to.cmp(&from) as i8 + 1) as usize, count: 3 }
}

/// Numbers the features. Each call takes the next block of inputs, so no call may be skipped or
/// moved.
pub struct Encoder {
    pub features: Features<u16>,
}

impl Encoder {
    /// Takes a block with an input for each combination of categories, and sets the `active` ones.
    /// Only the counts of `shape` matter: they give the block's size.
    pub fn each<const N: usize>(
        &mut self,
        shape: [Category; N],
        active: impl Iterator<Item = [Category; N]>,
    ) {
        for categories in active {
            let index = categories.iter().fold(0, |index, it| index * it.count + it.index);
            self.features.active.push((self.features.input_count + index) as u16);
        }
        self.features.input_count += shape.iter().map(|category| category.count).product::<usize>();
    }

    /// Takes a block, and sets the input of the `categories` only if the condition `holds`.
    pub fn when<const N: usize>(&mut self, holds: bool, categories: [Category; N]) {
        self.each(categories, holds.then_some(categories).into_iter());
    }

    pub fn always<const N: usize>(&mut self, categories: [Category; N]) {
        self.when(true, categories);
    }
}
