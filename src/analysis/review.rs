//! The engine's view of every move in a game.

use super::judgement::{self, Fault};
use super::notes;
use crate::board::{Color, Move, Position, Record};
use crate::formats::pgn::{Game, Turn};
use crate::game::{Assessment, Engine, Limits, Purpose, Request};

/// The most of a better line that is shown, unless it mates.
const LINE_PLIES: usize = 8;

/// What the engine makes of a position.
#[derive(Clone)]
struct Opinion {
    assessment: Assessment,
    line: Vec<Move>,
}

pub struct MoveReview {
    /// Before the move.
    pub position: Position,
    pub san: String,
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
    /// In the order of `Fault::ALL`.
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
        notes::remove(&mut game);
        engine.new_game();
        let opinions = opinions(engine, &game, limits);
        let review = |((position, turn), pair): (_, &[Opinion])| {
            MoveReview::new(position, turn, &pair[0], &pair[1])
        };
        let moves = game.main.walk(&game.start).zip(opinions.windows(2)).map(review).collect();
        Self { game, moves }
    }

    pub(super) fn summary(&self, color: Color) -> Summary {
        let own = self.moves.iter().filter(|review| review.position.side_to_move() == color);
        let losses: Vec<_> = own.filter_map(|review| review.loss).collect();
        let total: f64 = losses.iter().copied().map(judgement::accuracy).sum();
        Summary {
            accuracy: (!losses.is_empty()).then(|| total / losses.len() as f64),
            faults: Fault::ALL
                .map(|fault| losses.iter().filter(|&&loss| Fault::of(loss) == Some(fault)).count()),
        }
    }
}

/// One for each position of the main line. They are searched from the last to the first, so that
/// the table already knows how the game went on.
fn opinions(engine: &mut Engine, game: &Game, limits: &Limits) -> Vec<Opinion> {
    // A null move begins a new stretch, since nothing repeats across it.
    let mut stretches = vec![Record::new(game.start.clone())];
    for turn in &game.main.turns {
        let record = stretches.last_mut().expect("there is a first stretch");
        match turn.mv {
            Some(mv) => record.play(mv),
            None => {
                let passed = record.position().after_pass();
                stretches.push(Record::new(passed));
            }
        }
    }
    let mut opinions = Vec::new();
    for record in stretches.into_iter().rev() {
        let mut request = Request::new(record, limits.clone(), Purpose::Analyse);
        loop {
            let decision = engine.decide_quietly(&request);
            let is_mated = decision.moves.is_empty() && request.record.position().in_check();
            let unsearched = if is_mated { Assessment::Mated(0) } else { Assessment::DRAW };
            opinions.push(Opinion {
                assessment: decision.assessment.unwrap_or(unsearched),
                line: decision.moves,
            });
            if request.record.undo().is_none() {
                break;
            }
        }
    }
    opinions.reverse();
    opinions
}

impl MoveReview {
    fn new(position: Position, turn: &Turn, before: &Opinion, after: &Opinion) -> Self {
        let (mover, best, played) = (position.side_to_move(), before.assessment, -after.assessment);
        // Where the engine has nothing better to offer, a drop is its own late insight.
        let has_better = turn.mv.is_some() && turn.mv != before.line.first().copied();
        let drop = judgement::winning_chances(best) - judgement::winning_chances(played);
        let (missed_mate, allowed_mate) =
            if has_better { judgement::mates(best, played) } else { (None, None) };
        let shown = if missed_mate.is_some() { usize::MAX } else { LINE_PLIES };
        Self {
            san: turn.san(&position),
            position,
            eval: played.for_white(mover),
            best_eval: best.for_white(mover),
            best_line: before.line.iter().copied().take(shown).collect(),
            loss: turn.mv.map(|_| if has_better { drop.max(0.0) } else { 0.0 }),
            missed_mate,
            allowed_mate,
        }
    }

    pub fn fault(&self) -> Option<Fault> {
        Fault::of(self.loss?)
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
