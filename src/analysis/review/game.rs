//! What the engine makes of every move in a game.

use super::accuracy::{self, MoveFigures, ScoreChange};
use super::cleaning;
use super::moves::MoveReview;
use super::phase::{ByPhase, GamePhase};
use super::shares::{MoveShares, tagged_rating};
use crate::analysis::exercise::Exercise;
use crate::analysis::judging::comparison;
use crate::analysis::judging::judgement::Judgement;
use crate::analysis::judging::main_line::MainLine;
use crate::board::Color;
use crate::formats::pgn::Game;
use crate::game::opening::{self, Opening};
use crate::game::skill::Rating;
use crate::game::{Engine, Limits};

/// The nodes for a move, unless the user names another limit.
pub const REVIEW_NODES: u64 = 200_000;

#[derive(Clone)]
pub struct ReviewSettings {
    /// The limits of the search for one move.
    pub limits: Limits,
    /// The rating that advice is given for. Without it, each side's tag gives one.
    pub rating: Option<Rating>,
}

/// One side's figures in a game. A mean is `None` if the side made no such move.
pub struct SideSummary {
    pub accuracy: Option<f64>,
    pub phase_accuracy: ByPhase<Option<f64>>,
    pub mean_centipawn_loss: Option<f64>,
    pub inaccuracies: usize,
    pub mistakes: usize,
    pub blunders: usize,
}

pub struct GameReview {
    /// The game with the user's notes, and without any earlier ones of ours.
    pub game: Game,
    /// One for each move of the main line.
    pub moves: Vec<MoveReview>,
    pub opening: Option<Opening>,
    line: MainLine,
    /// One for each move too.
    figures: Vec<MoveFigures>,
}

impl GameReview {
    /// It depends on nothing that the engine did before, so any job gives the same review.
    pub fn new(engine: &mut Engine, mut game: Game, settings: &ReviewSettings) -> Self {
        cleaning::clean(&mut game);
        engine.new_game();
        let limits = &settings.limits;
        let line = MainLine::new(&game);
        let comparisons = comparison::compare(engine, &line, 0, limits);
        let ratings = Color::ALL.map(|color| settings.rating.or(tagged_rating(&game, color)));
        let mut moves = Vec::<MoveReview>::new();
        let mut changes = Vec::new();
        // A search without the best move spoils the table's entry for its position. Going forwards,
        // no later search meets it.
        for (ply, (turn, comparison)) in game.main.turns.iter().zip(comparisons).enumerate() {
            let record = line.record_before(ply);
            let position = &line.positions()[ply];
            let mut review = MoveReview::new(engine, limits, &record, position, turn, comparison);
            // A game never goes back to an earlier phase.
            review.phase = moves.last().map_or(review.phase, |last| last.phase.max(review.phase));
            if let Some(rating) = ratings[review.mover().index()].filter(|_| turn.mv.is_some()) {
                let shares = engine.move_shares(&record, rating);
                review.shares = shares.map(|shares| MoveShares { rating, shares });
            }
            let before = if line.follows_on(ply) { moves[ply - 1].eval } else { review.best_eval };
            changes.push(ScoreChange { before, after: review.eval });
            moves.push(review);
        }
        let figures = accuracy::figures(&changes, game.start.side_to_move());
        Self { opening: opening::name_of(line.positions()), game, moves, line, figures }
    }

    /// The exercise on the move with this index, if that is worth practising.
    fn exercise(&self, ply: usize) -> Option<Exercise> {
        let review = &self.moves[ply];
        let mistake = review.mv.filter(|_| review.is_worth_practising())?;
        Some(Exercise::new(self.line.record_before(ply), review.best.clone(), mistake))
    }

    /// Answers every move of every exercise, for a reader who has no engine. A reader who has
    /// played one `side` gets only their own.
    pub fn prepare_exercises(&mut self, engine: &mut Engine, limits: &Limits, side: Option<Color>) {
        for ply in 0..self.moves.len() {
            let is_wanted = side.is_none_or(|side| side == self.moves[ply].mover());
            if let Some(exercise) = self.exercise(ply).filter(|_| is_wanted) {
                self.moves[ply].exercise = exercise.all_answers(engine, limits);
            }
        }
    }

    /// The share of players of the mover's rating whose first try would solve the exercise on the
    /// move with this index.
    pub fn solving_share(&self, engine: &mut Engine, limits: &Limits, ply: usize) -> Option<f32> {
        let shares = self.moves[ply].shares.as_ref()?;
        let exercise = self.exercise(ply)?;
        let mut solving = shares.of(exercise.best_move());
        for mv in shares.usual_moves().filter(|&mv| mv != exercise.best_move()) {
            if exercise.quick_answer(engine, limits, mv).objection.is_none() {
                solving += shares.of(mv);
            }
        }
        Some(solving)
    }

    pub fn moves_of(&self, color: Color) -> impl Iterator<Item = &MoveReview> {
        self.moves.iter().filter(move |review| review.mover() == color && review.mv.is_some())
    }

    pub fn summary(&self, color: Color) -> SideSummary {
        let figures = |phase: Option<GamePhase>| -> Vec<MoveFigures> {
            let is_wanted = |review: &MoveReview| {
                review.mover() == color
                    && review.mv.is_some()
                    && phase.is_none_or(|it| it == review.phase)
            };
            let pairs = self.moves.iter().zip(&self.figures);
            pairs.filter(|(review, _)| is_wanted(review)).map(|(_, &figures)| figures).collect()
        };
        let count = |wanted| self.moves_of(color).filter(|it| it.judgement == Some(wanted)).count();
        SideSummary {
            accuracy: accuracy::accuracy(&figures(None)),
            phase_accuracy: ByPhase::from_fn(|phase| accuracy::accuracy(&figures(Some(phase)))),
            mean_centipawn_loss: accuracy::mean_centipawn_loss(&figures(None)),
            inaccuracies: count(Judgement::Inaccuracy),
            mistakes: count(Judgement::Mistake),
            blunders: count(Judgement::Blunder),
        }
    }
}
