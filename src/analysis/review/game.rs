//! The engine's view of every move in a game.

use super::accuracy::{self, MoveFigures, ScoreChange};
use super::cleaning::{self, GOOD_MOVE_NAG};
use super::phase::GamePhase;
use crate::analysis::judging::alternatives;
use crate::analysis::judging::comparison::{self, MoveComparison};
use crate::analysis::judging::judgement::Judgement;
use crate::analysis::judging::main_line::MainLine;
use crate::analysis::judging::scored_line::{LINE_PLIES, ScoredLine};
use crate::analysis::reason::{self, Explanation};
use crate::board::{Color, GameRecord, Move, Position};
use crate::formats::pgn::{Game, Turn};
use crate::game::opening::{self, Opening};
use crate::game::{Engine, Limits, ReportedScore};

/// The effort for a move, unless the user names another.
pub const REVIEW_NODES: u64 = 200_000;

pub struct MoveReview {
    /// Before the move.
    pub position: Position,
    /// `None` is a null move.
    pub mv: Option<Move>,
    pub san: String,
    pub users_mark: Option<&'static str>,
    pub phase: GamePhase,
    /// After the move, for White.
    pub eval: ReportedScore,
    /// With the best move, for White.
    pub best_eval: ReportedScore,
    pub best_line: Vec<Move>,
    /// Winning chances given away, in percentage points; `None` for a null move.
    pub loss: Option<f64>,
    pub fault: Option<Judgement>,
    pub missed_mate: Option<u32>,
    pub allowed_mate: Option<u32>,
    pub is_only_move: bool,
    /// Every move that is criticised or praised has one, with a reason.
    pub explanation: Option<Explanation>,
    /// The legal moves besides the played and the best one, if they were asked for.
    pub alternatives: Vec<ScoredLine>,
    figures: MoveFigures,
}

/// One player's figures. Each is `None` where that player made no move.
pub struct SideSummary {
    pub accuracy: Option<f64>,
    /// In the order of `GamePhase::ALL`.
    pub phase_accuracy: [Option<f64>; 3],
    pub mean_centipawn_loss: Option<f64>,
    /// In the order of `Judgement::ALL`.
    pub faults: [usize; 3],
}

pub struct GameReview {
    /// With the user's notes, and without any earlier ones of ours.
    pub game: Game,
    /// One for each turn of the main line.
    pub moves: Vec<MoveReview>,
    pub opening: Option<Opening>,
}

impl GameReview {
    /// Depends on nothing that the engine did before, so any job gives the same review.
    pub fn new(engine: &mut Engine, mut game: Game, limits: &Limits) -> Self {
        cleaning::clean(&mut game);
        engine.new_game();
        let line = MainLine::new(&game);
        let comparisons = comparison::compare(engine, &line, limits);
        let mut moves = Vec::<MoveReview>::new();
        let mut changes = Vec::new();
        // A search without the best move spoils the table's entry for its position. Going forwards,
        // no later search meets it.
        for (ply, (turn, comparison)) in game.main.turns.iter().zip(&comparisons).enumerate() {
            let record = line.record_before(ply);
            let mut review = MoveReview::new(&record, turn.mv, comparison);
            review.position = line.positions()[ply].clone();
            review.users_mark = turn.mark();
            review.phase = review.phase.max(moves.last().map_or(review.phase, |last| last.phase));
            if turn.mv.is_some() && !comparison.has_better() {
                review.praise_only_move(engine, &record, limits, &comparison.best);
            }
            let before = if line.follows_on(ply) { moves[ply - 1].eval } else { review.best_eval };
            changes.push(ScoreChange { before, after: review.eval });
            moves.push(review);
        }
        let figures = accuracy::figures(&changes, game.start.side_to_move());
        moves.iter_mut().zip(figures).for_each(|(review, figures)| review.figures = figures);
        Self { opening: opening::name_of(line.positions()), game, moves }
    }

    /// Rates every legal move wherever a mistake was made, for a reader who has no engine.
    pub fn rate_alternatives(&mut self, engine: &mut Engine, limits: &Limits) {
        let line = MainLine::new(&self.game);
        for (ply, review) in self.moves.iter_mut().enumerate() {
            if let Some(mv) = review.mv.filter(|_| review.is_turning_point()) {
                let score = review.best_eval.for_white(review.mover());
                let best = ScoredLine { score, line: Vec::new() };
                let known = [mv, review.best_line[0]];
                let record = line.record_before(ply);
                review.alternatives =
                    alternatives::all_other_moves(engine, &record, limits, &best, known);
            }
        }
    }

