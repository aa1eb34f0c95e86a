//! All that the engine knows of endings: from files, by solving them, and by rule.

mod draws;
mod kpk;
mod mop_up;
mod retrograde;
mod root_moves;
mod solved;
mod syzygy;

pub use draws::is_known_draw;
pub use mop_up::{is_mopping_up, mop_up};
pub use root_moves::{
    KnownScore, RootMove, rank_by_dtz_tables, rank_by_solution, rank_by_wdl_tables,
};
pub use solved::SolvedEnding;
#[cfg(feature = "internals")]
pub use syzygy::Wdl;
pub use syzygy::{Tablebase, TablebaseError};

use super::score::Score;
use crate::board::{FIFTY_MOVES, Position};

/// Over this many half-moves before the fifty-move draw, any advantage shrinks to nothing.
const FADING_PLIES: u32 = 40;
/// The evaluation of a known draw is divided by this. Some is left, so that the stronger side
/// still presses.
const DRAWN_DIVISOR: i32 = 32;

/// What is left of an `estimate` for the side to move, given how the game is likely to be drawn
/// and the `idle_plies` that count towards the fifty-move rule.
#[inline(always)]
pub fn scale(position: &Position, idle_plies: u32, estimate: Score) -> Score {
    let us = position.side_to_move();
    let strong = if estimate > Score::DRAW { us } else { !us };
    let value = estimate.0;
    let value = if is_known_draw(position, strong) { value / DRAWN_DIVISOR } else { value };
    match FIFTY_MOVES.saturating_sub(idle_plies) {
        plies_left @ ..FADING_PLIES => Score(value * plies_left as i32 / FADING_PLIES as i32),
        _ => Score(value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_advantage_runs_out_with_the_fifty_moves() {
        let position = Position::from_fen("4k3/8/8/8/2r5/8/8/Q3K3 w").unwrap();
        let scaled = |idle_plies| scale(&position, idle_plies, Score(1000)).0;
        assert_eq!([0, 60, 80, 99, 130].map(scaled), [1000, 1000, 500, 25, 0]);
    }
}
