//! Why a move is bad or good, in a sentence or two.
//!
//! Each claim is read off the board along a line that the engine expects, and that line is shown
//! with it. The modules find every `Point` that is true, and this one chooses the greatest.

mod defence;
mod draws;
mod features;
mod gains;
mod hints;
mod ideas;
mod material;
mod mistake;
mod opening;
mod point;
mod standing;
mod tactics;
#[cfg(test)]
mod tests;
mod variation;
mod weaknesses;

pub use gains::describe as describe_gain;
pub use hints::{hint, threat_in_words};
pub use mistake::{Evidence, threat_of_move, winning_threat};
pub use standing::Standing;
pub use tactics::Motif;
pub use variation::{FULL_PLIES, Variation};

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::judging::comparison::MoveComparison;
use super::judging::judgement::Judgement;
use super::judging::scored_line::ScoredLine;
use crate::board::GameRecord;
use crate::board::Move;
use ideas::{Idea, ideas};
use mistake::{Mistake, reply_in};
use point::{Point, Weight};

/// The length of a refutation that wins nothing.
const QUIET_PLIES: usize = 6;
/// How much of the refutation a reason spells out when it has nothing to name.
const BARE_PLIES: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// `None` for a move without a mark.
    pub reason: Option<String>,
    /// The opponent's best play, from the position after the move.
    pub refutation: Vec<Move>,
    /// The motifs of the refutation.
    pub motifs: BTreeSet<Motif>,
    /// Those of them that the reason tells of.
    pub allowed_motifs: BTreeSet<Motif>,
    /// The motifs of the better line that the reason tells of.
    pub missed_motifs: BTreeSet<Motif>,
    /// How many plies of the better line the reason rests on.
    pub better_plies: usize,
    /// Whether the reason rests on the game's earlier moves, and not on the position alone.
    pub needs_history: bool,
}

/// Why the played move, which follows `record`, is worse than the best.
pub fn explain(
    record: &GameRecord,
    comparison: &MoveComparison,
    evidence: &Evidence,
) -> Explanation {
    let mistake = &mistake(record, comparison, evidence);
    let mut harms = harms(mistake);
    // That the opponent gets to follow a rule of thumb does not explain a blunder.
    if comparison.judgement() == Some(Judgement::Blunder) {
        harms.retain(|harm| harm.weight > Weight::Principle);
    }
    let chance = missed_chance(mistake);
    let shown_plies = harms.first().map_or(0, |harm| harm.plies);
    let better_plies = chance.as_ref().map(|chance| chance.plies);
    let better_plies = better_plies.or_else(|| Some(better_idea(mistake)?.plies)).unwrap_or(0);
    let winning_reply = mistake.reply.winning_part();
    let motifs = winning_reply.iter().flat_map(motifs_of).collect();

    // A line that wins something stops where the gain is in hand.
    let is_gain_told = harms
        .first()
        .is_some_and(|harm| harm.weight >= Weight::Tactic || harm.weight == Weight::Pawn);
    let told_gain = winning_reply.filter(|_| is_gain_told);
    let usual_plies = match told_gain {
        Some(gain) => gain.moves.len(),
        None => mistake.reply.until_quiet(QUIET_PLIES).moves.len().max(BARE_PLIES),
    };
    let refutation = mistake.reply.first(usual_plies.max(shown_plies));
    let points = main_points(mistake, harms, chance);
    let told_motifs = |point: Option<Point>, line: Option<Variation>| {
        let is_told = point.is_some_and(|point| points.contains(&point));
        line.filter(|_| is_told).map(|line| gains::told_motifs(&line)).unwrap_or_default()
    };
    Explanation {
        allowed_motifs: told_motifs(material::allowed(mistake), mistake.reply.winning_part()),
        missed_motifs: told_motifs(material::missed(mistake), material::missed_line(mistake)),
        reason: Some(sentences(mistake, points).join(" ")),
        refutation: refutation.moves,
        motifs,
        better_plies,
        needs_history: draws::allowed_draw(mistake).is_some_and(|draw| draw.outcome.needs_claim()),
    }
}

/// What is wrong with a move that a player tries in an exercise. It does not give the solution away.
pub fn objection(record: &GameRecord, comparison: &MoveComparison, evidence: &Evidence) -> String {
    let mistake = &mistake(record, comparison, evidence);
    let chance = material::missed_line(mistake).map(|line| match line.is_mate() {
        true => "It misses a mate.",
        false => "It misses a gain of material.",
    });
    let least = if chance.is_some() { Weight::Pawn } else { Weight::Initiative };
    let harm = harms(mistake).into_iter().next().filter(|harm| harm.weight >= least);
    let mut sentences: Vec<_> = harm.iter().map(|harm| harm.sentence.clone()).collect();
    if !harm.is_some_and(|harm| harm.weight.is_decisive()) {
        sentences.extend(chance.map(str::to_owned));
    }
    if sentences.is_empty() && !mistake.reply.moves.is_empty() {
        sentences.push(format!("{} answers {}.", mistake.reply.side(), mistake.reply.san(0..1)));
    }
    let now = Standing::of(mistake.played_score);
    let best = Standing::of(mistake.best_score);
    sentences.push(match now == best {
        true => "You have a better move.".to_owned(),
        false => format!("You would be {}, and could be {}.", now.in_words(), best.in_words()),
    });
    sentences.join(" ")
}

