//! One true thing that can be said of a move.

/// How much a point explains, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// A rule of thumb, such as developing a piece.
    Principle,
    /// Something concrete that happens at once, such as a gain of time.
    Initiative,
    /// A weakness that lasts.
    Weakness,
    /// A pawn that is won or lost.
    Pawn,
    /// An attack on the king, or a great threat.
    Attack,
    /// What decides a pawn ending, or a draw that could have been had.
    Result,
    /// A tactic, even if it wins only a pawn.
    Tactic,
    /// Two pawns' worth of material or more, with that value. A mate has the king's.
    Material(i32),
    /// A win that becomes a draw.
    Draw,
}

impl Weight {
    pub fn of_gain(pawns: i32) -> Self {
        if pawns >= 2 { Self::Material(pawns) } else { Self::Pawn }
    }

    /// Whether such a point is the whole story.
    pub fn is_decisive(self) -> bool {
        self >= Self::Material(0)
    }
}

#[derive(PartialEq, Eq)]
pub struct Point {
    pub weight: Weight,
    pub sentence: String,
    /// How many plies of its line the sentence rests on.
    pub plies: usize,
}
