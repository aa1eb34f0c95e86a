//! Random starts for games.

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use crate::board::{PieceKind, Position, Setup};

const CHESS960_SHARE: f64 = 0.1;

/// The standard start, or now and then a double Chess960 one.
pub fn random_start(rng: &mut impl Rng) -> Position {
    if rng.random_bool(CHESS960_SHARE) {
        let first_ranks = [chess960_rank(rng), chess960_rank(rng)];
        Setup::start(first_ranks).finish().expect("every Chess960 start is valid")
    } else {
        Position::default()
    }
}

/// Shuffles until the bishops differ in colour and the king stands between the rooks.
fn chess960_rank(rng: &mut impl Rng) -> [PieceKind; 8] {
    use PieceKind::{Bishop, King, Knight, Queen, Rook};
    let mut kinds = [Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook];
    loop {
        kinds.shuffle(rng);
        let dark_bishops = kinds.iter().step_by(2).filter(|&&kind| kind == Bishop).count();
        let king_and_rooks = kinds.into_iter().filter(|kind| matches!(kind, Rook | King));
        if dark_bishops == 1 && king_and_rooks.eq([Rook, King, Rook]) {
            return kinds;
        }
    }
}
