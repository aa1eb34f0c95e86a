//! Why a move is bad, in a sentence or two. Each claim is read off the board along a line that the
//! engine expects, and that line is shown with it.

mod positional;
mod sequel;
mod tactics;
mod wording;

pub use tactics::Motif;

use super::cleaning::LINE_PLIES;
use super::comparison::Comparison;
use super::judgement::winning_chances;
use super::opinion::Opinion;
use crate::board::{Color, Move, Outcome, Position, Record};
use crate::game::Assessment;
use sequel::Sequel;

/// The length of a refutation that wins nothing.
const QUIET_PLIES: usize = 6;
/// From this gain, in pawns, material is the whole story.
const LARGE_GAIN: i32 = 2;

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    pub reason: String,
    /// From the position after the move.
    pub refutation: Vec<Move>,
    /// Of the refutation.
    pub motifs: Vec<Motif>,
    /// How much of the better line the reason rests on.
    pub better_plies: usize,
    /// It rests on the game's earlier moves, and not on the position alone.
    pub is_repetition: bool,
}

/// Why the played move, which follows `record`, is worse than the best.
pub fn explain(record: &Record, comparison: &Comparison) -> Explanation {
    let Comparison { played, best, .. } = comparison;
    let before = record.position();
    let (reply, better) = (reply_to(before, played), Sequel::new(before, before, &best.line));
    let (punishment, chance) = (outcome_of(&reply), outcome_of(&better));
    let mut motifs =
        Vec::from_iter(punishment.iter().flat_map(tactics::find).map(|tactic| tactic.motif));
    motifs.sort();
    motifs.dedup();

    // What the other move loses too, or wins too, is not the reason.
    let weight = |line: &Sequel, other: &Sequel| match line.is_mate() {
        true => i32::MAX,
        false => final_gain(line).min(final_gain(line) + final_gain(&other.settled(LINE_PLIES))),
    };
    let allowed = punishment.as_ref().map_or(0, |line| weight(line, &better));
    let missed = chance.as_ref().map_or(0, |line| weight(line, &reply));
    let punishment =
        punishment.filter(|_| allowed > 0 && (allowed >= missed || allowed >= LARGE_GAIN));
    let chance = chance.filter(|_| missed > 0 && (missed > allowed || missed >= LARGE_GAIN));
    let chance = chance.filter(|_| allowed < i32::MAX || missed == i32::MAX);

    let draw = draw_in(record, played).filter(|_| best.assessment.ordinal() > 0);
    let mut sentences = Vec::from_iter(punishment.as_ref().map(wording::allowed));
    let mut shown = punishment.unwrap_or_else(|| reply.settled(QUIET_PLIES));
    if let Some((plies, outcome)) = draw {
        (sentences, shown) = (vec![drawn(&reply.first(plies), outcome)], reply.first(plies));
    }
    let verb = if sentences.is_empty() { "misses" } else { "also misses" };
    sentences.extend(chance.as_ref().map(|line| format!("It {verb} {}.", chance_of(record, line))));
    if sentences.is_empty() {
        sentences.extend(change(&shown, &better.settled(QUIET_PLIES + 1)));
    }
    if sentences.len() < 2 && allowed.max(missed) < LARGE_GAIN && draw.is_none() {
        sentences.push(verdict(before.side_to_move(), best.assessment, played.assessment));
    }
    Explanation {
        reason: sentences.join(" "),
        refutation: shown.moves,
        motifs,
        better_plies: chance.map_or(0, |line| line.moves.len()),
        is_repetition: draw.is_some_and(|(_, outcome)| outcome == Outcome::Repetition),
    }
}

/// Why the best move in `position` was the only one.
pub fn praise(position: &Position, best: &Opinion, runner_up: &Opinion) -> Explanation {
    let held = if standing(best.assessment) > 0 { "keeps the advantage" } else { "holds" };
    let (next, mover) = (position.san(runner_up.line[0]), position.side_to_move());
    let own = outcome_of(&Sequel::new(position, position, &best.line));
    let taken = own.as_ref().map_or(0, final_gain);
    let punishment = outcome_of(&reply_to(position, runner_up)).filter(|_| taken < LARGE_GAIN);
    let harm = match punishment {
        Some(line) => format!("allows {}", wording::blow(&line)),
        None => format!("leaves {mover} {}", standing_in_words(runner_up.assessment)),
    };
    let reason = format!("No other move {held}. The next best, {next}, {harm}.");
    Explanation { reason, ..Explanation::default() }
}

