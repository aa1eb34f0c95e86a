//! Which of the teacher's lines become samples.

use rand::{Rng, RngExt};

use crate::board::{Move, Position, Selection};
use crate::lab::sample::Sample;
use crate::lab::teacher::TeacherLine;

const MAX_CENTIPAWNS: i32 = 1500;
/// Half of the positions beyond this score are dropped.
const LOPSIDED: i32 = 400;

/// A position whose best move is noisy is no job for a static evaluation.
pub fn label_root(root: &Position, best: &TeacherLine, samples: &mut Vec<Sample>) {
    if !root.in_check() && !root.is_noisy(best.first_move) {
        samples.extend(usable_score(best.centipawns).map(|score| Sample::new(root, score)));
    }
}

pub fn usable_score(centipawns: Option<i32>) -> Option<i16> {
    centipawns.filter(|score| score.abs() <= MAX_CENTIPAWNS).map(|score| score as i16)
}

/// The ends of lines resemble the positions that a search really evaluates.
pub fn label_line_ends(
    root: &Position,
    lines: &[TeacherLine],
    rng: &mut impl Rng,
    samples: &mut Vec<Sample>,
) {
    let mut seen = Vec::new();
    for line in lines {
        // Exactly zero is how a teacher reports a draw by rule, which says nothing of the pieces.
        let Some(score) = usable_score(line.centipawns).filter(|&score| score != 0) else {
            continue;
        };
        if is_thinned(score.into(), rng) || seen.contains(&line.end.key()) || !is_quiet(&line.end) {
            continue;
        }
        seen.push(line.end.key());
        let is_our_turn = line.end.side_to_move() == root.side_to_move();
        samples.push(Sample::new(&line.end, if is_our_turn { score } else { -score }));
    }
}

pub fn is_thinned(centipawns: i32, rng: &mut impl Rng) -> bool {
    centipawns.abs() > LOPSIDED && rng.random_bool(0.5)
}

/// The teacher's table can cut a line short in mid-exchange, where its score fits badly.
fn is_quiet(position: &Position) -> bool {
    !position.in_check() && winning_capture(position).is_none()
}

/// The greatest capture or promotion among those that win material.
pub fn winning_capture(position: &Position) -> Option<Move> {
    let (mut best, mut best_gain) = (None, 0);
    position.generate(Selection::Noisy, &mut |mv| {
        let gain = position.immediate_gain(mv);
        if gain > best_gain && position.see_at_least(mv, 1) {
            (best, best_gain) = (Some(mv), gain);
        }
    });
    best
}
