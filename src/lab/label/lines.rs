//! Which of the teacher's lines become samples.

use rand::{Rng, RngExt};

use super::teacher::Line;
use crate::board::{Position, Selection};
use crate::lab::sample::Sample;

const MAX_CENTIPAWNS: i32 = 1500;
/// Half of the line ends beyond this score are dropped.
const LOPSIDED: i32 = 400;

/// A position whose best move is noisy is no job for a static evaluation.
pub fn label_root(root: &Position, best: &Line, samples: &mut Vec<Sample>) {
    if !root.in_check() && !root.is_noisy(best.first_move) {
        samples.extend(usable_score(best).map(|score| Sample::new(root, score)));
    }
}

fn usable_score(line: &Line) -> Option<i16> {
    line.centipawns.filter(|score| score.abs() <= MAX_CENTIPAWNS).map(|score| score as i16)
}

/// The ends of lines resemble the positions that a search really evaluates.
pub fn label_line_ends(
    root: &Position,
    lines: &[Line],
    rng: &mut impl Rng,
    samples: &mut Vec<Sample>,
) {
    let mut seen = Vec::new();
    for line in lines {
        // Exactly zero is how a teacher reports a draw by rule, which says nothing of the pieces.
        let Some(score) = usable_score(line).filter(|&score| score != 0) else { continue };
        let is_thinned = i32::from(score).abs() > LOPSIDED && rng.random_bool(0.5);
        if is_thinned || seen.contains(&line.end.key()) || !is_quiet(&line.end) {
            continue;
        }
        seen.push(line.end.key());
        let is_our_turn = line.end.side_to_move() == root.side_to_move();
        samples.push(Sample::new(&line.end, if is_our_turn { score } else { -score }));
    }
}

/// The teacher's table can cut a line short in mid-exchange, where its score fits badly.
fn is_quiet(position: &Position) -> bool {
    let mut can_win_material = false;
    position.generate(Selection::Noisy, &mut |mv| {
        can_win_material = can_win_material || position.exchange_wins(mv, 1);
    });
    !position.in_check() && !can_win_material
}
