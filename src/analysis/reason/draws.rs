//! A win that a move turns into a draw, and a draw that it gives up.

use super::features::name_on;
use super::mistake::Mistake;
use super::point::{Point, Weight};
use super::variation::Variation;
use crate::analysis::judging::scored_line::LINE_PLIES;
use crate::board::{GameRecord, Outcome};
use crate::game::ReportedScore;

/// A score within so many centipawns of zero is taken for a draw.
const DRAW_MARGIN: i32 = 15;
/// So many checks in a row, with a drawn score, are perpetual check.
const PERPETUAL_CHECKS: usize = 4;

pub fn is_drawn(score: ReportedScore) -> bool {
    score.as_centipawns().abs() <= DRAW_MARGIN
}

/// How the rules end a line.
pub struct Draw {
    /// The length of the line up to there.
    pub plies: usize,
    pub outcome: Outcome,
}

/// The draw in which a `line` that follows the `record` soon ends. One repetition counts, since
/// the engine would repeat again.
fn draw_in(record: &GameRecord, line: &Variation) -> Option<Draw> {
    let mut record = record.clone();
    for plies in 0..=line.moves.len().min(LINE_PLIES) {
        let has_moved = plies > 0 || record.plies() > 0;
        let repetition = (has_moved && record.occurrences() > 1).then_some(Outcome::Repetition);
        if let Some(outcome) = record.outcome().or(repetition) {
            return Some(Draw { plies, outcome }).filter(|_| outcome.winner().is_none());
        }
        record.play(*line.moves.get(plies)?);
    }
    None
}

/// The draw by the rules that the played move leads to.
pub fn allowed_draw(mistake: &Mistake) -> Option<Draw> {
    let mut record = mistake.record.clone();
    record.play(mistake.mv);
    draw_in(&record, &mistake.reply).filter(|_| is_drawn(mistake.played_score))
}

/// The ply from which the side that begins the `line` checks for ever, if that is within two moves.
fn perpetual_check(line: &Variation) -> Option<usize> {
    [0, 2, 4].into_iter().find(|&first| {
        let own_moves: Vec<_> =
            (first..line.moves.len()).step_by(2).take(PERPETUAL_CHECKS).collect();
        let repeats = || {
            line.positions[first..line.moves.len()].iter().any(|it| it.key() == line.end().key())
        };
        let is_long = own_moves.len() == PERPETUAL_CHECKS || (own_moves.len() >= 2 && repeats());
        let wins_something =
            own_moves.iter().any(|&ply| line.gain(ply + 1) > line.gain(first + 1) + 1);
        is_long && !wins_something && own_moves.iter().all(|&ply| line.checks(ply))
    })
}

/// The first move of a `line` whose checks begin at this ply, and what it does.
fn perpetual_in_words(line: &Variation, first_check: usize) -> String {
    let first = line.san(0..1);
    let square = line.moves[0].to();
    let capture = match line.start().of_color(!line.side()).has(square) {
        true => format!("takes {} and ", name_on(line.start(), square)),
        false => String::new(),
    };
    let verb = if first_check == 0 { "begins" } else { "leads to" };
    format!("{first}, which {capture}{verb} perpetual check")
}

/// What a move does that only draws by the rules, such as `draws by repetition`.
pub fn saving_idea(record: &GameRecord, line: &Variation, score: ReportedScore) -> Option<String> {
    if !is_drawn(score) {
        return None;
    }
    if let Some(first_check) = perpetual_check(line) {
        let verb = if first_check == 0 { "draws by" } else { "leads to" };
        return Some(format!("{verb} perpetual check"));
    }
    let mut record = record.clone();
    record.play(line.moves[0]);
    let rest = Variation::new(record.position(), &line.moves[1..]);
    Some(format!(
        "heads for a draw by {}",
        match draw_in(&record, &rest)?.outcome {
            Outcome::Repetition => "repetition".to_owned(),
            Outcome::FiftyMoves => "the fifty-move rule".to_owned(),
            other => other.to_string(),
        }
    ))
}

/// The played move draws where the best one would have had more.
pub fn allowed(mistake: &Mistake) -> Option<Point> {
    let point = |plies, sentence| Some(Point { weight: Weight::Draw, sentence, plies });
    let reply = &mistake.reply;
    if !is_drawn(mistake.played_score) {
        return None;
    }
    if let Some(first_check) = perpetual_check(reply) {
        return point(
            first_check + 5,
            format!("It allows {}.", perpetual_in_words(reply, first_check)),
        );
    }
    let Some(Draw { plies, outcome }) = allowed_draw(mistake) else {
        let is_proven =
            mistake.best_score.is_from_tablebase() && mistake.played_score == ReportedScore::DRAW;
        let sentence = "It throws the win away: the ending is now drawn with best play.".to_owned();
        return point(0, sentence).filter(|_| is_proven && mistake.after().occupied().len() <= 4);
    };
    let fact = match outcome {
        Outcome::Repetition => "the position repeats, which heads for a draw",
        Outcome::Stalemate => "it is stalemate",
        Outcome::FiftyMoves => "the fifty-move rule draws the game",
        _ => "too little is left to mate with",
    };
    point(plies, after_moves(reply, plies, fact))
}

/// The best move would have saved a draw, or at least kept on checking.
pub fn missed(mistake: &Mistake) -> Option<Point> {
    let better = &mistake.better;
    let first = better.san(0..1);
    let gives_up_checks = better.checks(0) && better.checks(2) && !mistake.after().in_check();
    let (weight, sentence) = match saving_idea(mistake.record, better, mistake.best_score) {
        Some(idea) if gives_up_checks => {
            (Weight::Result, format!("It gives up the checks: {first} {idea}."))
        }
        Some(idea) => (Weight::Result, format!("It misses {first}, which {idea}.")),
        None if gives_up_checks && mistake.best_score.as_centipawns() <= DRAW_MARGIN => (
            Weight::Attack,
            format!("It gives up the checks, which {} would keep going.", better.san(0..3)),
        ),
        None => return None,
    };
    Some(Point { weight, sentence, plies: LINE_PLIES })
}

/// A sentence that states a `fact` about the position after so many plies of a `line`.
pub fn after_moves(line: &Variation, plies: usize, fact: &str) -> String {
    match plies {
        0 => format!("Now {fact}."),
        _ => format!("After {}, {fact}.", line.san(0..plies)),
    }
}
