//! Why a move is bad, in a sentence or two. Each claim is read off the board along a line that the
//! engine expects, and that line is shown with it.

mod positional;
mod tactics;
#[cfg(test)]
mod tests;
mod variation;
mod wording;

pub use tactics::Motif;

use std::cmp::Ordering;
use std::collections::BTreeSet;

use crate::analysis::judging::comparison::MoveComparison;
use crate::analysis::judging::judgement::winning_chances;
use crate::analysis::judging::scored_line::{LINE_PLIES, ScoredLine};
use crate::board::{Color, GameRecord, Move, Outcome, PieceKind, Position};
use crate::game::ReportedScore;
use variation::Variation;

/// The length of a refutation that wins nothing.
const QUIET_PLIES: usize = 6;
/// From this gain, in pawns, material is the whole story.
const LARGE_GAIN: i32 = 2;

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// `None` for a move without a mark.
    pub reason: Option<String>,
    /// From the position after the move.
    pub refutation: Vec<Move>,
    /// Of the refutation.
    pub motifs: BTreeSet<Motif>,
    /// How much of the better line the reason rests on.
    pub better_plies: usize,
    /// It rests on the game's earlier moves, and not on the position alone.
    pub needs_history: bool,
}

/// Why the played move, which follows `record`, is worse than the best.
pub fn explain(record: &GameRecord, comparison: &MoveComparison) -> Explanation {
    let MoveComparison { played, best, .. } = comparison;
    let before = record.position();
    let reply = clearest_reply(record, comparison);
    let better = Variation::new(before, before, &best.line);
    let motifs = outcome_of(&reply).iter().flat_map(motifs_of).collect();
    let (punishment, chance) = stakes(played.line[0], &reply, &better);
    let is_told = punishment.iter().chain(&chance).any(|line| weight(line) >= LARGE_GAIN);

    let draw = draw_in(record, played).filter(|_| standing(best.score) > 0);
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
    if sentences.len() < 2 && !is_told && draw.is_none() {
        sentences.push(verdict(before.side_to_move(), best.score, played.score));
    }
    Explanation {
        reason: Some(sentences.join(" ")),
        refutation: shown.moves,
        motifs,
        better_plies: chance.map_or(0, |line| line.moves.len()),
        needs_history: draw.is_some_and(|(_, outcome)| outcome.needs_claim()),
    }
}

/// How a move is punished that is no mistake, since the game is lost without it too.
pub fn foresee(record: &GameRecord, played: &ScoredLine) -> Option<Explanation> {
    let is_lost = !played.line.is_empty() && standing(played.score) <= -2;
    let line = outcome_of(&is_lost.then(|| reply_to(record, &played.line))?)?;
    Some(Explanation { motifs: motifs_of(&line), refutation: line.moves, ..Explanation::default() })
}

fn motifs_of(line: &Variation) -> BTreeSet<Motif> {
    tactics::find(line).iter().map(|tactic| tactic.motif).collect()
}

/// The engine's line, unless the one with the recapture loses about as much and shows how.
fn clearest_reply(record: &GameRecord, comparison: &MoveComparison) -> Variation {
    let reply = reply_to(record, &comparison.played.line);
    let shows_more = |other: &Variation| {
        let (Some(own), Some(other)) = (outcome_of(&reply), other.payoff()) else { return false };
        let is_shown = tactics::find(&other).iter().any(|tactic| tactic.ply <= 2);
        is_shown
            && motifs_of(&own).is_empty()
            && (weight(&own) - weight(&other)).abs() <= LARGE_GAIN
    };
    let other = comparison.with_recapture.as_ref().map(|line| reply_to(record, line));
    other.filter(|other| !other.is_mate() && shows_more(other)).unwrap_or(reply)
}

/// The gain that the move `played` allows and the one that it misses, where they are worth telling.
fn stakes(
    played: Move,
    reply: &Variation,
    better: &Variation,
) -> (Option<Variation>, Option<Variation>) {
    // What the other move loses too, or wins too, is not the reason.
    let own_part = |line: &Variation, other: &Variation| {
        let shared =
            |it: &Variation| Variation { base: better.base.clone(), ..it.settled(LINE_PLIES) };
        weight(line) + if line.is_mate() { 0 } else { final_gain(&shared(other)).min(0) }
    };
    let punishment = outcome_of(reply).filter(|line| own_part(line, better) > 0);
    let chance = outcome_of(better).filter(|line| {
        let takes_the_same = line.moves[0].to() == played.to() && weight(line) <= line.gain(1);
        let is_remote_pawn = weight(line) < LARGE_GAIN && line.moves.len() > 3;
        own_part(line, reply) > 0 && !takes_the_same && !is_remote_pawn
    });
    let (Some(allowed), Some(missed)) = (&punishment, &chance) else { return (punishment, chance) };
    let is_plain = |line: &Variation| weight(line) >= LARGE_GAIN && line.moves.len() <= 3;
    match weight(allowed).cmp(&weight(missed)) {
        Ordering::Less if !is_plain(allowed) => (None, chance),
        Ordering::Less => (punishment, chance),
        _ if missed.is_mate() || (is_plain(missed) && !allowed.is_mate()) => (punishment, chance),
        _ => (punishment, None),
    }
}

