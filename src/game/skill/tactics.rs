//! The captures and mates that a person can see at a glance.

use super::encoder::Category;
#[cfg(feature = "lab")]
use crate::board::GameRecord;
use crate::board::{Move, MoveFilter, Position};

/// Material won, in centipawns: a pawn, the exchange, a piece, a rook and a queen.
const GAINS: [i32; 5] = [90, 160, PIECE_GAIN, ROOK_GAIN, 800];
pub const PIECE_GAIN: i32 = 290;
pub const ROOK_GAIN: i32 = 480;

/// The capture that wins most for the side to move, by SEE.
#[derive(Clone, Copy, Default)]
pub struct BestCapture {
    /// How many of the `GAINS` it reaches.
    gains_reached: usize,
    pub mv: Option<Move>,
}

impl BestCapture {
    pub fn in_position(position: &Position) -> Self {
        let mut best = Self::default();
        position.generate(MoveFilter::Noisy, &mut |mv| {
            for &gain in &GAINS[best.gains_reached..] {
                if !position.see_at_least(mv, gain) {
                    break;
                }
                best.gains_reached += 1;
                best.mv = Some(mv);
            }
        });
        best
    }

    /// What the side that has just moved threatens to take.
    pub fn threatened(position: &Position) -> Self {
        if position.in_check() {
            Self::default()
        } else {
            Self::in_position(&position.after_null_move())
        }
    }

    pub fn category(self) -> Category {
        Category { index: self.gains_reached, count: GAINS.len() + 1 }
    }

    pub fn centipawns(self) -> i32 {
        GAINS[..self.gains_reached].last().copied().unwrap_or(0)
    }
}

/// A move that mates at once, if the side to move has one.
pub fn mating_move(position: &Position) -> Option<Move> {
    position.legal_moves().into_iter().find(|&mv| position.after(mv).is_checkmate())
}

/// The move with which the opponent would mate if the side to move passed.
pub fn threatened_mate(position: &Position) -> Option<Move> {
    if position.in_check() { None } else { mating_move(&position.after_null_move()) }
}

/// Whether the side to move faces mate in one, or can win a piece other than by a recapture.
/// Such turns are rare, and yet they decide games.
#[cfg(feature = "lab")]
pub fn is_critical(record: &GameRecord) -> bool {
    let position = record.position();
    let best = BestCapture::in_position(position);
    let is_recapture = best.mv.is_some_and(|mv| record.is_recapture(mv));
    (best.centipawns() >= PIECE_GAIN && !is_recapture) || threatened_mate(position).is_some()
}
