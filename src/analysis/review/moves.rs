//! What the engine makes of one move of a game.

use super::cleaning::GOOD_MOVE_NAG;
use super::phase::GamePhase;
use super::shares::MoveShares;
use crate::analysis::exercise::Answer;
use crate::analysis::judging::comparison::MoveComparison;
use crate::analysis::judging::judgement::Judgement;
use crate::analysis::judging::only_move::runner_up_to_only_move;
use crate::analysis::judging::scored_line::{LINE_PLIES, ScoredLine, fraction};
use crate::analysis::reason::{self, Evidence, Explanation, FULL_PLIES};
use crate::board::{Color, GameRecord, Move, Position};
use crate::formats::pgn::Turn;
use crate::game::{Engine, Limits, ReportedScore};

/// The searches for what an only move does get the limits divided by this.
const PRAISE_DIVISOR: u32 = 32;

pub struct MoveReview {
    /// The position before the move.
    pub position: Position,
    /// `None` is a null move.
    pub mv: Option<Move>,
    pub san: String,
    /// The sign that the file already had for the move, such as `!?`.
    pub users_mark: Option<&'static str>,
    pub phase: GamePhase,
    /// The score after the move, for White.
    pub eval: ReportedScore,
    /// The score with the best move, for White.
    pub best_eval: ReportedScore,
    /// The whole line of the best move, scored for the side that moves.
    pub(super) best: ScoredLine,
    /// The winning chances given away, in percentage points. `None` for a null move.
    pub loss: Option<f64>,
    pub judgement: Option<Judgement>,
    /// The length of the mate that the move misses, in moves.
    pub missed_mate: Option<u32>,
    /// The length of the mate that the move allows, in moves.
    pub allowed_mate: Option<u32>,
    pub is_only_move: bool,
    /// Every move that is criticised or praised has one, with a reason.
    pub explanation: Option<Explanation>,
    /// What players of the mover's rating choose here. `None` without a rating.
    pub shares: Option<MoveShares>,
    /// The exercise on this move as a report needs it: for each turn, the answers to all moves.
    pub exercise: Vec<Vec<Answer>>,
}

impl MoveReview {
    /// `record` is what the move is judged in, which may have another half-move clock than the
    /// `position` of the game.
    pub(super) fn new(
        engine: &mut Engine,
        limits: &Limits,
        record: &GameRecord,
        position: &Position,
        turn: &Turn,
        mut comparison: MoveComparison,
    ) -> Self {
        let mover = position.side_to_move();
        let mut is_only_move = false;
        let explanation = if comparison.is_marked() {
            let evidence = Evidence::gather(engine, record, limits, &mut comparison);
            Some(reason::explain(record, &comparison, &evidence))
        } else if turn.mv.is_some()
            && !comparison.prefers_other_move()
            && let Some(praise) = praise(engine, limits, record, &mut comparison.best)
        {
            is_only_move = true;
            Some(praise)
        } else {
            reason::punishment_of_best_move(record, &comparison.played)
        };
        Self {
            position: position.clone(),
            mv: turn.mv,
            san: turn.san(position),
            users_mark: turn.mark(),
            phase: GamePhase::of(position),
            eval: comparison.played.score_after_first_move().for_white(mover),
            best_eval: comparison.best.score.for_white(mover),
            loss: turn.mv.map(|_| comparison.loss()),
            judgement: comparison.judgement(),
            missed_mate: comparison.missed_mate(),
            allowed_mate: comparison.allowed_mate(),
            is_only_move,
            explanation,
            shares: None,
            exercise: Vec::new(),
            best: comparison.best,
        }
    }

    pub fn mover(&self) -> Color {
        self.position.side_to_move()
    }

    /// As much of the best move's line as is shown.
    pub fn best_line(&self) -> &[Move] {
        let plies = self.explanation.as_ref().map_or(0, |it| it.better_plies).max(LINE_PLIES);
        &self.best.moves[..plies.min(self.best.moves.len())]
    }

    pub fn is_criticised(&self) -> bool {
        self.judgement.is_some() || self.missed_mate.is_some()
    }

    /// Whether the move is bad enough to be tried again as an exercise.
    pub fn is_worth_practising(&self) -> bool {
        self.judgement >= Some(Judgement::Mistake) || self.missed_mate == Some(1)
    }

    /// The explanation, if the move makes an exercise that needs only its position. A draw by
    /// repetition or by the fifty-move rule makes none.
    pub fn puzzle_explanation(&self) -> Option<&Explanation> {
        self.explanation.as_ref().filter(|it| self.is_worth_practising() && !it.needs_history)
    }

    pub fn nag(&self) -> Option<u8> {
        self.judgement.map(Judgement::nag).or(self.is_only_move.then_some(GOOD_MOVE_NAG))
    }

    /// The user's own sign for the move, or else ours.
    pub fn sign(&self) -> &'static str {
        let ours = self.judgement.map(Judgement::sign).or(self.is_only_move.then_some("!"));
        self.users_mark.or(ours).unwrap_or("")
    }

    pub fn reason(&self) -> Option<&str> {
        self.explanation.as_ref()?.reason.as_deref()
    }

    /// The opponent's best play, from the position after the move.
    pub fn refutation(&self) -> &[Move] {
        self.explanation.as_ref().map_or(&[], |explanation| &explanation.refutation)
    }

    /// The mark in words, such as `blunder, allows mate in 2; Kh1 was best`.
    pub fn verdict(&self) -> Option<String> {
        if !self.is_criticised() {
            return self.is_only_move.then(|| "the only move".to_owned());
        }
        let faults = [
            self.judgement.map(|judgement| judgement.name().to_owned()),
            self.missed_mate.map(|moves| format!("misses mate in {moves}")),
            self.allowed_mate.map(|moves| format!("allows mate in {moves}")),
        ];
        let faults: Vec<_> = faults.into_iter().flatten().collect();
        Some(format!("{}; {} was best", faults.join(", "), self.position.san(self.best.moves[0])))
    }

    /// For a move with a reason: how many players of this rating would do better, or the same.
    pub fn advice(&self) -> Option<String> {
        let shares = self.shares.as_ref().filter(|_| self.reason().is_some())?;
        let best = self.best.moves[0];
        let finders = format!(
            "Of players rated {}, {} would find {}",
            shares.rating.0,
            shares.in_words(best),
            self.position.san(best)
        );
        Some(match self.mv.filter(|_| self.is_criticised()) {
            Some(mv) => format!("{finders}, and {} would play {}.", shares.in_words(mv), self.san),
            None => format!("{finders}."),
        })
    }
}

/// The reason for a `!`, if the `best` move is the only one.
fn praise(
    engine: &mut Engine,
    limits: &Limits,
    record: &GameRecord,
    best: &mut ScoredLine,
) -> Option<Explanation> {
    let mut runner_up = runner_up_to_only_move(engine, record, limits, best)?;
    let limits = &fraction(limits, PRAISE_DIVISOR);
    best.extend(engine, record, limits, FULL_PLIES);
    runner_up.extend(engine, record, limits, FULL_PLIES);
    let threat =
        reason::threat_of_move(engine, record.position(), limits, best.moves[0], best.score);
    Some(reason::praise(record, best, threat.as_ref(), &runner_up))
}
