//! The player's rating, estimated by Glicko-2 from their games against the levels.

use std::fmt;

use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2};

use super::rules::GameEnd;
use super::saved::{GameHeader, Player};
use crate::board::Color;
use crate::formats::text::counted;
use crate::game::Level;
use crate::game::skill::Rating;

/// Lichess starts a new player here too. The wide deviation lets the first games count for much.
const NEWCOMER: Glicko2Rating =
    Glicko2Rating { rating: 1500.0, deviation: 500.0, volatility: 0.06 };
/// How far a level's strength may be from its rating.
const LEVEL_DEVIATION: f64 = 50.0;

pub struct Estimate {
    player: Glicko2Rating,
    pub games: usize,
}

impl Estimate {
    /// From the `games` in the order in which they were played.
    pub fn new<'a>(games: impl Iterator<Item = &'a GameHeader>) -> Self {
        let mut estimate = Self { player: NEWCOMER, games: 0 };
        for (opponent, outcome) in games.filter_map(rated_result) {
            let rating = f64::from(opponent.0);
            let level = Glicko2Rating { rating, deviation: LEVEL_DEVIATION, ..NEWCOMER };
            (estimate.player, _) =
                glicko2(&estimate.player, &level, &outcome, &Glicko2Config::new());
            estimate.games += 1;
        }
        estimate
    }

    /// The level that plays at this rating.
    pub fn level(&self) -> Level {
        Level::nearest_to(Rating(self.player.rating.round() as u16))
    }
}

/// The level's rating and the player's result, if the `game` is a fair test of the player.
fn rated_result(game: &GameHeader) -> Option<(Rating, Outcomes)> {
    let human = match game.setup.players {
        [Player::Human, Player::Engine] => Color::White,
        [Player::Engine, Player::Human] => Color::Black,
        _ => return None,
    };
    let is_fair = game.had_help == Some(false) && game.is_from_start;
    let end = game.end.filter(|&end| is_fair && end != GameEnd::Abandoned)?;
    let outcome = match end.winner() {
        None => Outcomes::DRAW,
        Some(winner) if winner == human => Outcomes::WIN,
        Some(_) => Outcomes::LOSS,
    };
    Some((game.setup.level.rating()?, outcome))
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let games = counted(self.games, "game", "games");
        let deviation = self.player.deviation;
        write!(
            f,
            "Your rating is about {} ± {deviation:.0}, from {games} without help.",
            self.level()
        )
    }
}
