//! Levels, and the ratings that they stand for.

use std::fmt;

use rand::Rng;
use rand::seq::IndexedRandom;
use thiserror::Error;

use crate::board::Move;

/// A rating on Lichess's scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rating(pub u16);

impl Rating {
    pub const MIN: Self = Self(100);
    pub const MAX: Self = Self(2800);
    /// The model is fitted to the ratings between these two. There are too few games beyond them.
    pub const LOWEST_FITTED: Self = Self(800);
    pub const HIGHEST_FITTED: Self = Self(2500);

    /// How far it is on the way from one rating to another, from 0 to 1.
    pub fn progress(self, from: Self, to: Self) -> f32 {
        let [this, from, to] = [self, from, to].map(|rating| f32::from(rating.0));
        ((this - from) / (to - from)).clamp(0.0, 1.0)
    }

    /// The rating as an input of the networks, from -1 to 1.
    pub fn as_input(self) -> f32 {
        2.0 * self.progress(Self::LOWEST_FITTED, Self::HIGHEST_FITTED) - 1.0
    }
}

/// A number from 0 to 20, or a rating.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Level(pub(in crate::game) u16);

#[derive(Debug, Error)]
#[error(
    "it takes 0 to 20, a rating from {} to {}, or one of {}",
    Rating::MIN.0,
    Rating::MAX.0,
    Level::NAMES.map(|(name, _)| name).join(", ")
)]
pub struct LevelError;

impl Level {
    pub const RANDOM: Self = Self(0);
    pub const FULL: Self = Self(20);
    pub const NAMES: [(&str, u8); 8] = [
        ("random", 0),
        ("beginner", 2),
        ("casual", 5),
        ("improver", 8),
        ("club", 11),
        ("expert", 14),
        ("master", 17),
        ("full", 20),
    ];
    /// The ratings of levels 1 to 19.
    const RATINGS: [u16; 19] = [
        300, 500, 650, 800, 950, 1100, 1250, 1400, 1550, 1700, 1850, 2000, 2100, 2200, 2300, 2400,
        2500, 2650, 2800,
    ];

    /// Reads a level's number or name, or a rating.
    pub fn parse(text: &str) -> Result<Self, LevelError> {
        let named = Self::NAMES.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        let number = text.parse().ok().or(named.map(|(_, number)| number.into()));
        let is_known = |level: &Self| level.0 <= Self::FULL.0 || level.rating().is_some();
        number.map(Self).filter(is_known).ok_or(LevelError)
    }

    /// The level that plays at this `rating`, or as near to it as any does.
    pub fn nearest_to(rating: Rating) -> Self {
        Self(rating.clamp(Rating::MIN, Rating::MAX).0)
    }

    /// The level's number or rating, which `parse` accepts.
    pub fn number(self) -> u16 {
        self.0
    }

    /// `None` for random play and full strength, which imitate nobody.
    pub fn rating(self) -> Option<Rating> {
        let listed = Self::RATINGS.get(usize::from(self.0).checked_sub(1)?);
        let rating = Rating(*listed.unwrap_or(&self.0));
        (Rating::MIN..=Rating::MAX).contains(&rating).then_some(rating)
    }
}

/// Writes `level 5`, or a bare rating.
impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = if self.0 <= Self::FULL.0 { "level " } else { "" };
        write!(f, "{prefix}{}", self.0)
    }
}

/// Level 0 castles when it can, and otherwise plays any move.
pub fn random_move(moves: &[Move], rng: &mut impl Rng) -> Option<Move> {
    let castlings: Vec<_> = moves.iter().copied().filter(|mv| mv.is_castling()).collect();
    let choices = if castlings.is_empty() { moves } else { &castlings };
    choices.choose(rng).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_names_and_ratings_are_read_and_nothing_between_them() {
        let rating = |text| Level::parse(text).map(|level| level.rating().map(|it| it.0)).ok();
        assert_eq!(["0", "20", "Full"].map(rating), [Some(None); 3]);
        assert_eq!(["100", "1357", "2800"].map(rating), [100, 1357, 2800].map(|it| Some(Some(it))));
        assert_eq!(rating("casual"), rating("5"));
        assert_eq!(["21", "99", "2801", "-1", "70000", ""].map(rating), [None; 6]);
    }
}
