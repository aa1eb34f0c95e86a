//! What weighs in the choice among calculated moves, as inputs for a perceptron.

use super::calculation::Idea;
use super::level::Rating;
use super::perceptron::Stimuli;
use crate::board::Position;
use crate::game::reported_score::ReportedScore;

/// The losses of winning chances, in points, that part the grades of moves.
const GRADE_LIMITS: [f32; 5] = [2.0, 5.0, 10.0, 15.0, 30.0];
pub const GRADES: usize = GRADE_LIMITS.len() + 1;

/// Lichess's winning chances, from 0 to 100.
fn chances(score: ReportedScore) -> f32 {
    let centipawns = score.as_centipawns().clamp(-1000, 1000) as f32;
    100.0 / (1.0 + libm::expf(-0.003_682_08 * centipawns))
}

/// A scale that still tells moves apart when the game is decided.
fn magnitude(score: ReportedScore) -> f32 {
    libm::asinhf(score.as_centipawns().clamp(-3000, 3000) as f32 / 150.0)
}

/// How the player stands with the best of the `ideas`.
pub fn standing(ideas: &[Idea]) -> ReportedScore {
    ideas
        .iter()
        .map(Idea::verdict)
        .max_by_key(|it| it.as_centipawns())
        .unwrap_or(ReportedScore::DRAW)
}

/// The winning chances that `idea` loses beside the best of the `ideas`.
pub fn loss(idea: &Idea, ideas: &[Idea]) -> f32 {
    chances(standing(ideas)) - chances(idea.verdict())
}

/// From 0 for a sound move to the last grade for a disaster.
pub fn grade(idea: &Idea, ideas: &[Idea]) -> usize {
    let loss = loss(idea, ideas);
    GRADE_LIMITS.partition_point(|&limit| limit <= loss)
}

pub fn weigh(position: &Position, ideas: &[Idea], rating: Rating) -> Stimuli<(u16, f32)> {
    let mut stimuli = Stimuli::new(rating.as_input());
    let mut add_group = |first: usize, values: &[f32]| {
        let numbered = (first as u16..).zip(values.iter().copied());
        stimuli.all.extend(numbered.filter(|&(_, value)| value != 0.0));
        stimuli.kinds = first + values.len();
        stimuli.end_group();
    };
    let lead = chances(standing(ideas)) / 50.0 - 1.0;
    let shared =
        [1.0, rating.as_input(), lead, lead.abs(), position.occupied().len() as f32 / 32.0];
    add_group(0, &shared);
    for idea in ideas {
        let appeal = [1.0 + libm::logf(idea.appeal.max(1e-5)) / 2.0, idea.appeal];
        let losses = [0, 1, 3, usize::MAX].map(|depth| losses_at(depth, idea, ideas));
        let values = [&appeal, losses.as_flattened(), &course(position, idea)].concat();
        add_group(shared.len(), &values);
    }
    stimuli
}

/// How much worse than the best the `idea` looks at one depth, counted from 0.
fn losses_at(depth: usize, idea: &Idea, ideas: &[Idea]) -> [f32; 3] {
    let score = |idea: &Idea| idea.scores.get(depth).copied().unwrap_or(idea.verdict());
    let own = score(idea);
    let best = ideas.iter().map(score).max_by_key(|it| it.as_centipawns()).unwrap_or(own);
    let loss = (chances(best) - chances(own)).max(0.0) / 25.0;
    [loss, loss.sqrt(), (magnitude(best) - magnitude(own)).min(3.0) / 2.0]
}

/// Where the line leads, and how hard its moves are to see.
fn course(position: &Position, idea: &Idea) -> [f32; 13] {
    let (mv, verdict) = (idea.mv(), idea.verdict());
    let next = position.after(mv);
    let reply = |holds: &dyn Fn(_) -> bool| idea.line.moves.get(1).copied().is_some_and(holds);
    [
        position.captured(mv).is_some(),
        next.in_check(),
        verdict == ReportedScore::Mates(1),
        matches!(verdict, ReportedScore::Mates(..=2)),
        matches!(verdict, ReportedScore::Mates(_)),
        verdict == ReportedScore::Mated(1),
        matches!(verdict, ReportedScore::Mated(_)),
        verdict == ReportedScore::DRAW,
        reply(&|reply| next.captured(reply).is_some()),
        reply(&|reply| next.is_noisy(reply) && next.see_at_least(reply, 150)),
        reply(&|reply| reply.to() == mv.to()),
        reply(&|reply| reply.from().distance(reply.to()) >= 4),
        reply(&|reply| next.after(reply).in_check()),
    ]
    .map(f32::from)
}
