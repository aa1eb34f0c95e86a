//! Static evaluation: the neural network, or the classic sum of terms.

pub mod classic;
pub mod nnue;

use std::sync::Arc;

use super::score::{Ply, Score};
use super::{ReportedScore, endgame};
use crate::board::{AttackMap, Position};
use nnue::{Accumulators, Kernel, Network};

/// The network score at which self-play is won half of the time; it is shown as +1.00.
const NETWORK_UNITS_PER_PAWN: i32 = 160;
/// The same for networks of formats 4 and 5, which keep the scale that they were released with.
const LEGACY_UNITS_PER_PAWN: i32 = 214;

pub enum Evaluator {
    Classic,
    Network(Box<Accumulators>),
}

impl Evaluator {
    pub fn with_network(network: Arc<Network>) -> Self {
        Self::Network(Box::new(Accumulators::new(network, Kernel::fastest())))
    }

    pub(super) fn units_per_pawn(&self) -> i32 {
        match self {
            Self::Classic => 100,
            Self::Network(accumulators) if accumulators.network().is_legacy() => {
                LEGACY_UNITS_PER_PAWN
            }
            Self::Network(_) => NETWORK_UNITS_PER_PAWN,
        }
    }

    pub(super) fn evaluate(&mut self, position: &Position, ply: Ply) -> Score {
        self.evaluate_with(position, &position.attack_maps(), ply)
    }

    /// The same, for a caller that has the position's `attack_maps`.
    pub(super) fn evaluate_with(
        &mut self,
        position: &Position,
        attack_maps: &[AttackMap; 2],
        ply: Ply,
    ) -> Score {
        Score::estimate(endgame::mop_up(position).unwrap_or_else(|| match self {
            Self::Classic => classic::evaluate(position),
            Self::Network(accumulators) => accumulators.evaluate(position, attack_maps, ply),
        }))
    }

    /// The static score of any position, for the side to move.
    pub fn assess(&mut self, position: &Position) -> ReportedScore {
        let score = endgame::scale(position, position.halfmove_clock(), self.evaluate(position, 0));
        ReportedScore::new(score, self.units_per_pawn())
    }
}
