//! A player's accuracy, as Lichess defines it.

use crate::analysis::judging::judgement::winning_chances;
use crate::board::Color;
use crate::game::ReportedScore;

/// For accuracy, unlike for marks, a greater lead or a mate counts as so many centipawns.
const LIMIT: i32 = 1000;

/// The scores on both sides of a move, for White.
#[derive(Clone, Copy)]
pub struct ScoreChange {
    pub before: ReportedScore,
    pub after: ReportedScore,
}

/// What one move adds to its player's figures.
#[derive(Clone, Copy, Debug, Default)]
pub struct MoveFigures {
    accuracy: f64,
    /// How much the winning chances varied around the move. Moves in sharp play count for more.
    weight: f64,
    centipawn_loss: f64,
}

fn limited_centipawns(score: ReportedScore) -> i32 {
    score.as_centipawns().clamp(-LIMIT, LIMIT)
}

fn limited_chances(score: ReportedScore) -> f64 {
    winning_chances(ReportedScore::Centipawns(limited_centipawns(score)))
}

/// The figures of each move of a game, in which `first` makes the first move.
pub fn figures(changes: &[ScoreChange], first: Color) -> Vec<MoveFigures> {
    let start = changes.first().map(|change| change.before);
    let scores = start.into_iter().chain(changes.iter().map(|change| change.after));
    let chances: Vec<_> = scores.map(limited_chances).collect();
    let window = (changes.len() / 10).clamp(2, 8);
    let of_move = |(ply, change): (usize, &ScoreChange)| {
        let mover = if ply.is_multiple_of(2) { first } else { !first };
        let [before, after] = [change.before, change.after].map(|score| score.for_white(mover));
        let loss = (limited_chances(before) - limited_chances(after)).max(0.0);
        MoveFigures {
            accuracy: (103.1668 * (-0.043_544_15 * loss).exp() - 2.1669).clamp(0.0, 100.0),
            weight: standard_deviation(&chances[(ply + 2).saturating_sub(window)..][..window])
                .clamp(0.5, 12.0),
            centipawn_loss: (limited_centipawns(before) - limited_centipawns(after)).max(0).into(),
        }
    };
    changes.iter().enumerate().map(of_move).collect()
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> Option<f64> {
    let count = values.len();
    (count > 0).then(|| values.sum::<f64>() / count as f64)
}

fn standard_deviation(values: &[f64]) -> f64 {
    let centre = mean(values.iter().copied()).unwrap_or_default();
    mean(values.iter().map(|value| (value - centre).powi(2))).unwrap_or_default().sqrt()
}

/// The average of a weighted mean and the harmonic mean, which a single blunder pulls far down.
pub fn accuracy(moves: &[MoveFigures]) -> Option<f64> {
    let mean_of = |figure: fn(&MoveFigures) -> f64| mean(moves.iter().map(figure));
    let weighted = mean_of(|mv| mv.accuracy * mv.weight)? / mean_of(|mv| mv.weight)?;
    let harmonic = mean_of(|mv| mv.accuracy.max(1.0).recip())?.recip();
    Some(weighted.midpoint(harmonic))
}

pub fn mean_centipawn_loss(moves: &[MoveFigures]) -> Option<f64> {
    mean(moves.iter().map(|mv| mv.centipawn_loss))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_game_has_the_figures_of_the_formulas() {
        let evals = [0, 0, 0, -300, -300, -2000].map(ReportedScore::Centipawns);
        let change = |pair: &[ReportedScore]| ScoreChange { before: pair[0], after: pair[1] };
        let all = figures(&Vec::from_iter(evals.windows(2).map(change)), Color::White);
        let [white, black] =
            [0, 1].map(|side| Vec::from_iter(all[side..].iter().copied().step_by(2)));
        // White's moves lose 0, 25.1 and 22.4 points, so they score 100, 32.4 and 36.7.
        assert!((accuracy(&white).unwrap() - 39.94).abs() < 0.01, "{:?}", accuracy(&white));
        assert!(accuracy(&black).unwrap() > 99.99);
        assert_eq!(mean_centipawn_loss(&white).unwrap().round(), 333.0);
        assert_eq!(accuracy(&[]), None);
    }
}
