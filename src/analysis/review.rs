//! The engine's view of every move in a game.

use super::cleaning::{self, LINE_PLIES};
use super::comparison::{self, Comparison};
use super::judgement::{self, Judgement};
use crate::board::{Color, Move, Position};
use crate::formats::pgn::{Game, Turn};
use crate::game::{Assessment, Engine, Limits};

pub struct MoveReview {
    /// Before the move.
    pub position: Position,
    pub san: String,
    pub users_mark: Option<&'static str>,
    /// After the move, for White.
    pub eval: Assessment,
    /// With the best move, for White.
    pub best_eval: Assessment,
    pub best_line: Vec<Move>,
    /// Winning chances given away, in percentage points; `None` for a null move.
    pub loss: Option<f64>,
    pub missed_mate: Option<u32>,
    pub allowed_mate: Option<u32>,
}

pub struct Summary {
    /// `None` for a player without moves.
    pub accuracy: Option<f64>,
    /// In the order of `Judgement::ALL`.
    pub faults: [usize; 3],
}

pub struct Review {
    /// With the user's notes, and without any earlier ones of ours.
    pub(super) game: Game,
    /// One for each turn of the main line.
    pub(super) moves: Vec<MoveReview>,
}

impl Review {
    /// Depends on nothing that the engine did before, so any job gives the same review.
    pub fn new(engine: &mut Engine, mut game: Game, limits: &Limits) -> Self {
        cleaning::clean(&mut game);
        engine.new_game();
        let comparisons = comparison::compare(engine, &game, limits);
        let review = |((position, turn), comparison)| MoveReview::new(position, turn, &comparison);
        let moves = game.main.walk(&game.start).zip(comparisons).map(review).collect();
        Self { game, moves }
    }

    pub(super) fn summary(&self, color: Color) -> Summary {
        let own = self.moves.iter().filter(|review| review.position.side_to_move() == color);
        let losses: Vec<_> = own.filter_map(|review| review.loss).collect();
        let total: f64 = losses.iter().copied().map(judgement::accuracy).sum();
        Summary {
            accuracy: (!losses.is_empty()).then(|| total / losses.len() as f64),
            faults: Judgement::ALL.map(|fault| {
                losses.iter().filter(|&&loss| Judgement::of(loss) == Some(fault)).count()
            }),
        }
    }
}

impl MoveReview {
    fn new(position: Position, turn: &Turn, comparison: &Comparison) -> Self {
        let (mover, missed_mate) = (position.side_to_move(), comparison.missed_mate());
        let shown = if missed_mate.is_some() { usize::MAX } else { LINE_PLIES };
        Self {
            san: turn.san(&position),
            users_mark: turn.mark(),
            position,
            eval: comparison.played.for_white(mover),
            best_eval: comparison.best.for_white(mover),
            best_line: comparison.best_line.iter().copied().take(shown).collect(),
            loss: turn.mv.map(|_| comparison.loss()),
            missed_mate,
            allowed_mate: comparison.allowed_mate(),
        }
    }

    pub fn fault(&self) -> Option<Judgement> {
        Judgement::of(self.loss?)
    }

    /// What was wrong with the move, if anything, such as `blunder, allows mate in 2; Kh1 was best`.
    pub fn criticism(&self) -> Option<String> {
        let faults = [
            self.fault().map(|fault| fault.name().to_owned()),
            self.missed_mate.map(|moves| format!("misses mate in {moves}")),
            self.allowed_mate.map(|moves| format!("allows mate in {moves}")),
        ];
        let faults: Vec<_> = faults.into_iter().flatten().collect();
        let best = self.best_line.first().filter(|_| !faults.is_empty())?;
        Some(format!("{}; {} was best", faults.join(", "), self.position.san(*best)))
    }
}
