//! A player's summary and openings as the script of the HTML report reads them.

use serde::Serialize;
#[cfg(test)]
use ts_rs::TS;

use super::step::Step;
use crate::analysis::judging::judgement::Judgement;
use crate::analysis::player::repertoire::{Edge, Node};
use crate::analysis::player::study_plan::Weakness;
use crate::analysis::player::summary::{PlayerMistake, PlayerSummary};
use crate::analysis::player::tables::Table;
use crate::board::{Color, Position};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(TS))]
pub struct Player {
    title: String,
    plan: Vec<Weakness>,
    worst_opening: Option<Weakness>,
    tables: Vec<Table>,
    /// The number of each of the player's games.
    #[cfg_attr(test, ts(type = "Array<number>"))]
    games: Vec<u64>,
    mistakes: Vec<Mistake>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(TS))]
pub struct Mistake {
    /// The number of its game.
    #[cfg_attr(test, ts(type = "number"))]
    game: u64,
    /// The index of the move in the game.
    index: usize,
    label: String,
    kind: &'static str,
    phase: &'static str,
    is_exercise: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(TS))]
pub struct Repertoires {
    /// The first position, in the form of a step's changes.
    start: String,
    /// The tree with White, and that with Black. Each is a list of positions with their moves.
    trees: [Vec<Vec<TreeMove>>; 2],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(TS))]
pub struct TreeMove {
    step: Step,
    /// Indices into the player's games.
    games: Vec<usize>,
    /// Indices into the player's mistakes.
    mistakes: Vec<usize>,
    score: String,
    opening: Option<String>,
    scores_badly: bool,
    is_repeated_mistake: bool,
    /// The index of the position that it leads to.
    next: Option<usize>,
}

impl Player {
    pub fn new(summary: &PlayerSummary) -> Self {
        let mistake = |it: &PlayerMistake| Mistake {
            game: summary.games[it.game].number,
            index: it.ply,
            label: it.label.clone(),
            kind: it.judgement.unwrap_or(Judgement::Inaccuracy).name(),
            phase: it.phase.name(),
            is_exercise: it.is_exercise,
        };
        Self {
            title: summary.title(),
            plan: summary.study_plan(),
            worst_opening: summary.worst_opening(),
            tables: summary.tables(),
            games: summary.games.iter().map(|game| game.number).collect(),
            mistakes: summary.mistakes.iter().map(mistake).collect(),
        }
    }
}

impl Repertoires {
    pub fn new(summary: &PlayerSummary) -> Self {
        let moves_of = |Node { position, edges }| {
            edges.into_iter().map(|edge| TreeMove::new(&position, edge)).collect()
        };
        Self {
            start: Step::placement(&Position::default()),
            trees: Color::ALL.map(|it| summary.repertoire(it).into_iter().map(moves_of).collect()),
        }
    }
}

impl TreeMove {
    fn new(position: &Position, edge: Edge) -> Self {
        Self {
            step: Step::new(position, Some(edge.mv)),
            score: edge.results.score_in_words(),
            opening: edge.opening.as_ref().map(ToString::to_string),
            scores_badly: edge.scores_badly(),
            is_repeated_mistake: edge.is_repeated_mistake(),
            games: edge.games,
            mistakes: edge.mistakes,
            next: edge.next,
        }
    }
}
