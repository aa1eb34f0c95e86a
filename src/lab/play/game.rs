//! The course of one quick game: when it ends, and when a move is taken back.
//!
//! Quick games are soon decided by a blunder, while real ones stay level far into the ending.
//! Taking blunders back makes the labelled positions more like those that matter.

use crate::board::{GameRecord, Move};

/// A position that scores up to this counts as equal, and a game may return to it.
const EQUAL_CENTIPAWNS: i32 = 130;
/// A score beyond this shows that someone has gone wrong.
const BLUNDER_CENTIPAWNS: i32 = 200;
/// A game ends once a side has led by more than this for `DECIDED_PLIES`.
const DECIDED_CENTIPAWNS: i32 = 700;
const DECIDED_PLIES: u32 = 4;
const MIN_PIECES: u32 = 4;
const MAX_PLIES: usize = 240;
const MAX_PLIES_WITHOUT_PROGRESS: u32 = 25;

pub struct QuickGame {
    pub record: GameRecord,
    /// The move that was just taken back, and must not be played again.
    pub retracted: Option<Move>,
    take_backs_left: u32,
    /// The plies of the equal positions in which another move could be tried.
    retry_plies: Vec<usize>,
    decided_plies: u32,
}

impl QuickGame {
    pub fn new(record: GameRecord, take_backs_left: u32) -> Self {
        let retry_plies = Vec::new();
        Self { record, retracted: None, take_backs_left, retry_plies, decided_plies: 0 }
    }

    pub fn is_worth_continuing(&self) -> bool {
        let position = self.record.position();
        self.decided_plies < DECIDED_PLIES
            && self.record.plies() < MAX_PLIES
            && position.halfmove_clock() < MAX_PLIES_WITHOUT_PROGRESS
            && position.occupied().len() >= MIN_PIECES
            && self.record.occurrences() == 1
            && position.outcome().is_none()
    }

    /// Plays `mv`, or takes moves back if `lead`, the absolute value of its score, shows a blunder.
    pub fn advance(&mut self, mv: Move, lead: i32) {
        let is_retry = self.retracted.take().is_some();
        if lead > BLUNDER_CENTIPAWNS && self.take_back() {
            return;
        }
        if self.take_backs_left > 0
            && lead <= EQUAL_CENTIPAWNS
            && !is_retry
            && self.record.position().legal_moves().len() > 1
        {
            self.retry_plies.push(self.record.plies());
        }
        self.decided_plies = if lead > DECIDED_CENTIPAWNS { self.decided_plies + 1 } else { 0 };
        self.record.play(mv);
        if self.record.occurrences() > 1 {
            self.take_back();
        }
    }

    /// Returns to the last of the `retry_plies`, and says whether that was possible.
    fn take_back(&mut self) -> bool {
        let Some(ply) = self.retry_plies.pop().filter(|_| self.take_backs_left > 0) else {
            return false;
        };
        self.take_backs_left -= 1;
        while self.record.plies() > ply {
            self.retracted = self.record.undo();
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn advance(game: &mut QuickGame, moves: &[(&str, i32)]) {
        for &(text, lead) in moves {
            game.advance(game.record.position().parse_move(text).unwrap(), lead);
        }
    }

    #[test]
    fn a_spoilt_game_returns_to_ever_earlier_level_positions_until_its_take_backs_are_spent() {
        let mut game = QuickGame::new(GameRecord::default(), 2);
        advance(&mut game, &[("e2e4", 20), ("b7b5", 20), ("f1b5", 150), ("a7a6", 300)]);
        assert_eq!((game.record.plies(), game.retracted.unwrap().to_string()), (1, "b7b5".into()));
        advance(&mut game, &[("f7f5", 20), ("e4f5", 300)]);
        assert_eq!((game.record.plies(), game.retracted.unwrap().to_string()), (0, "e2e4".into()));
        advance(&mut game, &[("d2d4", 20), ("e7e5", 20), ("d4e5", 300)]);
        assert_eq!((game.record.plies(), game.retracted), (3, None));
    }

    #[test]
    fn a_lasting_lead_ends_the_game() {
        let mut game = QuickGame::new(GameRecord::default(), 0);
        advance(&mut game, &[("e2e4", 800), ("e7e5", 800), ("g1f3", 800)]);
        assert!(game.is_worth_continuing());
        advance(&mut game, &[("b8c6", 800)]);
        assert!(!game.is_worth_continuing());
    }

    #[test]
    fn a_repetition_ends_the_game_unless_it_can_be_taken_back() {
        for take_backs in [0, 1] {
            let mut game = QuickGame::new(GameRecord::default(), take_backs);
            advance(&mut game, &[("g1f3", 0), ("g8f6", 0), ("f3g1", 0), ("f6g8", 0)]);
            assert_eq!(game.is_worth_continuing(), take_backs == 1);
        }
    }
}
