//! What the engine makes of each move of a game, beside the best one.

use super::judgement::{self, Judgement};
use crate::board::{Color, Move, Record};
use crate::formats::pgn::Game;
use crate::game::{Assessment, Engine, Limits, Purpose, Request};

/// How far a game is played on in search of a mate that the first looks did not find.
const PLAYOUT_PLIES: usize = 8;
/// A lead of so many centipawns ends in mate, even if no search sees how.
const CRUSHING: i32 = 1200;

/// What the engine makes of a position, for the side to move.
#[derive(Clone)]
struct Opinion {
    assessment: Assessment,
    line: Vec<Move>,
}

/// A move beside the best one. Both assessments are the mover's.
pub struct Comparison {
    pub played: Assessment,
    pub best: Assessment,
    pub best_line: Vec<Move>,
    /// Whether the engine prefers another move. If not, a drop is its own late insight.
    has_better: bool,
    /// Only one of the two moves shows a mate, but the other leads to it as well.
    is_mate_either_way: bool,
}

impl Comparison {
    /// Winning chances given away, in percentage points.
    pub fn loss(&self) -> f64 {
        let drop = judgement::winning_chances(self.best) - judgement::winning_chances(self.played);
        if self.has_better && !self.is_mate_either_way { drop.max(0.0) } else { 0.0 }
    }

    pub fn missed_mate(&self) -> Option<u32> {
        match (self.best, self.played) {
            _ if !self.has_better => None,
            // A slower mate counts as missing one only if it could have been given on the spot.
            (Assessment::Mates(1), played) if played != Assessment::Mates(0) => Some(1),
            (_, Assessment::Mates(_)) => None,
            (Assessment::Mates(moves), _) if !self.is_mate_either_way => Some(moves),
            _ => None,
        }
    }

    pub fn allowed_mate(&self) -> Option<u32> {
        match (self.best, self.played) {
            (Assessment::Mated(_), _) => None,
            (_, Assessment::Mated(moves)) if self.has_better && !self.is_mate_either_way => {
                Some(moves)
            }
            _ => None,
        }
    }

    fn is_criticism(&self) -> bool {
        Judgement::of(self.loss()).is_some() || self.missed_mate().or(self.allowed_mate()).is_some()
    }

    /// The first search gave the played move a position's whole effort, and the best one only a
    /// share. Before blame is laid, each gets the same. A mate is proved, and needs no more.
    fn look_again(&mut self, engine: &mut Engine, request: &Request, played: Move) {
        let [after_played, after_best] = [played, self.best_line[0]].map(|mv| {
            let mut request = request.clone();
            request.record.play(mv);
            request
        });
        if let Assessment::Centipawns(_) = self.played {
            self.played = -opinion(engine, &after_played).assessment;
        }
        if let Assessment::Centipawns(_) = self.best {
            let reply = opinion(engine, &after_best);
            self.best = with_the_move(-reply.assessment);
            self.best_line.splice(1.., reply.line);
        }
        let mover = request.record.position().side_to_move();
        self.is_mate_either_way = match (self.best, self.played) {
            (Assessment::Mates(_), Assessment::Centipawns(1..)) => {
                ends_in_mate(engine, after_played, mover)
            }
            (Assessment::Centipawns(..0), Assessment::Mated(_)) => {
                ends_in_mate(engine, after_best, !mover)
            }
            _ => false,
        };
    }
}

/// One for each turn of the main line. The positions are searched from the last to the first, so
/// that the table already knows how the game went on.
pub fn compare(engine: &mut Engine, game: &Game, limits: &Limits) -> Vec<Comparison> {
    // A null move begins a new stretch, since nothing repeats across it.
    let (mut earlier, mut record) = (Vec::new(), Record::new(game.start.clone()));
    for turn in &game.main.turns {
        match turn.mv {
            Some(mv) => record.play(mv),
            None => {
                let passed = Record::new(record.position().after_null_move());
                earlier.push(std::mem::replace(&mut record, passed));
            }
        }
    }
    let mut request = Request::new(record, limits.clone(), Purpose::Analyse);
    let mut after = opinion(engine, &request).assessment;
    let mut comparisons = Vec::new();
    for turn in game.main.turns.iter().rev() {
        if request.record.undo().is_none() {
            request.record = earlier.pop().expect("a null move ends a stretch");
        }
        let before = opinion(engine, &request);
        let mut comparison = Comparison {
            played: -after,
            best: before.assessment,
            has_better: turn.mv.is_some() && turn.mv != before.line.first().copied(),
            best_line: before.line,
            is_mate_either_way: false,
        };
        if let Some(mv) = turn.mv.filter(|_| comparison.is_criticism()) {
            comparison.look_again(engine, &request, mv);
        }
        // The move before led to the better of the two.
        let is_played_better =
            comparison.has_better && comparison.played.ordinal() > comparison.best.ordinal();
        after = if is_played_better { with_the_move(comparison.played) } else { comparison.best };
        comparisons.push(comparison);
    }
    comparisons.reverse();
    comparisons
}

/// No search can show that there is no mate. Playing on finds the long ones more surely than
/// searching deeper does.
fn ends_in_mate(engine: &mut Engine, mut request: Request, winner: Color) -> bool {
    for _ in 0..PLAYOUT_PLIES {
        let Opinion { assessment, line } = opinion(engine, &request);
        let is_winners_turn = request.record.position().side_to_move() == winner;
        let lead = if is_winners_turn { assessment } else { -assessment };
        if lead.ordinal() >= CRUSHING {
            return true;
        }
        let Some(&mv) = line.first() else { break };
        request.record.play(mv);
    }
    false
}

/// Turns the mover's assessment after a move into the one before it.
fn with_the_move(assessment: Assessment) -> Assessment {
    match assessment {
        Assessment::Mates(moves) => Assessment::Mates(moves + 1),
        other => other,
    }
}

fn opinion(engine: &mut Engine, request: &Request) -> Opinion {
    let decision = engine.decide_quietly(request);
    let is_mated = decision.moves.is_empty() && request.record.position().in_check();
    let unsearched = if is_mated { Assessment::Mated(0) } else { Assessment::DRAW };
    Opinion { assessment: decision.assessment.unwrap_or(unsearched), line: decision.moves }
}
