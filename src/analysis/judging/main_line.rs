//! A game's main line, and the history with which each of its moves is judged.
//!
//! A draw by repetition or by the fifty-move rule has to be claimed. If it ended the game, it
//! scores zero. If the players went on, the moves next to it are judged as if it could not have
//! been claimed, since otherwise every one of them would score zero too.

use crate::board::{Color, FIFTY_MOVES, GameRecord, Move, Outcome, Position, result_text};
use crate::formats::pgn::Game;

pub struct MainLine {
    /// The position before each move, and the one after the last.
    positions: Vec<Position>,
    /// `None` is a null move.
    moves: Vec<Option<Move>>,
    /// For each move, whether a draw went unclaimed right before or after it.
    passes_draw: Vec<bool>,
}

impl MainLine {
    pub fn new(game: &Game) -> Self {
        let mut positions = vec![game.start.clone()];
        for turn in &game.main.turns {
            positions.push(turn.position_after(&positions[positions.len() - 1]));
        }
        let moves = game.main.turns.iter().map(|turn| turn.mv).collect();
        let mut line = Self { positions, moves, passes_draw: Vec::new() };

        let can_claim = |ply| line.history(ply).outcome().is_some_and(Outcome::needs_claim);
        let claims: Vec<_> = (0..=line.plies()).map(can_claim).collect();
        line.passes_draw = claims.windows(2).map(|pair| pair[0] || pair[1]).collect();
        if line.plies() > 0 && claims[line.plies()] && line.ends_in_claim(&game.result()) {
            line.passes_draw[game.main.turns.len() - 1] = false;
        }
        line
    }

    /// Whether the draw that can be claimed after the last move has ended the game. Without a
    /// result it has, unless the players had long been ignoring the fifty-move rule.
    fn ends_in_claim(&self, result: &str) -> bool {
        let end = self.history(self.plies());
        let is_new = end.position().halfmove_clock() == FIFTY_MOVES || end.occurrences() >= 3;
        let is_decided = Color::ALL.into_iter().any(|winner| result == result_text(Some(winner)));
        result == result_text(None) || (is_new && !is_decided)
    }

    pub fn plies(&self) -> usize {
        self.moves.len()
    }

    /// The position before each move, and the one after the last.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The move with this index, from 0.
    pub fn move_at(&self, ply: usize) -> Option<Move> {
        self.moves[ply]
    }

    /// The history with which the move with this index is judged.
    pub fn record_before(&self, ply: usize) -> GameRecord {
        if !self.passes_draw[ply] {
            return self.history(ply);
        }
        let before = &self.positions[ply];
        let after = &self.positions[ply + 1];
        if before.halfmove_clock().max(after.halfmove_clock()) >= FIFTY_MOVES {
            GameRecord::new(before.with_clock_reset())
        } else {
            GameRecord::new(before.clone())
        }
    }

    /// Whether this move and the one before it are judged by the same rules, so that the score
    /// after that one is the score before this one.
    pub fn follows_on(&self, ply: usize) -> bool {
        (1..self.plies()).contains(&ply) && self.passes_draw[ply - 1] == self.passes_draw[ply]
    }

    /// The game up to this ply, from its last capture or pawn move. Earlier positions cannot
    /// recur, and copying them for every search would make a long game take quadratic time.
    fn history(&self, ply: usize) -> GameRecord {
        let clock = self.positions[ply].halfmove_clock().min(FIFTY_MOVES);
        let earliest = ply.saturating_sub(clock as usize + 1);
        // Nothing repeats across a null move.
        let null_move = (earliest..ply).rfind(|&earlier| self.moves[earlier].is_none());
        let start = null_move.map_or(earliest, |null_move| null_move + 1);
        let mut record = GameRecord::new(self.positions[start].clone());
        for &mv in self.moves[start..ply].iter().flatten() {
            record.play(mv);
        }
        record
    }
}