/// How a move is punished that is no mistake, since the game is lost without it too.
pub fn punishment_of_best_move(record: &GameRecord, played: &ScoredLine) -> Option<Explanation> {
    if played.moves.is_empty() || Standing::of(played.score) > Standing::ClearlyWorse {
        return None;
    }
    let line = reply_in(record, &played.moves).winning_part()?;
    Some(Explanation { motifs: motifs_of(&line), refutation: line.moves, ..Explanation::default() })
}

/// What the only good move after `record` does, and what the next best would cost.
/// `threat` is what the move threatens.
pub fn praise(
    record: &GameRecord,
    best: &ScoredLine,
    threat: Option<&Variation>,
    runner_up: &ScoredLine,
) -> Explanation {
    let position = record.position();
    let line = Variation::new(position, &best.moves);
    let gain = line.winning_part();
    let reply = reply_in(record, &runner_up.moves);
    let idea = || {
        let defence = defence::against(&line, &reply);
        draws::saving_idea(record, &line, best.score)
            .or(defence.clone().filter(|_| reply.winning_part().is_some()))
            .or_else(|| ideas(&line, threat).into_iter().next().map(|idea| idea.words))
            .or(defence)
    };
    let deed = match &gain {
        Some(gain) => Some(format!("The point is {}.", gains::describe(gain))),
        None => idea().map(|words| format!("It {words}.")),
    };
    let has_large_gain = gain.as_ref().is_some_and(|gain| gain.value() >= 2);
    let cost = match reply.winning_part().filter(|_| !has_large_gain) {
        Some(punishment) => format!("allows {}", gains::describe(&punishment)),
        None => format!("leaves {} {}", line.side(), Standing::of(runner_up.score).in_words()),
    };
    let aim =
        if Standing::of(best.score) > Standing::Level { "keeps the advantage" } else { "holds" };
    let next = position.san(runner_up.moves[0]);
    let comparison = format!("No other move {aim}: the next best, {next}, {cost}.");
    let sentences: Vec<_> = deed.into_iter().chain([comparison]).collect();
    Explanation {
        reason: Some(sentences.join(" ")),
        better_plies: gain.map_or(0, |gain| gain.moves.len()),
        ..Explanation::default()
    }
}

fn motifs_of(line: &Variation) -> BTreeSet<Motif> {
    tactics::find(line).iter().map(|tactic| tactic.motif).collect()
}

fn mistake<'a>(
    record: &'a GameRecord,
    comparison: &MoveComparison,
    evidence: &'a Evidence,
) -> Mistake<'a> {
    let MoveComparison { played, best, .. } = comparison;
    Mistake {
        record,
        mv: played.moves[0],
        reply: clearest_reply(record, played, evidence),
        better: Variation::new(record.position(), &best.moves),
        played_score: played.score,
        best_score: best.score,
        evidence,
    }
}

/// The engine's line, unless the one with the natural recapture loses about as much and shows how.
fn clearest_reply(record: &GameRecord, played: &ScoredLine, evidence: &Evidence) -> Variation {
    let reply = reply_in(record, &played.moves);
    let shows_more = |other: &Variation| {
        let (Some(own), Some(other)) = (reply.winning_part(), other.winning_part()) else {
            return false;
        };
        let has_early_tactic = tactics::find(&other).iter().any(|tactic| tactic.ply <= 2);
        has_early_tactic && motifs_of(&own).is_empty() && (own.value() - other.value()).abs() <= 2
    };
    let other = evidence.with_recapture.as_ref().map(|line| reply_in(record, line));
    other.filter(|other| !other.is_mate() && shows_more(other)).unwrap_or(reply)
}

/// All the harm that the move does, the greatest first.
fn harms(mistake: &Mistake) -> Vec<Point> {
    let all = [
        draws::allowed(mistake),
        material::allowed(mistake),
        material::piece_left_to_capture(mistake),
        weaknesses::lasting_harm(mistake),
        opening::broken_rule(mistake),
        allowed_idea(mistake),
    ];
    let mut harms: Vec<_> = all.into_iter().flatten().collect();
    harms.sort_by_key(|harm| Reverse(harm.weight));
    harms
}

