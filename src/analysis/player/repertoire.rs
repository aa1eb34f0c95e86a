//! A player's openings with one colour, as a tree that knows the games of each move.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::results::Results;
use super::study_plan::MIN_OPENING_GAMES;
use super::summary::PlayerSummary;
use crate::board::{Color, Move, Position};
use crate::game::opening::{self, MoveCounts, Opening};

/// A line goes badly if the player's score in it is under so many percent.
const BAD_SCORE: f64 = 40.0;

/// A position of the tree. The first node is the start, and shorter lines come before longer ones.
pub struct Node {
    pub position: Position,
    /// The most played comes first.
    pub edges: Vec<Edge>,
}

/// A move that was played in a node's position.
pub struct Edge {
    pub mv: Move,
    /// Indices into the summary's games.
    pub games: Vec<usize>,
    pub results: Results,
    /// Indices into the summary's mistakes: the times that this very move was criticised.
    pub mistakes: Vec<usize>,
    pub opening: Option<Opening>,
    /// The index of the node that it leads to. A move of a single game ends its line.
    pub next: Option<usize>,
}

impl Edge {
    pub fn scores_badly(&self) -> bool {
        self.games.len() >= MIN_OPENING_GAMES
            && self.results.score().is_some_and(|it| it < BAD_SCORE)
    }

    pub fn is_repeated_mistake(&self) -> bool {
        self.mistakes.len() > 1
    }
}

impl PlayerSummary {
    pub fn repertoire(&self, color: Color) -> Vec<Node> {
        let mut counts = MoveCounts::<Vec<usize>>::default();
        for index in self.games_where(|game| game.color == color) {
            counts.add_game(self.first_turns(index).collect(), |games| games.push(index));
        }
        let mut mistakes = MoveCounts::<Vec<usize>>::default();
        for index in self.mistakes_where(|it| self.games[it.game].color == color) {
            let mistake = &self.mistakes[index];
            let turn = self.first_turns(mistake.game).nth(mistake.ply);
            mistakes.add_game(turn.into_iter().collect(), |known| known.push(index));
        }

        let start = Position::default();
        let mut node_of_key = HashMap::from([(start.key(), 0)]);
        let mut nodes = vec![Node { position: start, edges: Vec::new() }];
        let mut current = 0;
        while let Some(position) = nodes.get(current).map(|node| node.position.clone()) {
            let criticised = mistakes.moves_in(&position);
            let mut moves = counts.moves_in(&position);
            moves.sort_by_key(|(_, games)| Reverse(games.len()));
            for (mv, games) in moves {
                let after = position.after(mv);
                let opening = opening::name_of([&after]);
                let next = (games.len() > 1).then(|| {
                    *node_of_key.entry(after.key()).or_insert_with(|| {
                        nodes.push(Node { position: after, edges: Vec::new() });
                        nodes.len() - 1
                    })
                });
                let own_mistakes = criticised.iter().find(|(other, _)| *other == mv);
                nodes[current].edges.push(Edge {
                    mv,
                    games: games.clone(),
                    results: self.results(games),
                    mistakes: own_mistakes.map_or(Vec::new(), |(_, indices)| indices.to_vec()),
                    opening,
                    next,
                });
            }
            current += 1;
        }
        nodes
    }

    /// The first moves of a game, each with the position in which it was played.
    fn first_turns(&self, game: usize) -> impl Iterator<Item = (Position, Move)> {
        let mut position = Position::default();
        self.games[game].first_moves.iter().map(move |&mv| {
            let before = position.clone();
            position.play(mv);
            (before, mv)
        })
    }
}
