//! Our scores on Lichess's scale, to which its formulas were fitted.

use crate::game::ReportedScore;

/// Lichess's score in percent of ours, in a level game. This and the next constant depend on the
/// network. `benches/analysis/fit_scale.py` fits them to games of the Lichess open database.
const BASE_PERCENT: i32 = 94;
/// How much that percentage grows for each pawn of a lead, up to ten.
const PERCENT_PER_PAWN: i32 = 1;

/// A score beyond so many centipawns says only that the game is won.
const DECIDED: i32 = 2000;
/// Mop-up scores go past 60 pawns. Dividing the excess by this shortens them and keeps their order.
const EXCESS_DIVISOR: i32 = 20;

pub fn on_lichess_scale(score: ReportedScore) -> ReportedScore {
    let ReportedScore::Centipawns(ours) = score else { return score };
    let scaled = ours * (100 * BASE_PERCENT + PERCENT_PER_PAWN * ours.abs().min(1000)) / 10_000;
    let limited = scaled.clamp(-DECIDED, DECIDED);
    ReportedScore::Centipawns(limited + (scaled - limited) / EXCESS_DIVISOR)
}
