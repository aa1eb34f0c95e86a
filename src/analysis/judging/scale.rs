//! Our scores on Lichess's scale, to which its formulas were fitted.

use crate::game::ReportedScore;

/// Lichess's score in percent of ours: in a level game, and how much more for each pawn of a lead,
/// up to ten. It depends on the network, and `benches/analysis/fit_scale.py` fits it to games of
/// the Lichess open database.
const LICHESS_PERCENT: (i32, i32) = (94, 1);

/// A score beyond so many centipawns says only that the game is won. Mop-up goes past 60 pawns,
const DECIDED: i32 = 2000;
/// so the excess is divided by this. That keeps the order of the scores.
const EXCESS_DIVISOR: i32 = 20;

pub fn on_lichess_scale(score: ReportedScore) -> ReportedScore {
    let ReportedScore::Centipawns(ours) = score else { return score };
    let (base, growth) = LICHESS_PERCENT;
    let scaled = ours * (100 * base + growth * ours.abs().min(1000)) / 10_000;
    let limited = scaled.clamp(-DECIDED, DECIDED);
    ReportedScore::Centipawns(limited + (scaled - limited) / EXCESS_DIVISOR)
}
