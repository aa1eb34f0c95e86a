//! A player's summary as tables, in which each figure knows the games or moves that it counts.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;
#[cfg(test)]
use ts_rs::TS;

use super::results::GameResult;
use super::summary::{PlayerMistake, PlayerSummary};
use crate::analysis::judging::judgement::Judgement;
use crate::analysis::reason::Motif;
use crate::analysis::review::phase::GamePhase;
use crate::board::Color;

/// The trend is told by days, months or years: the finest of them that needs no more rows.
const MAX_PERIODS: usize = 12;
const PERIOD_LENGTHS: [usize; 3] = ["YYYY.MM.DD".len(), "YYYY.MM".len(), "YYYY".len()];

/// What a figure counts, as indices into the summary's games or mistakes.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(TS))]
pub enum Members {
    Games(Vec<usize>),
    Mistakes(Vec<usize>),
}

impl Members {
    fn len(&self) -> usize {
        let (Self::Games(indices) | Self::Mistakes(indices)) = self;
        indices.len()
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
pub struct Figure {
    text: String,
    members: Members,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
pub struct Row {
    subject: String,
    figures: Vec<Figure>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
pub struct Table {
    /// The name of the subjects, and then that of each figure.
    header: Vec<&'static str>,
    rows: Vec<Row>,
}

impl Figure {
    fn count(members: Members) -> Self {
        Self { text: members.len().to_string(), members }
    }
}

impl PlayerSummary {
    pub fn tables(&self) -> Vec<Table> {
        let tables = [
            self.colors_table(),
            self.phases_table(),
            self.tactics_table(),
            self.habits_table(),
            self.openings_table(),
            self.trend_table(),
        ];
        tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
    }

    fn mistakes_figure(&self, is_wanted: impl Fn(&PlayerMistake) -> bool) -> Figure {
        Figure::count(Members::Mistakes(self.mistakes_where(is_wanted)))
    }

    fn score_figure(&self, games: &[usize]) -> Figure {
        Figure {
            text: self.results(games).score_in_words(),
            members: Members::Games(games.to_vec()),
        }
    }

    fn accuracy_figure(&self, games: &[usize], phase: Option<GamePhase>) -> Option<Figure> {
        let has_phase = |index: &usize| self.accuracy(&[*index], phase).is_some();
        Some(Figure {
            text: format!("{:.1}%", self.accuracy(games, phase)?),
            members: Members::Games(games.iter().copied().filter(has_phase).collect()),
        })
    }

    fn results_row(&self, subject: String, games: &[usize]) -> Row {
        let with_result = |result| {
            let has_result = |index: &usize| self.games[*index].result == Some(result);
            Figure::count(Members::Games(games.iter().copied().filter(has_result).collect()))
        };
        let mut figures = vec![Figure::count(Members::Games(games.to_vec()))];
        figures.extend(GameResult::ALL.map(with_result));
        figures.push(self.score_figure(games));
        Row { subject, figures }
    }

    fn colors_table(&self) -> Table {
        let row = |color: Color| {
            self.results_row(color.to_string(), &self.games_where(|game| game.color == color))
        };
        Table { header: results_header("Colour"), rows: Color::ALL.map(row).into() }
    }

    fn openings_table(&self) -> Table {
        let rows = self.openings().into_iter().map(|it| self.results_row(it.title(), &it.games));
        Table { header: results_header("Opening"), rows: rows.collect() }
    }

    fn phases_table(&self) -> Table {
        let all_games = self.games_where(|_| true);
        let row = |phase: Option<GamePhase>| {
            let is_in_phase = |it: &PlayerMistake| phase.is_none_or(|phase| it.phase == phase);
            let mut figures = vec![self.accuracy_figure(&all_games, phase)?];
            figures.extend(Judgement::ALL.map(|judgement| {
                self.mistakes_figure(|it| is_in_phase(it) && it.judgement == Some(judgement))
            }));
            Some(Row { subject: phase.map_or("whole game", GamePhase::name).to_owned(), figures })
        };
        Table {
            header: vec!["Phase", "Accuracy", "Inaccuracies", "Mistakes", "Blunders"],
            rows: GamePhase::ALL.map(Some).into_iter().chain([None]).filter_map(row).collect(),
        }
    }

    fn tactics_table(&self) -> Table {
        let row = |motif: Motif| Row {
            subject: motif.in_words().to_owned(),
            figures: vec![
                self.mistakes_figure(|it| it.fell_for.contains(&motif)),
                self.mistakes_figure(|it| it.missed.contains(&motif)),
            ],
        };
        let total = |row: &Row| row.figures.iter().map(|it| it.members.len()).sum::<usize>();
        let mut rows: Vec<_> = Motif::ALL.map(row).into_iter().filter(|it| total(it) > 0).collect();
        rows.sort_by_key(|row| Reverse(total(row)));
        Table { header: vec!["Tactic", "Fell for", "Missed"], rows }
    }

    fn habits_table(&self) -> Table {
        let row =
            |subject: &str, figure| Row { subject: subject.to_owned(), figures: vec![figure] };
        let unconverted = Figure::count(Members::Games(self.unconverted_wins()));
        let mut rows = vec![row("won positions not converted", unconverted)];
        if self.has_clocks {
            let hasty = self.mistakes_figure(|it| it.is_in_time_trouble);
            rows.push(row("mistakes in time trouble", hasty));
        }
        Table { header: vec!["Habit", "Times"], rows }
    }

    /// The games by the first so many characters of their date.
    fn periods(&self, length: usize) -> BTreeMap<&str, Vec<usize>> {
        let mut periods = BTreeMap::<_, Vec<_>>::new();
        for (index, game) in self.games.iter().enumerate().filter(|(_, it)| !it.date.is_empty()) {
            periods.entry(game.date.get(..length).unwrap_or(&game.date)).or_default().push(index);
        }
        periods
    }

    fn trend_table(&self) -> Table {
        let [by_day, by_month, by_year] = PERIOD_LENGTHS.map(|length| self.periods(length));
        let finest = [by_day, by_month].into_iter().find(|periods| periods.len() <= MAX_PERIODS);
        let row = |(period, games): (&str, Vec<usize>)| {
            let is_blunder = |it: &PlayerMistake| {
                it.judgement == Some(Judgement::Blunder) && games.binary_search(&it.game).is_ok()
            };
            let figures = vec![
                Figure::count(Members::Games(games.clone())),
                self.score_figure(&games),
                self.accuracy_figure(&games, None)?,
                self.mistakes_figure(is_blunder),
            ];
            Some(Row { subject: period.to_owned(), figures })
        };
        let periods = Some(finest.unwrap_or(by_year)).filter(|periods| periods.len() > 1);
        Table {
            header: vec!["Date", "Games", "Score", "Accuracy", "Blunders"],
            rows: periods.into_iter().flatten().filter_map(row).collect(),
        }
    }
}

fn results_header(subject: &'static str) -> Vec<&'static str> {
    vec![subject, "Games", "Won", "Drawn", "Lost", "Score"]
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = &self.header[1..];
        let mut write_row = |subject: &str, cells: Vec<&str>| {
            write!(f, "{subject:<42}")?;
            for (cell, name) in cells.iter().zip(names) {
                write!(f, "{cell:>width$}", width = (name.len() + 1).max(9))?;
            }
            writeln!(f)
        };
        write_row(self.header[0], names.to_vec())?;
        for Row { subject, figures } in &self.rows {
            write_row(subject, figures.iter().map(|figure| figure.text.as_str()).collect())?;
        }
        Ok(())
    }
}
