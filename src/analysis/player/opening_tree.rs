//! The moves that games have played from a position, for `engine openings`.

use std::cmp::Reverse;
use std::fmt;

use serde::Serialize;
use thiserror::Error;

use super::results::{GameResult, Results};
use crate::analysis::rounding::rounded;
use crate::board::{Color, Position};
use crate::formats::pgn::Game;
use crate::formats::text::counted;
use crate::game::opening::{self, GameMoves, MoveCounts, Opening};

/// A move empties or fills at most so many squares, which castling does.
const SQUARES_PER_MOVE: u32 = 4;

/// Transpositions can multiply the lines of a deep tree far beyond the number of games.
const MAX_BRANCHES: usize = 1_000_000;

#[derive(Debug, Error)]
#[error("the tree has over {MAX_BRANCHES} moves; give a lower --depth or a higher --min-games")]
pub struct TreeTooLarge;

/// The part of the tree that is wanted.
#[derive(Clone)]
pub struct TreeScope {
    pub root: Position,
    /// The opening in which the root stands, if it has a name.
    pub opening: Option<Opening>,
    /// In half-moves.
    pub depth: u8,
    pub min_games: usize,
}

/// What one game adds to the tree.
pub struct TreeGame {
    moves: GameMoves,
    reaches_root: bool,
    result: Option<GameResult>,
}

impl TreeScope {
    /// Takes from a `game` what may be in the tree. The result counts for the `side`.
    pub fn read(&self, game: &Game, side: Color) -> TreeGame {
        let mut moves = Vec::new();
        let mut position = game.start.clone();
        let mut reaches_root = position.key() == self.root.key();
        for mv in game.main.turns.iter().map_while(|turn| turn.mv) {
            if self.is_near(&position) {
                moves.push((position.clone(), mv));
            }
            position.play(mv);
            reaches_root |= position.key() == self.root.key();
        }
        let result = GameResult::read(&game.result(), side);
        TreeGame { moves: moves.into_iter().collect(), reaches_root, result }
    }

    /// Whether the `position` is so like the root that it may be in the tree. A game can transpose
    /// into the tree at any move, and this keeps the counts from holding every position.
    fn is_near(&self, position: &Position) -> bool {
        let differing_squares = (position.occupied() ^ self.root.occupied()).len();
        differing_squares <= SQUARES_PER_MOVE * u32::from(self.depth - 1)
    }
}

pub struct TreeBuilder {
    scope: TreeScope,
    counts: MoveCounts<Results>,
    at_root: Results,
}

#[derive(Serialize)]
pub struct OpeningTree {
    fen: String,
    #[serde(flatten)]
    figures: Figures,
    /// The side or the player for whom the results count.
    results_for: String,
    moves: Vec<Branch>,
}

#[derive(Serialize)]
struct Branch {
    san: String,
    /// The move's number, such as `3...`.
    #[serde(skip)]
    label: String,
    #[serde(flatten)]
    figures: Figures,
    moves: Vec<Branch>,
}

#[derive(Serialize)]
struct Figures {
    #[serde(flatten)]
    results: Results,
    score: Option<f64>,
    opening: Option<OpeningName>,
}

#[derive(Serialize)]
struct OpeningName {
    eco: String,
    name: &'static str,
}

impl Figures {
    fn new(results: Results, opening: Option<&Opening>) -> Self {
        Self {
            results,
            score: results.score().map(|score| rounded(score, 1)),
            opening: opening.map(|it| OpeningName { eco: it.eco.to_string(), name: it.name }),
        }
    }

    fn opening_in_words(&self) -> String {
        self.opening.as_ref().map_or(String::new(), |it| format!("{} {}", it.eco, it.name))
    }
}

impl TreeBuilder {
    pub fn new(scope: TreeScope) -> Self {
        Self { scope, counts: MoveCounts::default(), at_root: Results::default() }
    }

    pub fn add(&mut self, game: TreeGame) {
        self.counts.add_game(game.moves, |results| results.add(game.result));
        if game.reaches_root {
            self.at_root.add(game.result);
        }
    }

    pub fn finish(self, results_for: String) -> Result<OpeningTree, TreeTooLarge> {
        let TreeScope { root, opening, .. } = &self.scope;
        Ok(OpeningTree {
            fen: root.fen(),
            figures: Figures::new(self.at_root, opening.as_ref()),
            results_for,
            moves: self.branches(root, opening.as_ref(), &mut Vec::new(), &mut 0)?,
        })
    }

    /// The moves of a `position`, the most played first. `path` holds the keys that lead to it,
    /// and `count` is the number of branches so far.
    fn branches(
        &self,
        position: &Position,
        opening: Option<&Opening>,
        path: &mut Vec<u64>,
        count: &mut usize,
    ) -> Result<Vec<Branch>, TreeTooLarge> {
        if path.len() == usize::from(self.scope.depth) || path.contains(&position.key()) {
            return Ok(Vec::new());
        }
        path.push(position.key());
        let mut branches = Vec::new();
        for (mv, &results) in self.counts.moves_in(position) {
            if results.games < self.scope.min_games {
                continue;
            }
            *count += 1;
            if *count > MAX_BRANCHES {
                return Err(TreeTooLarge);
            }
            let next = position.after(mv);
            let name = opening::name_of([&next]);
            let opening = name.as_ref().or(opening);
            branches.push(Branch {
                san: position.san(mv),
                label: position.move_label(),
                figures: Figures::new(results, opening),
                moves: self.branches(&next, opening, path, count)?,
            });
        }
        path.pop();
        branches.sort_by_key(|branch| (Reverse(branch.figures.results.games), branch.san.clone()));
        Ok(branches)
    }
}

impl fmt::Display for OpeningTree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let games = self.figures.results.games;
        if games == 0 {
            return writeln!(f, "No game reaches this position.");
        }
        if self.figures.opening.is_some() {
            writeln!(f, "{}", self.figures.opening_in_words())?;
        }
        let games = counted(games, "game reaches", "games reach");
        writeln!(f, "{games} this position. The results are for {}.", self.results_for)?;
        let mut rows = Vec::new();
        add_rows(&self.moves, "", &mut rows);
        let Some(width) = rows.iter().map(|(label, _)| label.len()).max() else { return Ok(()) };
        writeln!(f, "\n{:width$}    Games     Won   Drawn    Lost  Score  Opening", "Move")?;
        for (label, figures) in rows {
            let Results { games, won, drawn, lost } = figures.results;
            let score = figures.results.score_in_words();
            let opening = figures.opening_in_words();
            let row = format!(
                "{label:width$} {games:>8} {won:>7} {drawn:>7} {lost:>7} {score:>6}  {opening}"
            );
            writeln!(f, "{}", row.trim_end())?;
        }
        Ok(())
    }
}

/// Each move's row is followed by those of its replies, which are indented further.
fn add_rows<'a>(branches: &'a [Branch], indent: &str, rows: &mut Vec<(String, &'a Figures)>) {
    for branch in branches {
        rows.push((format!("{indent}{} {}", branch.label, branch.san), &branch.figures));
        add_rows(&branch.moves, &format!("{indent}  "), rows);
    }
}
