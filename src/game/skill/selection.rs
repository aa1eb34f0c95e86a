//! The features of the selection network, which chooses among the moves that were searched.

use super::candidates::Candidate;
use super::level::Rating;
use super::perceptron::Features;
use super::tactics::threatened_mate;
use crate::board::{PieceKind, Position};
use crate::game::reported_score::ReportedScore;

/// Moves are put in buckets by the winning chances that they lose. These are the bounds, in points.
const BUCKET_LIMITS: [f32; 5] = [2.0, 5.0, 10.0, 15.0, 30.0];
pub const LOSS_BUCKETS: usize = BUCKET_LIMITS.len() + 1;
/// Moves in this loss bucket and the later ones count as blunders.
pub const FIRST_BLUNDER_BUCKET: usize = LOSS_BUCKETS - 2;

/// Lichess's winning chances, from 0 to 100.
fn winning_chances(score: ReportedScore) -> f32 {
    let centipawns = score.as_centipawns().clamp(-1000, 1000) as f32;
    100.0 / (1.0 + libm::expf(-0.003_682_08 * centipawns))
}

/// A scale that still tells moves apart when the game is decided.
fn compressed_score(score: ReportedScore) -> f32 {
    libm::asinhf(score.as_centipawns().clamp(-3000, 3000) as f32 / 150.0)
}

/// The score of the best of the `candidates`.
pub fn best_score(candidates: &[Candidate]) -> ReportedScore {
    candidates
        .iter()
        .map(Candidate::score)
        .max_by_key(|it| it.as_centipawns())
        .unwrap_or(ReportedScore::DRAW)
}

/// The winning chances that `candidate` loses against the best of the `candidates`.
pub fn loss(candidate: &Candidate, candidates: &[Candidate]) -> f32 {
    winning_chances(best_score(candidates)) - winning_chances(candidate.score())
}

/// The bucket of the `candidate`'s loss. It is 0 for a sound move, and higher for a worse one.
pub fn loss_bucket(candidate: &Candidate, candidates: &[Candidate]) -> usize {
    let loss = loss(candidate, candidates);
    BUCKET_LIMITS.partition_point(|&limit| limit <= loss)
}

/// The features of the position and of each of the `candidates`.
pub fn features(
    position: &Position,
    candidates: &[Candidate],
    rating: Rating,
) -> Features<(u16, f32)> {
    let mut features = Features::new(rating.as_input());
    let mut add_group = |first: usize, values: &[f32]| {
        let numbered = (first as u16..).zip(values.iter().copied());
        features.active.extend(numbered.filter(|&(_, value)| value != 0.0));
        features.input_count = first + values.len();
        features.end_group();
    };
    let lead = winning_chances(best_score(candidates)) / 50.0 - 1.0;
    let shared =
        [1.0, rating.as_input(), lead, lead.abs(), position.occupied().len() as f32 / 32.0];
    add_group(0, &shared);
    let is_threatened = threatened_mate(position).is_some();
    for candidate in candidates {
        let priors = [1.0 + libm::logf(candidate.prior.max(1e-5)) / 2.0, candidate.prior];
        let losses = [0, 1, 3, usize::MAX].map(|depth| losses_at(depth, candidate, candidates));
        let values =
            [&priors, losses.as_flattened(), &line_features(position, candidate, is_threatened)]
                .concat();
        add_group(shared.len(), &values);
    }
    features
}

/// Three measures of how much worse than the best the `candidate` is at a `depth` counted from 0.
fn losses_at(depth: usize, candidate: &Candidate, candidates: &[Candidate]) -> [f32; 3] {
    let score =
        |candidate: &Candidate| candidate.scores.get(depth).copied().unwrap_or(candidate.score());
    let own = score(candidate);
    let best = candidates.iter().map(score).max_by_key(|it| it.as_centipawns()).unwrap_or(own);
    let loss = (winning_chances(best) - winning_chances(own)).max(0.0) / 25.0;
    [loss, loss.sqrt(), (compressed_score(best) - compressed_score(own)).min(3.0) / 2.0]
}

/// Flags for where the candidate's line leads, and for how hard the reply is to see.
/// `is_threatened` says whether the opponent threatens mate.
fn line_features(position: &Position, candidate: &Candidate, is_threatened: bool) -> [f32; 16] {
    let mv = candidate.mv();
    let score = candidate.score();
    let next = position.after(mv);
    let reply = |holds: &dyn Fn(_) -> bool| candidate.line.moves.get(1).copied().is_some_and(holds);
    [
        position.captured(mv).is_some(),
        next.in_check(),
        score == ReportedScore::Mates(1),
        matches!(score, ReportedScore::Mates(..=2)),
        matches!(score, ReportedScore::Mates(_)),
        score == ReportedScore::Mated(1),
        matches!(score, ReportedScore::Mated(_)),
        score == ReportedScore::DRAW,
        reply(&|reply| next.captured(reply).is_some()),
        reply(&|reply| next.is_noisy(reply) && next.see_at_least(reply, 150)),
        reply(&|reply| reply.to() == mv.to()),
        reply(&|reply| reply.from().distance(reply.to()) >= 4),
        reply(&|reply| next.after(reply).in_check()),
        is_threatened && score == ReportedScore::Mated(1),
        position.captured(mv).is_some() && position.see_at_least(mv, 250),
        position.captured(mv) == Some(PieceKind::Queen),
    ]
    .map(f32::from)
}
