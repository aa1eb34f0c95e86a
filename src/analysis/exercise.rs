//! An exercise: find a better move than a mistake, and play on until the gain is in hand.
//! `practice` asks these questions as the player moves, and the report asks them all in advance.

use super::judging::comparison::MoveComparison;
use super::judging::judgement::winning_chances;
use super::judging::scored_line::{ScoredLine, fraction};
use super::reason::{self, Evidence, FULL_PLIES, Variation};
use crate::board::{GameRecord, Move, Position};
use crate::game::{Engine, Limits, ReportedScore};

/// After the first move, any move that leaves so many winning chances has kept the win.
const WINNING_CHANCES: f64 = 90.0;
/// A report holds no more of an exercise's moves than this.
const MAX_PREPARED_MOVES: usize = 10;
/// In a report, the moves after the first are searched with the limits divided by this.
const LATER_MOVES_DIVISOR: u32 = 8;
/// A right move's line is lengthened with the limits divided by this.
const EXTENSION_DIVISOR: u32 = 64;

/// An exercise at one of the player's turns.
#[derive(Clone)]
pub struct Exercise {
    /// The game up to this turn.
    record: GameRecord,
    /// How many plies of the record came before the exercise.
    start_ply: usize,
    best: ScoredLine,
    /// The mistake of the game, which is never right.
    mistake: Option<Move>,
}

/// What a move that the player tries is worth.
pub struct Answer {
    /// The move, and the best play after it.
    pub line: ScoredLine,
    /// What is wrong with the move. `None` if it is right.
    pub objection: Option<String>,
    /// Whether the gain is still to be collected, so that the exercise goes on.
    pub goes_on: bool,
}

impl Exercise {
    pub(super) fn new(record: GameRecord, best: ScoredLine, mistake: Move) -> Self {
        Self { start_ply: record.plies(), record, best, mistake: Some(mistake) }
    }

    /// For a `position` without its game, so that neither repetitions nor the fifty moves count.
    pub fn of_position(
        engine: &mut Engine,
        limits: &Limits,
        position: &Position,
        best: Move,
        mistake: Move,
    ) -> Self {
        engine.new_game();
        let record = GameRecord::new(position.with_clock_reset());
        let best = ScoredLine::of_move(engine, &record, limits, best);
        Self::new(record, best, mistake)
    }

    pub fn record(&self) -> &GameRecord {
        &self.record
    }

    pub fn best_move(&self) -> Move {
        self.best.moves[0]
    }

    /// Gives `mv` a full search.
    pub fn answer(&self, engine: &mut Engine, limits: &Limits, mv: Move) -> Answer {
        if mv == self.best_move() {
            return self.right_answer(engine, limits, self.best.clone());
        }
        let mut comparison = MoveComparison::of_move(engine, &self.record, limits, mv, &self.best);
        if self.accepts(&comparison) {
            return self.right_answer(engine, limits, comparison.played);
        }
        let evidence = Evidence::gather(engine, &self.record, limits, &mut comparison);
        self.wrong_answer(comparison, &evidence)
    }

    /// Gives `mv` a full search only if its verdict is in doubt.
    pub(super) fn quick_answer(&self, engine: &mut Engine, limits: &Limits, mv: Move) -> Answer {
        if mv == self.best_move() {
            return self.right_answer(engine, limits, self.best.clone());
        }
        let comparison =
            MoveComparison::of_move_in_stages(engine, &self.record, limits, mv, &self.best);
        if self.accepts(&comparison) {
            self.right_answer(engine, limits, comparison.played)
        } else {
            self.wrong_answer(comparison, &Evidence::default())
        }
    }

    /// The first move is right if `annotate` would not mark it. A later one need only keep the win.
    /// No move is right that allows a mate, however bad the position is.
    fn accepts(&self, comparison: &MoveComparison) -> bool {
        let is_later = self.record.plies() > self.start_ply;
        let keeps_win = is_later && winning_chances(comparison.played.score) >= WINNING_CHANCES;
        Some(comparison.played.moves[0]) != self.mistake
            && comparison.new_mate().is_none()
            && (keeps_win || !comparison.is_marked())
    }

    fn wrong_answer(&self, comparison: MoveComparison, evidence: &Evidence) -> Answer {
        let objection = reason::objection(&self.record, &comparison, evidence);
        Answer { line: comparison.played, objection: Some(objection), goes_on: false }
    }

    fn right_answer(&self, engine: &mut Engine, limits: &Limits, mut line: ScoredLine) -> Answer {
        line.extend(engine, &self.record, &fraction(limits, EXTENSION_DIVISOR), FULL_PLIES / 2);
        let played = &self.record.history()[self.start_ply..];
        let start = played.first().map_or(self.record.position(), |(position, _)| position);
        let moves: Vec<_> =
            played.iter().map(|&(_, mv)| mv).chain(line.moves.iter().copied()).collect();
        let gain = Variation::new(start, &moves).winning_part();
        let needs_another_move = gain.is_some_and(|gain| gain.moves.len() > played.len() + 2);
        let is_mating = matches!(line.score, ReportedScore::Mates(2..)) && line.moves.len() > 2;
        Answer { line, objection: None, goes_on: needs_another_move || is_mating }
    }

    /// The next turn, after the move of an `answer` that goes on and the best defence against it.
    #[must_use]
    pub fn after(&self, engine: &mut Engine, limits: &Limits, answer: &Answer) -> Self {
        let mut record = self.record.clone();
        record.play(answer.line.moves[0]);
        record.play(answer.line.moves[1]);
        let mut best = ScoredLine::of_position(engine, &record, limits);
        if best.moves.is_empty() {
            best.moves = answer.line.moves[2..].to_vec();
        }
        Self { record, start_ply: self.start_ply, best, mistake: None }
    }

    /// The answers to every legal move, for each turn of the best line. The best move comes first.
    pub(super) fn all_answers(mut self, engine: &mut Engine, limits: &Limits) -> Vec<Vec<Answer>> {
        let later_limits = fraction(limits, LATER_MOVES_DIVISOR);
        let mut turns: Vec<Vec<Answer>> = Vec::new();
        loop {
            let limits = if turns.is_empty() { limits } else { &later_limits };
            let mut moves = self.record.position().legal_moves();
            moves.sort_by_key(|&mv| mv != self.best_move());
            let answers: Vec<_> =
                moves.iter().map(|&mv| self.quick_answer(engine, limits, mv)).collect();
            let goes_on = answers[0].goes_on && turns.len() + 1 < MAX_PREPARED_MOVES;
            if goes_on {
                self = self.after(engine, &later_limits, &answers[0]);
            }
            turns.push(answers);
            if !goes_on {
                return turns;
            }
        }
    }
}
