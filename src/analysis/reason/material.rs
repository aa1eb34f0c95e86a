//! The mate or the material that a move allows or misses, and what in the move is the cause.

use super::draws::is_drawn;
use super::features::{kind_on, name_on, pieces, reach, safe_squares, value_on, with_move};
use super::gains;
use super::mistake::Mistake;
use super::point::{Point, Weight};
use super::tactics::{self, Motif};
use super::variation::Variation;
use crate::analysis::judging::scored_line::LINE_PLIES;
use crate::board::Square;

/// A gain that takes over three plies is told only if the score falls by so many centipawns for
/// each pawn of it. Otherwise the loser has something in return that the sentence would hide.
const CENTIPAWNS_PER_PAWN: i32 = 50;

fn fits_the_score(line: &Variation, mistake: &Mistake) -> bool {
    let fall = mistake.best_score.as_centipawns() - mistake.played_score.as_centipawns();
    line.is_mate() || line.moves.len() <= 3 || fall >= CENTIPAWNS_PER_PAWN * line.value()
}

/// What the reply wins. A tactic is always told, and a plain gain only if it is this move's doing.
pub fn allowed(mistake: &Mistake) -> Option<Point> {
    let line = mistake.reply.winning_part()?;
    let has_tactic = gains::has_tactic(&line);
    let is_new =
        value_beyond(&line, &mistake.better, mistake) > 0 && fits_the_score(&line, mistake);
    if !is_new && !has_tactic {
        return None;
    }
    let sentence = with_cause(mistake, &line)
        .or_else(|| gains::piece_left_hanging(&line))
        .unwrap_or_else(|| format!("It allows {}.", gains::describe(&line)));
    let least = if has_tactic { Weight::Tactic } else { Weight::Pawn };
    Some(Point {
        weight: Weight::of_gain(line.value()).max(least),
        sentence,
        plies: line.moves.len(),
    })
}

/// A piece that the reply takes for nothing at first, in a line that then evens out.
pub fn piece_left_to_capture(mistake: &Mistake) -> Option<Point> {
    let reply = &mistake.reply;
    let capture = *reply.moves.first()?;
    let square = capture.to();
    let is_free_piece = square != mistake.mv.to()
        && pieces(reply.start(), mistake.mover()).has(square)
        && reply.start().see_at_least(capture, 250);
    let is_saved_by_best = mistake.better.capture_of(square, 0).is_none_or(|ply| ply > 1);
    let exchange = reply.until_quiet(2);
    if !is_free_piece
        || !is_saved_by_best
        || exchange.final_gain() < 0
        || reply.winning_part().is_some()
    {
        return None;
    }
    let plies = exchange.moves.len();
    let rest = match plies > 1 && exchange.final_gain() == 0 {
        true => format!(", and {} only evens the material", exchange.san(1..plies)),
        false => String::new(),
    };
    Some(Point {
        weight: Weight::Material(value_on(reply.start(), square)),
        sentence: format!(
            "It leaves {} to {}{rest}.",
            name_on(reply.start(), square),
            reply.san(0..1)
        ),
        plies,
    })
}

/// What the better move wins, unless the played one wins as much.
pub fn missed_line(mistake: &Mistake) -> Option<Variation> {
    let line = mistake.better.winning_part()?;
    let takes_the_same = line.moves[0].to() == mistake.mv.to() && line.value() <= line.gain(1);
    // A pawn or two that are far off are not the point, least of all in a line that only draws.
    let least = if is_drawn(mistake.best_score) { 3 } else { 2 };
    let is_remote_pawn = line.value() < least && line.moves.len() > 3;
    let is_new = value_beyond(&line, &mistake.reply, mistake) > 0 && fits_the_score(&line, mistake);
    // A long line that begins quietly gives the opponent too many choices to call it a win.
    let is_slow = !line.is_mate()
        && line.moves.len() > gains::MAX_SPELT_PLIES
        && !line.checks(0)
        && !line.start().is_noisy(line.moves[0]);
    (is_new && !takes_the_same && !is_remote_pawn && !is_slow).then_some(line)
}

pub fn missed(mistake: &Mistake) -> Option<Point> {
    let line = missed_line(mistake)?;
    // To take back is to win nothing.
    let words = if mistake.record.is_recapture(line.moves[0]) && line.value() <= line.gain(1) {
        format!("the recapture {}", line.san(0..1))
    } else {
        gains::describe(&line)
    };
    let weight = Weight::of_gain(line.value());
    Some(Point { weight, sentence: format!("It misses {words}."), plies: line.moves.len() })
}

/// The value of a winning `line`, less what its winner gets in the `other` line too.
fn value_beyond(line: &Variation, other: &Variation, mistake: &Mistake) -> i32 {
    if line.is_mate() {
        return line.value();
    }
    let others_gain = other.until_quiet(LINE_PLIES).counted_from(mistake.before()).final_gain();
    line.value() + others_gain.min(0)
}

/// A sentence on a winning `line` that also says how the move made it possible.
fn with_cause(mistake: &Mistake, line: &Variation) -> Option<String> {
    let words = gains::describe(line);
    let trap = tactics::find(line).into_iter().find(|tactic| tactic.motif == Motif::TrappedPiece);
    let retreat = trap.and_then(|trap| blocked_retreat(mistake, trap.targets[0]));
    if let Some(cause) = retreat.or_else(|| dropped_guard(mistake, line)) {
        return Some(format!("It {cause}, and so allows {words}."));
    }
    let threat = mistake.evidence.old_threat.as_ref()?;
    // If the moved piece falls, the move has made a new threat out of the old one.
    if threat.moves[0] != line.moves[0] || line.capture_of(mistake.mv.to(), 0).is_some() {
        return None;
    }
    Some(match gains::piece_left_hanging(line) {
        Some(sentence) => sentence.replacen("This leaves", "It ignores the threat, and leaves", 1),
        None => format!("It ignores the threat of {words}."),
    })
}

/// The move takes a square from the piece on `trapped`, which has not moved.
pub fn blocked_retreat(mistake: &Mistake, trapped: Square) -> Option<String> {
    let before = mistake.before();
    let square = mistake.mv.to();
    let is_blocked = pieces(before, mistake.mover()).has(trapped)
        && trapped != mistake.mv.from()
        && safe_squares(before, trapped)?.has(square);
    is_blocked.then(|| format!("blocks the {}'s retreat to {square}", kind_on(before, trapped)))
}

/// The moved piece was what kept the first move of the `line` from working.
fn dropped_guard(mistake: &Mistake, line: &Variation) -> Option<String> {
    let before = mistake.before();
    let mv = mistake.mv;
    let reply = line.moves[0];
    let square = reply.to();
    let passed = with_move(before, line.side())?;
    let was_guard = reach(before, mv.from()).has(square)
        && !mv.is_castling()
        && square != mv.to()
        && !reach(mistake.after(), mv.to()).has(square)
        && passed.is_legal(reply)
        && !passed.see_at_least(reply, i32::from(passed.is_noisy(reply)))
        && mistake.after().see_at_least(reply, 0);
    let guarded = match before.piece_at(square) {
        Some(_) => name_on(before, square),
        None => square.to_string(),
    };
    was_guard.then(|| format!("moves the {} that guarded {guarded}", kind_on(before, mv.from())))
}
