//! Makes the built-in books from the moves that people played.

use std::collections::HashSet;

use super::games::RatedGame;
use crate::board::{GameRecord, Move, Position};
use crate::game::opening::{BookBuilder, BookTooLarge, GameMoves};
use crate::game::skill::repertoire::{BANDS, band_of};
use crate::game::{Engine, Limits, Purpose, SearchRequest};
use crate::lab::progress::progress_bar;

const PLIES: usize = 16;
/// A position is in a book if at least this many games went on from it, and at least one in
/// `RAREST_POSITION` of the band's games.
const MIN_GAMES: u32 = 12;
const RAREST_POSITION: u32 = 500;
/// How many games must have a move for a level to play it, and for the full engine to play it.
const MIN_GAMES_FOR_MOVE: u32 = 2;
const MIN_GAMES_FOR_FULL_STRENGTH: u32 = 10;
/// The full engine plays no move that a search finds worse than the best by more centipawns.
const MAX_LOSS: i32 = 25;

/// How often the players of a band chose each move.
pub struct BandCounts {
    counts: BookBuilder,
    min_games: u32,
}

impl BandCounts {
    pub fn of_all_bands(games: &[RatedGame]) -> Result<Vec<Self>, BookTooLarge> {
        (0..BANDS.len()).map(|band| Self::new(games, band)).collect()
    }

    fn new(games: &[RatedGame], band: usize) -> Result<Self, BookTooLarge> {
        let mut counts = BookBuilder::default();
        let mut total = 0;
        for game in games.iter().filter(|game| !game.is_held_out) {
            let turns = game.turns().take(PLIES).filter(|turn| band_of(turn.rating()) == band);
            let moves: GameMoves =
                turns.map(|turn| (turn.record().position().clone(), turn.played())).collect();
            total += u32::from(!moves.is_empty());
            counts.add_game(moves)?;
        }
        Ok(Self { counts, min_games: MIN_GAMES.max(total / RAREST_POSITION) })
    }

    /// Follows every move that was played from the start, and keeps those that `weigh` returns.
    fn book(
        &self,
        mut weigh: impl FnMut(&Position, Vec<(Move, u32)>) -> Vec<(Move, u32)>,
    ) -> BookBuilder {
        let mut book = BookBuilder::default();
        let mut seen = HashSet::new();
        let mut open = vec![Position::default()];
        while let Some(position) = open.pop() {
            let mut moves = self.counts.moves_in(&position);
            let games: u32 = moves.iter().map(|(_, games)| games).sum();
            if games < self.min_games || !seen.insert(position.key()) {
                continue;
            }
            moves.retain(|&(_, games)| games >= MIN_GAMES_FOR_MOVE);
            open.extend(moves.iter().map(|&(mv, _)| position.after(mv)));
            for (mv, weight) in weigh(&position, moves) {
                book.set_weight(&position, mv, weight);
            }
        }
        book
    }

    /// A book in which each move's weight is the number of its games.
    pub fn as_played(&self) -> BookBuilder {
        self.book(|_, moves| moves)
    }

    /// A book of the usual moves that a search of so many `nodes` each finds sound. For variety,
    /// the weights go with the square roots of the counts.
    pub fn sound_moves(&self, engine: &mut Engine, nodes: u64) -> BookBuilder {
        let usual = |mut moves: Vec<(Move, u32)>| {
            moves.retain(|&(_, games)| games >= MIN_GAMES_FOR_FULL_STRENGTH);
            moves
        };
        let total = self.book(|_, moves| usual(moves)).moves();
        let bar = progress_bar(0, total as u64).with_message("checking the repertoire");
        let mut score = |position: Position| {
            let request = SearchRequest::new(
                GameRecord::new(position),
                Limits::nodes(nodes),
                Purpose::Analyse,
            );
            engine.decide_quietly(&request).score.map_or(0, |it| it.as_centipawns())
        };
        let book = self.book(|position, moves| {
            let moves = usual(moves);
            bar.inc(moves.len() as u64);
            let scores: Vec<_> = moves.iter().map(|&(mv, _)| -score(position.after(mv))).collect();
            let Some(&best) = scores.iter().max() else { return Vec::new() };
            let least = best.max(score(position.clone())) - MAX_LOSS;
            let sound = moves.into_iter().zip(scores).filter(|&(_, score)| score >= least);
            sound.map(|((mv, games), _)| (mv, (100 * games).isqrt())).collect()
        });
        bar.finish_and_clear();
        book
    }
}
