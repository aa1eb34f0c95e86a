//! The course of one quick game: when it ends, and when a move is taken back.
//!
//! Quick games are soon decided by a blunder, while real ones stay level far into the ending.
//! Taking blunders back makes the labelled positions more like those that matter.

use crate::board::{Move, Record};

/// Scores up to this are level, and a game may return to their positions.
const LEVEL: i32 = 130;
/// A score beyond this shows that someone has gone wrong.
const SPOILT: i32 = 200;
const DECIDED_PLIES: u32 = 4;
const MAX_PLIES: usize = 240;
const MAX_PLIES_WITHOUT_PROGRESS: u32 = 25;

/// A game goes on while it has so many pieces, and neither side keeps a greater lead.
#[derive(Clone, Copy)]
pub struct End {
    pieces: u32,
    lead: i32,
}

impl End {
    pub const LATE: Self = Self { pieces: 4, lead: 700 };
    /// Matches are mostly decided before this, in level positions.
    pub const EARLY: Self = Self { pieces: 16, lead: 260 };
}

pub struct QuickGame {
    pub record: Record,
    /// The move that was just taken back, and must not be played again.
    pub retracted: Option<Move>,
    take_backs_left: u32,
    end: End,
    /// The plies of the level positions in which another move could be tried.
    turning_points: Vec<usize>,
    decided_plies: u32,
}

impl QuickGame {
    pub fn new(record: Record, take_backs_left: u32, end: End) -> Self {
        let turning_points = Vec::new();
        Self { record, retracted: None, take_backs_left, end, turning_points, decided_plies: 0 }
    }

    pub fn is_worth_continuing(&self) -> bool {
        let position = self.record.position();
        self.decided_plies < DECIDED_PLIES
            && self.record.plies() < MAX_PLIES
            && position.halfmove_clock() < MAX_PLIES_WITHOUT_PROGRESS
            && position.occupied().len() >= self.end.pieces
            && self.record.occurrences() == 1
            && position.outcome().is_none()
    }

    /// Plays `mv`, whose score has the size `lead`, or goes back instead.
    pub fn advance(&mut self, mv: Move, lead: i32) {
        let is_retry = self.retracted.take().is_some();
        if lead > SPOILT && self.take_back() {
            return;
        }
        if self.take_backs_left > 0
            && lead <= LEVEL
            && !is_retry
            && self.record.position().legal_moves().len() > 1
        {
            self.turning_points.push(self.record.plies());
        }
        self.decided_plies = if lead > self.end.lead { self.decided_plies + 1 } else { 0 };
        self.record.play(mv);
        if self.record.occurrences() > 1 {
            self.take_back();
        }
    }

    /// Returns to the last turning point, if that is allowed.
    fn take_back(&mut self) -> bool {
        let Some(ply) = self.turning_points.pop().filter(|_| self.take_backs_left > 0) else {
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
    use crate::board::Position;

    fn advance(game: &mut QuickGame, moves: &[(&str, i32)]) {
        for &(text, lead) in moves {
            game.advance(game.record.position().parse_move(text).unwrap(), lead);
        }
    }

    #[test]
    fn a_spoilt_game_returns_to_ever_earlier_level_positions_until_its_take_backs_are_spent() {
        let mut game = QuickGame::new(Record::default(), 2, End::LATE);
        advance(&mut game, &[("e2e4", 20), ("b7b5", 20), ("f1b5", 150), ("a7a6", 300)]);
        assert_eq!((game.record.plies(), game.retracted.unwrap().to_string()), (1, "b7b5".into()));
        advance(&mut game, &[("f7f5", 20), ("e4f5", 300)]);
        assert_eq!((game.record.plies(), game.retracted.unwrap().to_string()), (0, "e2e4".into()));
        advance(&mut game, &[("d2d4", 20), ("e7e5", 20), ("d4e5", 300)]);
        assert_eq!((game.record.plies(), game.retracted), (3, None));
    }

    #[test]
    fn an_early_end_comes_with_the_ending_or_a_lasting_lead() {
        let rook_ending = Position::from_fen("r3k3/pppp4/8/8/8/8/PPPP4/R3K3 w - -").unwrap();
        for (end, goes_on) in [(End::EARLY, false), (End::LATE, true)] {
            let game = QuickGame::new(Record::new(rook_ending.clone()), 0, end);
            assert_eq!(game.is_worth_continuing(), goes_on);
            let mut game = QuickGame::new(Record::default(), 0, end);
            advance(&mut game, &[("e2e4", 300), ("e7e5", 300), ("g1f3", 300)]);
            assert!(game.is_worth_continuing());
            advance(&mut game, &[("b8c6", 300)]);
            assert_eq!(game.is_worth_continuing(), goes_on);
        }
    }

    #[test]
    fn a_repetition_ends_the_game_unless_it_can_be_taken_back() {
        for take_backs in [0, 1] {
            let mut game = QuickGame::new(Record::default(), take_backs, End::LATE);
            advance(&mut game, &[("g1f3", 0), ("g8f6", 0), ("f3g1", 0), ("f6g8", 0)]);
            assert_eq!(game.is_worth_continuing(), take_backs == 1);
        }
    }
}