    pub fn moves_of(&self, color: Color) -> impl Iterator<Item = &MoveReview> {
        self.moves.iter().filter(move |review| review.mover() == color && review.mv.is_some())
    }

    pub fn summary(&self, color: Color) -> SideSummary {
        let figures = |phase: Option<GamePhase>| {
            let wanted = self.moves_of(color).filter(|it| phase.is_none_or(|own| own == it.phase));
            Vec::from_iter(wanted.map(|review| review.figures))
        };
        let count = |fault| self.moves_of(color).filter(|it| it.fault == Some(fault)).count();
        SideSummary {
            accuracy: accuracy::accuracy(&figures(None)),
            phase_accuracy: GamePhase::ALL.map(|phase| accuracy::accuracy(&figures(Some(phase)))),
            mean_centipawn_loss: accuracy::mean_centipawn_loss(&figures(None)),
            faults: Judgement::ALL.map(count),
        }
    }
}

impl MoveReview {
    /// Of a move that is tried in `position`, where the `best` one is known. An exercise is a
    /// position without its game, so neither repetitions nor the fifty moves count.
    pub fn of_try(
        engine: &mut Engine,
        position: &Position,
        limits: &Limits,
        [tried, best]: [Move; 2],
    ) -> Self {
        engine.new_game();
        let record = GameRecord::new(position.with_clock_reset());
        let comparison = MoveComparison::of_moves(engine, &record, limits, [tried, best]);
        Self::new(&record, Some(tried), &comparison)
    }

    fn new(record: &GameRecord, mv: Option<Move>, comparison: &MoveComparison) -> Self {
        let (position, mover) = (record.position(), record.position().side_to_move());
        let explanation = match comparison.is_criticism() {
            true => Some(reason::explain(record, comparison)),
            false => reason::foresee(record, &comparison.played),
        };
        let shown = explanation.as_ref().map_or(0, |it| it.better_plies).max(LINE_PLIES);
        Self {
            position: position.clone(),
            mv,
            san: Turn { mv, notes: Vec::new() }.san(position),
            users_mark: None,
            phase: GamePhase::of(position),
            eval: comparison.played.after_first_move().for_white(mover),
            best_eval: comparison.best.score.for_white(mover),
            best_line: comparison.best.line.iter().copied().take(shown).collect(),
            loss: mv.map(|_| comparison.loss()),
            fault: comparison.fault(),
            missed_mate: comparison.missed_mate(),
            allowed_mate: comparison.allowed_mate(),
            is_only_move: false,
            explanation,
            alternatives: Vec::new(),
            figures: MoveFigures::default(),
        }
    }

    fn praise_only_move(
        &mut self,
        engine: &mut Engine,
        record: &GameRecord,
        limits: &Limits,
        best: &ScoredLine,
    ) {
        if let Some(other) = alternatives::runner_up_to_only_move(engine, record, limits, best) {
            self.is_only_move = true;
            self.explanation = Some(reason::praise(record, best, &other));
        }
    }

    pub fn mover(&self) -> Color {
        self.position.side_to_move()
    }

    pub fn is_criticised(&self) -> bool {
        self.fault.is_some() || self.missed_mate.is_some()
    }

    /// Whether it is worth going back to.
    pub fn is_turning_point(&self) -> bool {
        self.fault >= Some(Judgement::Mistake) || self.missed_mate == Some(1)
    }

    pub fn nag(&self) -> Option<u8> {
        self.fault.map(Judgement::nag).or(self.is_only_move.then_some(GOOD_MOVE_NAG))
    }

    /// The user's own mark, or else ours.
    pub fn sign(&self) -> &'static str {
        let ours = self.fault.map(Judgement::sign).or(self.is_only_move.then_some("!"));
        self.users_mark.or(ours).unwrap_or("")
    }

    pub fn reason(&self) -> Option<&str> {
        self.explanation.as_ref()?.reason.as_deref()
    }

    /// From the position after the move.
    pub fn refutation(&self) -> &[Move] {
        self.explanation.as_ref().map_or(&[], |explanation| &explanation.refutation)
    }

    /// The mark in words, such as `blunder, allows mate in 2; Kh1 was best`.
    pub fn verdict(&self) -> Option<String> {
        if !self.is_criticised() {
            return self.is_only_move.then(|| "the only move".to_owned());
        }
        let faults = [
            self.fault.map(|fault| fault.name().to_owned()),
            self.missed_mate.map(|moves| format!("misses mate in {moves}")),
            self.allowed_mate.map(|moves| format!("allows mate in {moves}")),
        ];
        let faults: Vec<_> = faults.into_iter().flatten().collect();
        Some(format!("{}; {} was best", faults.join(", "), self.position.san(self.best_line[0])))
    }
}