/// The part of a line that wins material or mates, and the words for it.
pub fn winning_part(position: &Position, line: &[Move]) -> Option<(Vec<Move>, String)> {
    let line = outcome_of(&Sequel::new(position, position, line))?;
    Some((line.moves.clone(), wording::blow(&line)))
}

fn reply_to(position: &Position, mv: &Opinion) -> Sequel {
    Sequel::new(position, &position.after(mv.line[0]), &mv.line[1..])
}

fn outcome_of(line: &Sequel) -> Option<Sequel> {
    if line.is_mate() { Some(line.clone()) } else { line.payoff() }
}

fn final_gain(line: &Sequel) -> i32 {
    line.gain(line.moves.len())
}

/// To take back is to win nothing.
fn chance_of(record: &Record, line: &Sequel) -> String {
    let takes_back = record.history().last().is_some_and(|(position, last)| {
        position.victim(*last).is_some() && last.to() == line.moves[0].to()
    });
    match takes_back && !line.is_mate() && final_gain(line) <= line.gain(1) {
        true => format!("the recapture {}", line.san(0..1)),
        false => wording::blow(line),
    }
}

/// The draw in which a line soon ends, with the number of plies after its first.
fn draw_in(record: &Record, opinion: &Opinion) -> Option<(usize, Outcome)> {
    let mut record = record.clone();
    let near = opinion.line.iter().take(LINE_PLIES + 1).enumerate();
    let mut ends = near.filter_map(|(plies, &mv)| {
        record.play(mv);
        let repeats = (record.occurrences() > 1).then_some(Outcome::Repetition);
        Some((plies, record.outcome().or(repeats)?))
    });
    ends.next().filter(|_| standing(opinion.assessment) == 0)
}

fn drawn(line: &Sequel, outcome: Outcome) -> String {
    let fact = match outcome {
        Outcome::Repetition => "the position repeats, which heads for a draw",
        Outcome::Stalemate => "it is stalemate",
        Outcome::FiftyMoves => "the fifty-move rule draws the game",
        _ => "too little is left to mate with",
    };
    after(line, line.moves.len(), fact)
}

fn after(line: &Sequel, plies: usize, fact: &str) -> String {
    match plies {
        0 => format!("Now {fact}."),
        _ => format!("After {}, {fact}.", line.san(0..plies)),
    }
}

/// What a refutation does that wins nothing; failing that, its first moves.
fn change(refutation: &Sequel, better: &Sequel) -> Option<String> {
    if let Some((plies, harm)) = positional::harm(refutation, better) {
        return Some(after(refutation, plies, &harm));
    }
    if let Some(chased) = positional::lost_tempo(refutation) {
        return Some(format!("It allows {}, which gains time on {chased}.", refutation.san(0..1)));
    }
    let start = refutation.settled(3);
    let plies = Some(start.moves.len()).filter(|&plies| plies > 0)?;
    Some(format!("It is met by {}.", start.san(0..plies)))
}

/// From -3 for a lost game to 3 for a won one.
fn standing(assessment: Assessment) -> i32 {
    let edge = winning_chances(assessment) - 50.0;
    let steps = [5.0, 13.0, 28.0].into_iter().filter(|&step| edge.abs() >= step).count();
    steps as i32 * edge.signum() as i32
}

fn standing_in_words(assessment: Assessment) -> &'static str {
    let words = [
        "losing",
        "clearly worse",
        "slightly worse",
        "level",
        "slightly better",
        "clearly better",
        "winning",
    ];
    words[(standing(assessment) + 3) as usize]
}

fn verdict(mover: Color, best: Assessment, played: Assessment) -> String {
    let (before, now) = (standing_in_words(best), standing_in_words(played));
    match standing(played) {
        _ if before != now => format!("{mover} goes from {before} to {now}."),
        1.. => format!("{mover} is still {now}, but by less."),
        0 => format!("The game stays about level, but {mover} could have had more."),
        _ => format!("{mover} was {before} already, and now more so."),
    }
}
