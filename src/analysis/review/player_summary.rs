//! One player's record over many games. It grows with the number of openings, not of games.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use serde_json::{Map, Value, json};

use super::game::GameReview;
use super::phase::GamePhase;
use crate::analysis::reason::Motif;
use crate::board::{Color, result_text};
use crate::formats::pgn::PlayerName;
use crate::formats::text::counted;

/// Games, and how many of them were won, drawn and lost.
#[derive(Clone, Copy, Default)]
struct GameTally([usize; 4]);

#[derive(Clone, Copy, Default)]
struct RunningMean {
    sum: f64,
    count: u32,
}

impl RunningMean {
    fn add(&mut self, value: Option<f64>) {
        self.sum += value.unwrap_or_default();
        self.count += u32::from(value.is_some());
    }

    fn tenths(self) -> Option<f64> {
        (self.count > 0).then(|| (10.0 * self.sum / f64::from(self.count)).round() / 10.0)
    }
}

/// A part of a dossier, for reading.
pub struct TextTable {
    pub header: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
}

pub struct PlayerSummary {
    pub name: PlayerName,
    by_color: [GameTally; 2],
    /// By the opening's family, and the index of the colour.
    by_opening: BTreeMap<(&'static str, usize), GameTally>,
    accuracy: RunningMean,
    phase_accuracy: [RunningMean; 3],
    motifs: BTreeMap<Motif, usize>,
}

impl PlayerSummary {
    pub fn new(name: PlayerName) -> Self {
        Self {
            name,
            by_color: Default::default(),
            by_opening: BTreeMap::new(),
            accuracy: RunningMean::default(),
            phase_accuracy: Default::default(),
            motifs: BTreeMap::new(),
        }
    }

    pub fn games(&self) -> usize {
        self.by_color.iter().map(|tally| tally.0[0]).sum()
    }

    /// Counts the game, if it is one of the player's.
    pub fn add(&mut self, review: &GameReview) {
        let Some(color) = self.name.side_in(&review.game) else { return };
        let results = [Some(color), None, Some(!color)].map(result_text);
        let result = results.iter().position(|&result| result == review.game.result());
        let family = review.opening.as_ref().and_then(|opening| opening.name.split(':').next());
        let opening = self.by_opening.entry((family.unwrap_or("Other"), color.index()));
        for GameTally(counts) in [&mut self.by_color[color.index()], opening.or_default()] {
            counts[0] += 1;
            result.inspect(|result| counts[1 + result] += 1);
        }
        let summary = review.summary(color);
        self.accuracy.add(summary.accuracy);
        for (mean, accuracy) in self.phase_accuracy.iter_mut().zip(summary.phase_accuracy) {
            mean.add(accuracy);
        }
        let faults = review.moves_of(color).filter(|review| review.is_criticised());
        for explanation in faults.flat_map(|review| &review.explanation) {
            explanation
                .motifs
                .iter()
                .for_each(|&motif| *self.motifs.entry(motif).or_default() += 1);
        }
    }

    /// The commonest first.
    fn openings(&self) -> Vec<(&'static str, Color, GameTally)> {
        let row = |(&(name, color), &tally)| (name, Color::ALL[color], tally);
        let mut rows = Vec::from_iter(self.by_opening.iter().map(row));
        rows.sort_by_key(|(_, _, tally): &(_, Color, GameTally)| Reverse(tally.0[0]));
        rows
    }

    /// The commonest first.
    fn motifs(&self) -> Vec<(Motif, usize)> {
        let mut rows = Vec::from_iter(self.motifs.clone());
        rows.sort_by_key(|&(_, count)| Reverse(count));
        rows
    }

    pub fn title(&self) -> String {
        format!("{}: {}", self.name, counted(self.games(), "game", "games"))
    }

    pub fn tables(&self) -> Vec<TextTable> {
        let results = |name: String, GameTally(counts)| {
            Vec::from_iter([name].into_iter().chain(counts.map(|count| count.to_string())))
        };
        let accuracy = |name: &str, mean: RunningMean| {
            Some(vec![name.to_owned(), format!("{:.1}%", mean.tenths()?)])
        };
        let colors = Color::ALL.map(|it| results(it.to_string(), self.by_color[it.index()]));
        let phases = GamePhase::ALL.map(|it| accuracy(it.name(), self.phase_accuracy[it as usize]));
        let phases = phases.into_iter().chain([accuracy("whole game", self.accuracy)]).flatten();
        let motif =
            |(motif, count): (Motif, usize)| vec![motif.names().1.to_owned(), count.to_string()];
        let opening = |(name, color, tally)| results(format!("{name}, as {color}"), tally);
        let tally_header = |subject| vec![subject, "Games", "Won", "Drawn", "Lost"];
        let tables = [
            (tally_header("Colour"), colors.into()),
            (vec!["Phase", "Accuracy"], phases.collect()),
            (vec!["Fell for", "Times"], self.motifs().into_iter().map(motif).collect()),
            (tally_header("Opening"), self.openings().into_iter().map(opening).collect()),
        ];
        let tables = tables.into_iter().map(|(header, rows)| TextTable { header, rows });
        tables.filter(|table| !table.rows.is_empty()).collect()
    }

    pub fn to_json(&self) -> Value {
        let results = |GameTally([games, won, drawn, lost])| json!({ "games": games, "won": won, "drawn": drawn, "lost": lost });
        let opening = |(name, color, tally): (_, Color, _)| json!({ "name": name, "color": color.to_string().to_lowercase(), "results": results(tally) });
        let phase = |it: GamePhase| {
            (it.name().to_owned(), json!(self.phase_accuracy[it as usize].tenths()))
        };
        let motif = |(motif, count): (Motif, _)| (motif.names().0.to_owned(), json!(count));
        json!({
            "player": self.name.to_string(),
            "as_white": results(self.by_color[0]),
            "as_black": results(self.by_color[1]),
            "openings": Vec::from_iter(self.openings().into_iter().map(opening)),
            "accuracy": self.accuracy.tenths(),
            "phase_accuracy": Map::from_iter(GamePhase::ALL.map(phase)),
            "motifs": Map::from_iter(self.motifs().into_iter().map(motif)),
        })
    }
}

impl fmt::Display for PlayerSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.title())?;
        for TextTable { header, rows } in self.tables() {
            writeln!(f)?;
            for row in [Vec::from_iter(header.into_iter().map(String::from))].iter().chain(&rows) {
                let figures = String::from_iter(row[1..].iter().map(|cell| format!("{cell:>9}")));
                writeln!(f, "{:<42}{figures}", row[0])?;
            }
        }
        Ok(())
    }
}