/// What the reply does, if it does not simply win something.
fn allowed_idea(mistake: &Mistake) -> Option<Point> {
    let reply = &mistake.reply;
    let threat = mistake.evidence.reply_threat.as_ref();
    let Idea { weight, words } = ideas(reply, threat).into_iter().next()?;
    // What the opponent does after the better move too is not this move's fault.
    // In a pawn ending, though, the same move may win there and not here.
    let better = &mistake.better;
    if reply.moves.first() == better.moves.get(1) {
        let usual_ideas = ideas(&Variation::new(&better.positions[1], &better.moves[1..]), None);
        if weight != Weight::Result || usual_ideas.iter().any(|usual| usual.words == words) {
            return None;
        }
    }
    // That the opponent develops or castles says nothing against a move.
    if words.starts_with("develops") || reply.moves[0].is_castling() && weight == Weight::Principle
    {
        return None;
    }
    let link = if words.contains(", which") { "and that" } else { "which" };
    let allows = format!("allows {}, {link} {words}", reply.san(0..1));
    let trap = ideas::prepared_trap(reply).filter(|_| words.contains("trap"));
    let sentence = match trap.and_then(|trap| material::blocked_retreat(mistake, trap.target)) {
        Some(cause) => format!("It {cause}, and so {allows}."),
        None => format!("It {allows}."),
    };
    let plies = if weight == Weight::Result { reply.moves.len() } else { QUIET_PLIES };
    Some(Point { weight, sentence, plies })
}

/// The greatest thing that the better move would have won or saved.
fn missed_chance(mistake: &Mistake) -> Option<Point> {
    [draws::missed(mistake), material::missed(mistake)]
        .into_iter()
        .flatten()
        .max_by_key(|it| it.weight)
}

/// What the better move does, short of winning something, that the played one does not.
fn better_idea(mistake: &Mistake) -> Option<Point> {
    let before = mistake.before();
    let played = Variation::new(before, &[&[mistake.mv], &mistake.reply.moves[..]].concat());
    let played_ideas = ideas(&played, None);
    let mut candidates = ideas(&mistake.better, mistake.evidence.better_threat.as_ref());
    // A pawn ending is won only if the score says so too.
    let is_winning = Standing::of(mistake.best_score) >= Standing::ClearlyBetter;
    candidates.retain(|idea| is_winning || !idea.words.starts_with("wins"));
    candidates.retain(|idea| played_ideas.iter().all(|played| played.words != idea.words));
    let is_rescued = defence::rescue(&played).is_some();
    let defence = defence::against(&mistake.better, &mistake.reply);
    let weight =
        if mistake.reply.winning_part().is_some() { Weight::Attack } else { Weight::Initiative };
    let rescue = defence::rescue(&mistake.better).filter(|_| !is_rescued);
    candidates.extend(defence.map(|words| Idea { weight, words }));
    candidates.extend(rescue.map(|words| Idea { weight: Weight::Initiative, words }));
    let Idea { weight, words } = candidates.into_iter().min_by_key(|idea| Reverse(idea.weight))?;
    let sentence = format!("{} was better: it {words}.", mistake.better.san(0..1));
    let plies = if weight == Weight::Result { mistake.better.moves.len() } else { 0 };
    Some(Point { weight, sentence, plies })
}

/// The greatest point about the move, and the greatest about the better one if it adds something.
fn main_points(mistake: &Mistake, harms: Vec<Point>, chance: Option<Point>) -> Vec<Point> {
    let mut harms = harms.into_iter();
    let Some(harm) = harms.next() else {
        return chance.or_else(|| better_idea(mistake)).into_iter().collect();
    };
    // The reason has to name any tactic that the motifs do, even beside a draw.
    if let Some(tactic) = harms.find(|it| it.weight >= Weight::Tactic) {
        return vec![harm, tactic];
    }
    let (first, second) = match chance {
        // Beside a missed mate, a mere threat or a lost pawn is not worth a word.
        Some(chance) if mistake.better.is_mate() && harm.weight < Weight::Result => (chance, None),
        Some(chance) if chance.weight > harm.weight => (chance, Some(harm)),
        chance => (harm, chance.or_else(|| better_idea(mistake))),
    };
    // Beside a tactic or a lost piece, a small thing only distracts.
    let second =
        second.filter(|second| first.weight < Weight::Tactic || second.weight >= Weight::Attack);
    [first].into_iter().chain(second).collect()
}

/// At most two sentences. Where the `points` are not the whole story, the scores are told too.
fn sentences(mistake: &Mistake, points: Vec<Point>) -> Vec<String> {
    let change = standing::change(mistake.mover(), mistake.best_score, mistake.played_score);
    let Some(greatest) = points.iter().map(|point| point.weight).max() else {
        return bare_line(mistake).into_iter().chain([change]).collect();
    };
    let mut sentences: Vec<_> = points.into_iter().map(|point| point.sentence).collect();
    if let [_, second] = &mut sentences[..] {
        *second = second.replacen("It misses", "It also misses", 1).replacen(
            "It allows",
            "It also allows",
            1,
        );
    } else if !greatest.is_decisive() {
        sentences.push(change);
    }
    sentences
}

/// What is left to say when nothing can be named.
fn bare_line(mistake: &Mistake) -> Option<String> {
    let reply = &mistake.reply;
    let side = reply.side();
    match reply.moves.len() {
        0 => None,
        1..BARE_PLIES => Some(format!("{side}'s best answer is {}.", reply.san(0..1))),
        _ => Some(format!(
            "{side}'s best answer is {}, and play may go on {}.",
            reply.san(0..1),
            reply.san(1..BARE_PLIES)
        )),
    }
}
