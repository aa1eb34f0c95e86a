//! The question that a search asks, and the kinds of answer.

use crate::game::score::Score;

/// Plies still to search; zero or less means quiescence.
pub type Depth = i32;

/// The scores that matter: those above `alpha` and below `beta`.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub const FULL: Self = Self { alpha: Score(-Score::INFINITE.0), beta: Score::INFINITE };

    /// A null window, which asks only whether the score reaches `beta`.
    pub fn null(beta: Score) -> Self {
        Self { alpha: beta - 1, beta }
    }

    /// The window as the opponent sees it.
    pub fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    /// What a `score` that a search with this window has returned says of the true score.
    pub fn bound_of(self, score: Score) -> Bound {
        if score >= self.beta {
            Bound::Lower
        } else if score > self.alpha {
            Bound::Exact
        } else {
            Bound::Upper
        }
    }
}

/// How a score relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// There is no score.
    None,
    Upper,
    Lower,
    Exact,
}

impl Bound {
    /// Whether the true score is at least the given one.
    pub fn is_lower_or_exact(self) -> bool {
        self.allows(true)
    }

    /// Whether the score is exact, or is a bound that lets the true score differ only in the given
    /// direction: `upwards` for a lower bound, and downwards for an upper one.
    pub fn allows(self, upwards: bool) -> bool {
        self == Self::Exact || self == if upwards { Self::Lower } else { Self::Upper }
    }
}
