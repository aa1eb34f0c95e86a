//! Wins, draws and losses.

use serde::Serialize;

use crate::board::{Color, result_text};

/// How a game ended for one side.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GameResult {
    Won,
    Drawn,
    Lost,
}

impl GameResult {
    pub const ALL: [Self; 3] = [Self::Won, Self::Drawn, Self::Lost];

    /// Reads a PGN `result` for the side of this `color`. `None` unless the game was decided.
    pub fn read(result: &str, color: Color) -> Option<Self> {
        let winner = |it: &Self| match it {
            Self::Won => Some(color),
            Self::Drawn => None,
            Self::Lost => Some(!color),
        };
        Self::ALL.into_iter().find(|it| result_text(winner(it)) == result)
    }

    pub fn points(self) -> f64 {
        match self {
            Self::Won => 1.0,
            Self::Drawn => 0.5,
            Self::Lost => 0.0,
        }
    }
}

/// A game without a result counts only among the `games`.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Results {
    pub games: usize,
    pub won: usize,
    pub drawn: usize,
    pub lost: usize,
}

impl Results {
    pub fn add(&mut self, result: Option<GameResult>) {
        self.games += 1;
        self.won += usize::from(result == Some(GameResult::Won));
        self.drawn += usize::from(result == Some(GameResult::Drawn));
        self.lost += usize::from(result == Some(GameResult::Lost));
    }

    /// The share of the points, in percent. `None` if no game has a result.
    pub fn score(self) -> Option<f64> {
        let decided = self.won + self.drawn + self.lost;
        (decided > 0).then(|| (100 * self.won + 50 * self.drawn) as f64 / decided as f64)
    }

    /// Such as `45%`.
    pub fn score_in_words(self) -> String {
        self.score().map_or("–".to_owned(), |score| format!("{score:.0}%"))
    }

    /// How many points these results are short of an even score.
    pub fn points_below_even(self) -> f64 {
        (self.lost as f64 - self.won as f64) / 2.0
    }
}

impl FromIterator<Option<GameResult>> for Results {
    fn from_iter<I: IntoIterator<Item = Option<GameResult>>>(games: I) -> Self {
        let mut results = Self::default();
        for result in games {
            results.add(result);
        }
        results
    }
}
