//! Our scores on Lichess's scale, to which its formulas were fitted.

use crate::game::Assessment;

/// Lichess's score in percent of ours: in a level game, and how much more for each pawn of a lead,
/// up to ten. It depends on the network, and `benches/analysis/fit_scale.py` fits it to games of
/// the Lichess open database.
const LICHESS_PERCENT: (i32, i32) = (94, 1);

/// From so many centipawns, the engine's score stands for a sure win.
const PROVEN: i32 = 9000;

pub fn on_lichess_scale(assessment: Assessment) -> Assessment {
    let Assessment::Centipawns(ours) = assessment else { return assessment };
    let (base, growth) = LICHESS_PERCENT;
    let scaled = ours * (100 * base + growth * ours.abs().min(1000)) / 10_000;
    let most = ours.abs().max(PROVEN);
    Assessment::Centipawns(scaled.clamp(-most, most))
}
