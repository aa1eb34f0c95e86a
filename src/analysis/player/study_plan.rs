//! The few things that cost a player most points, and the whole summary as text.

use std::fmt;

use serde::Serialize;
#[cfg(test)]
use ts_rs::TS;

use super::results::GameResult;
use super::summary::{PlayerMistake, PlayerSummary};
use super::tables::Members;
use crate::analysis::reason::Motif;
use crate::analysis::review::phase::GamePhase;
use crate::formats::text::counted;

const PLAN_LENGTH: usize = 3;
/// Fewer games than this say nothing about an opening.
pub const MIN_OPENING_GAMES: usize = 3;
/// A smaller cost would be shown as none.
const MIN_POINTS: f64 = 0.05;

/// Something to work on.
#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
pub struct Weakness {
    pub subject: String,
    /// How often it happened, and what it cost.
    detail: String,
    pub points: f64,
    members: Members,
}

impl PlayerSummary {
    /// The costliest comes first.
    pub fn study_plan(&self) -> Vec<Weakness> {
        let mut weaknesses = vec![
            self.of_mistakes("Time trouble".to_owned(), |it| it.is_in_time_trouble),
            self.of_mistakes("Endings".to_owned(), |it| it.phase == GamePhase::Ending),
            self.of_unconverted_wins(),
        ];
        for motif in Motif::ALL {
            let name = motif.in_plural();
            let subject = format!("Allowing {name}");
            weaknesses.push(self.of_mistakes(subject, |it| it.fell_for.contains(&motif)));
            let subject = format!("Missing {name}");
            weaknesses.push(self.of_mistakes(subject, |it| it.missed.contains(&motif)));
        }
        weaknesses.extend(self.of_openings());
        weaknesses.retain(|weakness| weakness.points >= MIN_POINTS);
        weaknesses.sort_by(|one, other| other.points.total_cmp(&one.points));
        weaknesses.truncate(PLAN_LENGTH);
        weaknesses
    }

    /// The opening that cost most, if any cost something.
    pub fn worst_opening(&self) -> Option<Weakness> {
        let costly = self.of_openings().filter(|opening| opening.points >= MIN_POINTS);
        costly.min_by(|one, other| other.points.total_cmp(&one.points))
    }

    fn of_openings(&self) -> impl Iterator<Item = Weakness> {
        let openings = self.openings().into_iter().filter(|it| it.games.len() >= MIN_OPENING_GAMES);
        openings.map(|opening| {
            let results = self.results(&opening.games);
            let fact =
                format!("a score of {} in {} games", results.score_in_words(), results.games);
            let points = results.points_below_even();
            Weakness::new(opening.title(), &fact, points, Members::Games(opening.games))
        })
    }

    /// The mistakes of one game cost the chances that they gave away, but no more than the player
    /// really dropped in that game.
    fn of_mistakes(&self, subject: String, is_wanted: impl Fn(&PlayerMistake) -> bool) -> Weakness {
        let indices = self.mistakes_where(is_wanted);
        let mistakes: Vec<_> = indices.iter().map(|&index| &self.mistakes[index]).collect();
        let mut points = 0.0;
        for of_game in mistakes.chunk_by(|one, other| one.game == other.game) {
            let given_away = of_game.iter().map(|it| it.loss / 100.0).sum::<f64>();
            points += given_away.min(self.points_dropped(of_game[0].game));
        }
        let fact = counted(indices.len(), "move", "moves");
        Weakness::new(subject, &fact, points, Members::Mistakes(indices))
    }

    fn of_unconverted_wins(&self) -> Weakness {
        let games = self.unconverted_wins();
        let points = games.iter().map(|&game| self.points_dropped(game)).sum();
        let fact = format!("{} drawn or lost", counted(games.len(), "game", "games"));
        Weakness::new("Converting won positions".to_owned(), &fact, points, Members::Games(games))
    }

    fn points_dropped(&self, game: usize) -> f64 {
        1.0 - self.games[game].result.map_or(0.0, GameResult::points)
    }
}

impl Weakness {
    fn new(subject: String, fact: &str, points: f64, members: Members) -> Self {
        let detail = format!("{fact}, which cost about {points:.1} points");
        Self { subject, detail, points, members }
    }
}

impl fmt::Display for PlayerSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.title())?;
        for (place, Weakness { subject, detail, .. }) in (1..).zip(self.study_plan()) {
            writeln!(f, "{place}. {subject}: {detail}.")?;
        }
        self.tables().iter().try_for_each(|table| write!(f, "\n{table}"))
    }
}