/// Why the best move after `record` was the only one.
pub fn praise(record: &GameRecord, best: &ScoredLine, runner_up: &ScoredLine) -> Explanation {
    let position = record.position();
    let held = if standing(best.score) > 0 { "keeps the advantage" } else { "holds" };
    let (next, mover) = (position.san(runner_up.line[0]), position.side_to_move());
    let own = outcome_of(&Variation::new(position, position, &best.line));
    let taken = own.as_ref().map_or(0, final_gain);
    let punishment = outcome_of(&reply_to(record, &runner_up.line)).filter(|_| taken < LARGE_GAIN);
    let harm = match punishment {
        Some(line) => format!("allows {}", wording::blow(&line)),
        None => format!("leaves {mover} {}", standing_in_words(runner_up.score)),
    };
    let reason = format!("No other move {held}. The next best, {next}, {harm}.");
    Explanation { reason: Some(reason), ..Explanation::default() }
}

/// The part of a line that wins material or mates, and the words for it.
pub fn winning_part(position: &Position, line: &[Move]) -> Option<(Vec<Move>, String)> {
    let line = outcome_of(&Variation::new(position, position, line))?;
    Some((line.moves.clone(), wording::blow(&line)))
}

/// What the first move takes is set against what the reply wins, unless it only ends an exchange.
fn reply_to(record: &GameRecord, line: &[Move]) -> Variation {
    let (before, mv, reply) = (record.position(), line[0], &line[1..]);
    let after = before.after(mv);
    let goes_on = reply.iter().step_by(2).take(2).any(|next| next.to() == mv.to());
    Variation::new(if takes_back(record, mv) && !goes_on { &after } else { before }, &after, reply)
}

fn takes_back(record: &GameRecord, mv: Move) -> bool {
    let last = record.history().last();
    last.is_some_and(|(position, last)| position.captured(*last).is_some() && last.to() == mv.to())
}

fn weight(line: &Variation) -> i32 {
    if line.is_mate() { variation::worth(PieceKind::King) } else { final_gain(line) }
}

fn outcome_of(line: &Variation) -> Option<Variation> {
    if line.is_mate() { Some(line.clone()) } else { line.payoff() }
}

fn final_gain(line: &Variation) -> i32 {
    line.gain(line.moves.len())
}

/// To take back is to win nothing.
fn chance_of(record: &GameRecord, line: &Variation) -> String {
    match takes_back(record, line.moves[0]) && weight(line) <= line.gain(1) {
        true => format!("the recapture {}", line.san(0..1)),
        false => wording::blow(line),
    }
}

/// The draw in which a line soon ends, with the number of plies after its first.
fn draw_in(record: &GameRecord, scored_line: &ScoredLine) -> Option<(usize, Outcome)> {
    let mut record = record.clone();
    let near = scored_line.line.iter().take(LINE_PLIES + 1).enumerate();
    let mut ends = near.filter_map(|(plies, &mv)| {
        record.play(mv);
        let repeats = (record.occurrences() > 1).then_some(Outcome::Repetition);
        Some((plies, record.outcome().or(repeats)?))
    });
    ends.next().filter(|_| standing(scored_line.score) == 0)
}

fn drawn(line: &Variation, outcome: Outcome) -> String {
    let fact = match outcome {
        Outcome::Repetition => "the position repeats, which heads for a draw",
        Outcome::Stalemate => "it is stalemate",
        Outcome::FiftyMoves => "the fifty-move rule draws the game",
        _ => "too little is left to mate with",
    };
    after(line, line.moves.len(), fact)
}

fn after(line: &Variation, plies: usize, fact: &str) -> String {
    match plies {
        0 => format!("Now {fact}."),
        _ => format!("After {}, {fact}.", line.san(0..plies)),
    }
}

/// What a refutation does that wins nothing; failing that, its first moves.
fn change(refutation: &Variation, better: &Variation) -> Option<String> {
    if let Some((plies, harm)) = positional::harm(refutation, better) {
        return Some(after(refutation, plies, &harm));
    }
    if let Some(chased) = positional::lost_tempo(refutation) {
        return Some(format!("It allows {}, which gains time on {chased}.", refutation.san(0..1)));
    }
    let (line, side) = (refutation.settled(3), refutation.side());
    match line.moves.len() {
        0 => None,
        1 => Some(format!("{side}'s best answer is {}.", line.san(0..1))),
        plies => Some(format!(
            "{side}'s best answer is {}, with {} to follow.",
            line.san(0..1),
            line.san(1..plies)
        )),
    }
}

/// From -3 for a lost game to 3 for a won one.
fn standing(score: ReportedScore) -> i32 {
    let edge = winning_chances(score) - 50.0;
    let steps = [5.0, 13.0, 28.0].into_iter().filter(|&step| edge.abs() >= step).count();
    steps as i32 * edge.signum() as i32
}

fn standing_in_words(score: ReportedScore) -> &'static str {
    let words = [
        "losing",
        "clearly worse",
        "slightly worse",
        "level",
        "slightly better",
        "clearly better",
        "winning",
    ];
    words[(standing(score) + 3) as usize]
}

fn verdict(mover: Color, best: ReportedScore, played: ReportedScore) -> String {
    let (before, now) = (standing_in_words(best), standing_in_words(played));
    match standing(played) {
        _ if before != now => format!("{mover} goes from {before} to {now}."),
        1.. => format!("{mover} is still {now}, but by less."),
        0 => format!("The game stays about level, but {mover} could have had more."),
        _ => format!("{mover} was {before} already, and now more so."),
    }
}
