//! One player's results over many games. It grows with the number of openings, not of games.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::game::GameReview;
use super::phase::{ByPhase, GamePhase};
use crate::analysis::reason::Motif;
use crate::board::{Color, result_text};
use crate::formats::pgn::PlayerName;
use crate::formats::text::counted;

/// A game without a result counts only among the `games`.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Results {
    games: usize,
    won: usize,
    drawn: usize,
    lost: usize,
}

impl Results {
    /// Counts a game with this `result`, in which the player had this `color`.
    fn add(&mut self, result: &str, color: Color) {
        self.games += 1;
        self.won += usize::from(result == result_text(Some(color)));
        self.drawn += usize::from(result == result_text(None));
        self.lost += usize::from(result == result_text(Some(!color)));
    }

    fn row(self, subject: String) -> Vec<String> {
        let counts = [self.games, self.won, self.drawn, self.lost];
        [subject].into_iter().chain(counts.map(|count| count.to_string())).collect()
    }
}

/// The results with one family of openings and one colour.
pub struct OpeningResults {
    pub name: &'static str,
    pub color: Color,
    pub results: Results,
}

#[derive(Clone, Copy, Default)]
pub struct RunningMean {
    sum: f64,
    count: u32,
}

impl RunningMean {
    fn add(&mut self, value: Option<f64>) {
        self.sum += value.unwrap_or_default();
        self.count += u32::from(value.is_some());
    }

    /// Rounded to one decimal.
    pub fn mean(self) -> Option<f64> {
        (self.count > 0).then(|| (10.0 * self.sum / f64::from(self.count)).round() / 10.0)
    }
}

/// A part of the summary, as text.
pub struct TextTable {
    pub header: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
}

pub struct PlayerSummary {
    pub name: PlayerName,
    pub as_white: Results,
    pub as_black: Results,
    pub accuracy: RunningMean,
    pub phase_accuracy: ByPhase<RunningMean>,
    openings: Vec<OpeningResults>,
    /// How often the player fell for each motif.
    motifs: BTreeMap<Motif, usize>,
}

impl PlayerSummary {
    pub fn new(name: PlayerName) -> Self {
        Self {
            name,
            as_white: Results::default(),
            as_black: Results::default(),
            accuracy: RunningMean::default(),
            phase_accuracy: ByPhase::default(),
            openings: Vec::new(),
            motifs: BTreeMap::new(),
        }
    }

    pub fn games(&self) -> usize {
        self.as_white.games + self.as_black.games
    }

    /// Counts the game, if it is one of the player's.
    pub fn add(&mut self, review: &GameReview) {
        let Some(color) = self.name.side_in(&review.game) else { return };
        let result = review.game.result();
        let of_color = if color == Color::White { &mut self.as_white } else { &mut self.as_black };
        of_color.add(&result, color);
        let family = review.opening.as_ref().and_then(|opening| opening.name.split(':').next());
        self.results_with(family.unwrap_or("Other"), color).add(&result, color);

        let summary = review.summary(color);
        self.accuracy.add(summary.accuracy);
        for phase in GamePhase::ALL {
            self.phase_accuracy[phase].add(summary.phase_accuracy[phase]);
        }
        let mistakes = review.moves_of(color).filter(|review| review.is_criticised());
        for &motif in mistakes.flat_map(|review| &review.explanation).flat_map(|it| &it.motifs) {
            *self.motifs.entry(motif).or_default() += 1;
        }
    }

    fn results_with(&mut self, name: &'static str, color: Color) -> &mut Results {
        let known = self.openings.iter().position(|it| it.name == name && it.color == color);
        let index = known.unwrap_or_else(|| {
            self.openings.push(OpeningResults { name, color, results: Results::default() });
            self.openings.len() - 1
        });
        &mut self.openings[index].results
    }

    /// The most played come first.
    pub fn openings(&self) -> Vec<&OpeningResults> {
        let mut openings: Vec<_> = self.openings.iter().collect();
        openings.sort_by_key(|it| (Reverse(it.results.games), it.name, it.color.index()));
        openings
    }

    /// Each motif with how often the player fell for it, the commonest first.
    pub fn motifs(&self) -> Vec<(Motif, usize)> {
        let mut motifs: Vec<_> = self.motifs.clone().into_iter().collect();
        motifs.sort_by_key(|&(_, count)| Reverse(count));
        motifs
    }

    pub fn title(&self) -> String {
        format!("{}: {}", self.name, counted(self.games(), "game", "games"))
    }

    pub fn tables(&self) -> Vec<TextTable> {
        let results_header = |subject| vec![subject, "Games", "Won", "Drawn", "Lost"];
        let colors = TextTable {
            header: results_header("Colour"),
            rows: vec![
                self.as_white.row("White".to_owned()),
                self.as_black.row("Black".to_owned()),
            ],
        };
        let accuracy_row = |name: &str, accuracy: RunningMean| {
            Some(vec![name.to_owned(), format!("{:.1}%", accuracy.mean()?)])
        };
        let phase_rows =
            GamePhase::ALL.map(|phase| accuracy_row(phase.name(), self.phase_accuracy[phase]));
        let phases = TextTable {
            header: vec!["Phase", "Accuracy"],
            rows: phase_rows
                .into_iter()
                .chain([accuracy_row("whole game", self.accuracy)])
                .flatten()
                .collect(),
        };
        let motif_row =
            |(motif, count): (Motif, usize)| vec![motif.in_words().to_owned(), count.to_string()];
        let motifs = TextTable {
            header: vec!["Fell for", "Times"],
            rows: self.motifs().into_iter().map(motif_row).collect(),
        };
        let opening_row =
            |it: &OpeningResults| it.results.row(format!("{}, as {}", it.name, it.color));
        let openings = TextTable {
            header: results_header("Opening"),
            rows: self.openings().into_iter().map(opening_row).collect(),
        };
        [colors, phases, motifs, openings]
            .into_iter()
            .filter(|table| !table.rows.is_empty())
            .collect()
    }
}

impl fmt::Display for PlayerSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.title())?;
        for TextTable { header, rows } in self.tables() {
            writeln!(f)?;
            let header = header.into_iter().map(String::from).collect();
            for row in [header].iter().chain(&rows) {
                let figures: String = row[1..].iter().map(|cell| format!("{cell:>9}")).collect();
                writeln!(f, "{:<42}{figures}", row[0])?;
            }
        }
        Ok(())
    }
}
