//! Scores, in the evaluator's own units and from the view of the side to move.

use std::ops::{Add, Neg, Sub};

/// Half-moves from the root of the search.
pub type Ply = usize;

/// No line is searched further than this.
pub const MAX_PLY: Ply = 128;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub i32);

impl Score {
    pub const DRAW: Self = Self(0);
    /// A bound that no score reaches.
    pub const INFINITE: Self = Self(32_001);
    const MATE: Self = Self(32_000);
    const SLOWEST_MATE: Self = Self(31_000);
    const TABLEBASE_WIN: Self = Self(30_999);
    /// Scores from here up are proven wins; an evaluation never reaches them.
    const SLOWEST_WIN: Self = Self(30_000);

    /// The side to move gives mate at this `ply` from the root.
    pub const fn mate_at(ply: Ply) -> Self {
        Self(Self::MATE.0 - ply as i32)
    }

    pub const fn mated_at(ply: Ply) -> Self {
        Self(ply as i32 - Self::MATE.0)
    }

    pub const fn tablebase_win_at(ply: Ply) -> Self {
        Self(Self::TABLEBASE_WIN.0 - ply as i32)
    }

    /// An evaluation, kept clear of the proven scores.
    pub fn estimate(value: i32) -> Self {
        Self(value.clamp(1 - Self::SLOWEST_WIN.0, Self::SLOWEST_WIN.0 - 1))
    }

    pub fn is_win(self) -> bool {
        self >= Self::SLOWEST_WIN
    }

    pub fn is_loss(self) -> bool {
        (-self).is_win()
    }

    /// Whether this is a proven win or loss: a mate, or a result from the tablebase.
    pub fn is_decisive(self) -> bool {
        self.is_win() || self.is_loss()
    }

    /// The distance to a mate by either side.
    pub fn plies_to_mate(self) -> Option<u32> {
        (self.0.abs() >= Self::SLOWEST_MATE.0).then(|| Self::MATE.0.abs_diff(self.0.abs()))
    }

    /// The distance of a tablebase win or loss. `None` where the tables do not count moves.
    pub fn tablebase_plies(self) -> Option<u32> {
        let plies = Self::TABLEBASE_WIN.0.abs_diff(self.0.abs());
        (plies > 0).then_some(plies)
    }

    /// Moves a proven result `plies` further away, or closer if that is negative.
    #[must_use]
    pub fn postponed(self, plies: i32) -> Self {
        if self.is_decisive() { self - plies * self.0.signum() } else { self }
    }

    /// Halfway to `bound`. Proven scores are not blended, since a blend proves nothing.
    #[must_use]
    pub fn towards(self, bound: Self) -> Self {
        if self.is_decisive() || bound.is_decisive() { self } else { Self((self.0 + bound.0) / 2) }
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

impl Sub for Score {
    type Output = i32;

    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}
