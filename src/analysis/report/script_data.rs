//! A game as the report's script wants it; `page/data.d.ts` has the same shapes. The script knows
//! no rules of chess, so each move says which squares it changes.

use serde_json::{Value, json};

use super::json;
use crate::analysis::judging::judgement::{Judgement, winning_chances};
use crate::analysis::judging::scored_line::ScoredLine;
use crate::analysis::review::cleaning::prose;
use crate::analysis::review::{GameReview, MoveReview};
use crate::board::{Color, Move, Position};
use crate::formats::pgn::{Damage, Game, Movetext, Note, Turn};
use crate::game::ReportedScore;

fn player(game: &Game, color: Color) -> String {
    let name = game.tag(&color.to_string()).filter(|name| !["", "?"].contains(name));
    name.map_or(color.to_string(), str::to_owned)
}

pub fn heading(number: u64, review: &GameReview) -> Value {
    let accuracy = |color| review.summary(color).accuracy.map(f64::round);
    json!({
        "number": number,
        "players": Color::ALL.map(|color| player(&review.game, color)),
        "opening": review.opening.as_ref().map(ToString::to_string),
        "result": review.game.result(),
        "accuracy": Color::ALL.map(accuracy),
    })
}

pub fn game(review: &GameReview, damage: &[Damage], reader: Option<Color>) -> Value {
    let (game, start) = (&review.game, &review.game.start);
    let facts = ["Event", "Site", "Date"].into_iter().filter_map(|name| game.tag(name));
    let turns = game.main.turns.iter().zip(&review.moves);
    let piece = |(piece, square): (crate::board::Piece, _)| format!("{square}{}", piece.letter());
    json!({
        "facts": Vec::from_iter(facts.filter(|value| value.contains(char::is_alphanumeric))),
        "damage": Vec::from_iter(damage.iter().map(ToString::to_string)),
        "reader": reader.map(Color::index),
        "summaries": Color::ALL.map(|color| json::player(review, color)),
        "start": String::from_iter(start.placements().map(piece)),
        "firstPly": 2 * (u64::from(start.move_number()).max(1) - 1) + start.side_to_move().index() as u64,
        "score": score(review.moves.first().map_or(ReportedScore::DRAW, |first| first.best_eval)),
        "notes": notes(&game.main.leading_notes, start),
        "moves": Vec::from_iter(turns.map(|(turn, review)| one_move(turn, review))),
    })
}

fn score(for_white: ReportedScore) -> Value {
    let text = match for_white {
        ReportedScore::Mates(0) | ReportedScore::Mated(0) => "#".to_owned(),
        _ => for_white.in_words(),
    };
    json!([text, (winning_chances(for_white) * 10.0).round() / 10.0])
}

/// Such as `Nf3 g1-f3N`: the mover's square comes first, and its new one last.
fn step(position: &Position, mv: Option<Move>) -> String {
    let Some(mv) = mv else { return "-- ".to_owned() };
    let changes = position.changes(mv);
    let left = [Some(changes.removed), changes.also_removed].into_iter().flatten();
    let arrived = [changes.also_added, Some(changes.added)].into_iter().flatten();
    let left = left.map(|(_, square)| format!("{square}-"));
    let arrived = arrived.map(|(piece, square)| format!("{square}{}", piece.letter()));
    format!("{} {}", position.san(mv), String::from_iter(left.chain(arrived)))
}

fn steps(start: &Position, moves: &[Move]) -> Vec<String> {
    let line = Movetext::of(moves.iter().copied());
    line.walk(start).map(|(position, turn)| step(&position, turn.mv)).collect()
}

fn one_move(turn: &Turn, review: &MoveReview) -> Value {
    let position = &review.position;
    let mut data = json!({ "step": step(position, turn.mv), "score": score(review.eval) });
    let optional = [
        ("sign", Some(review.sign()).filter(|sign| !sign.is_empty()).map(Value::from)),
        (
            "threat",
            review
                .refutation()
                .first()
                .map(|&mv| step(&turn.position_after(position), Some(mv)).into()),
        ),
        ("clock", clock(&turn.notes).map(Value::from)),
        ("notes", Some(notes(&turn.notes, position)).filter(|it| !it.is_empty()).map(Value::from)),
        ("mark", review.verdict().map(|verdict| mark(turn, review, &verdict))),
    ];
    for (name, value) in optional {
        value.into_iter().for_each(|value| data[name] = value);
    }
    data
}

fn mark(turn: &Turn, review: &MoveReview, verdict: &str) -> Value {
    let (position, mover) = (&review.position, review.mover());
    let best = ScoredLine { score: review.best_eval.for_white(mover), line: Vec::new() };
    let attempt = |other: &ScoredLine| {
        // A mate on the spot has no equal.
        let is_slow = best.score == ReportedScore::Mates(1) && other.score != best.score;
        let is_good = Judgement::of(other.shortfall(&best)).is_none() && !is_slow;
        let line = steps(position, &other.line[..other.line.len().min(2)]);
        json!([line, score(other.after_first_move().for_white(mover)), is_good])
    };
    let kind = if review.is_only_move { "only" } else { Judgement::Inaccuracy.name() };
    let better = if review.is_criticised() { &review.best_line[..] } else { &[] };
    json!({
        "kind": review.fault.map_or(kind, Judgement::name),
        "verdict": verdict,
        "reason": review.reason(),
        "better": steps(position, better),
        "bestScore": score(review.best_eval),
        "refutation": steps(&turn.position_after(position), review.refutation()),
        "others": review.is_turning_point().then(|| Vec::from_iter(review.alternatives.iter().map(attempt))),
    })
}

/// The time left, from a `[%clk]` command.
fn clock(notes: &[Note]) -> Option<&str> {
    notes.iter().find_map(|note| {
        let Note::Comment(text) = note else { return None };
        Some(text.split_once("[%clk")?.1.split_once(']')?.0.trim())
    })
}

/// The user's comments, and their variations in parentheses.
fn notes(notes: &[Note], position: &Position) -> Vec<String> {
    let text = |note: &Note| match note {
        Note::Comment(text) | Note::OwnComment(text) => Some(prose(text)),
        Note::Variation(line) => Some(format!("({})", line.to_text(position))),
        Note::Nag(_) => None,
    };
    notes.iter().filter_map(text).filter(|text| !text.is_empty()).collect()
}
