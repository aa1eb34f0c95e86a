//! Adding our notes to a PGN game. `cleaning` has to recognise whatever is written here.

use crate::analysis::review::cleaning::{
    BETTER_LINE, REFUTATION, claim_of_line, claim_of_nag, signed,
};
use crate::analysis::review::{GameReview, MoveReview};
use crate::board::{Color, Move};
use crate::formats::pgn::{Game, Movetext, Note, Turn};
use crate::formats::text::counted;
use crate::game::ReportedScore;

/// The game with our notes in it.
pub fn annotated(review: &GameReview) -> Game {
    let mut game = review.game.clone();
    for (turn, review) in game.main.turns.iter_mut().zip(&review.moves) {
        add_to_turn(turn, review);
    }
    let players: Vec<_> =
        Color::ALL.into_iter().filter_map(|color| summary_in_words(review, color)).collect();
    if !players.is_empty() {
        let text = format!("accuracy of {}.", players.join("; of "));
        game.main.leading_notes.push(Note::OwnComment(signed(&text)));
    }
    game
}

/// Such as `White 81.5% (1 inaccuracy, 0 mistakes, 1 blunder, mean centipawn loss 43)`.
pub fn summary_in_words(review: &GameReview, color: Color) -> Option<String> {
    let summary = review.summary(color);
    let counts = [
        counted(summary.inaccuracies, "inaccuracy", "inaccuracies"),
        counted(summary.mistakes, "mistake", "mistakes"),
        counted(summary.blunders, "blunder", "blunders"),
    ];
    let accuracy = summary.accuracy?;
    let loss = summary.mean_centipawn_loss?;
    Some(format!("{color} {accuracy:.1}% ({}, mean centipawn loss {loss:.0})", counts.join(", ")))
}

/// `[%eval]` has to be a number, so a tablebase win is named after it.
fn eval_comment(eval: ReportedScore) -> String {
    match eval.is_from_tablebase() {
        true => format!("[%eval {eval}] {}", signed(&format!("{}.", eval.in_words()))),
        false => format!("[%eval {eval}]"),
    }
}

fn add_to_turn(turn: &mut Turn, review: &MoveReview) {
    let mut comment = eval_comment(review.eval);
    if let Some(nag) = review.nag().filter(|_| turn.mark().is_none()) {
        turn.notes.insert(0, Note::Nag(nag));
        comment += &format!(" {}", claim_of_nag(nag));
    }
    if let Some((verdict, reason)) = review.verdict().zip(review.reason()) {
        let advice = review.advice().map_or(String::new(), |advice| format!(" {advice}"));
        comment += &format!(" {}", signed(&format!("{verdict}. {reason}{advice}")));
    }
    if review.is_criticised() {
        turn.notes.push(variation(review.best_line(), review.best_eval, BETTER_LINE));
    }
    // It starts with the move itself, since the game may have no next move to branch from.
    if let Some(mv) = turn.mv.filter(|_| review.is_criticised() && !review.refutation().is_empty())
    {
        turn.notes.push(variation(&[&[mv], review.refutation()].concat(), review.eval, REFUTATION));
    }
    let after_nags = turn.notes.iter().take_while(|note| matches!(note, Note::Nag(_))).count();
    turn.notes.insert(after_nags, Note::OwnComment(comment));
}

fn variation(moves: &[Move], eval: ReportedScore, heading: &str) -> Note {
    let mut line = Movetext::of(moves.iter().copied());
    let heading = format!("{} {} {heading}", eval_comment(eval), claim_of_line(&line));
    line.turns[0].notes.push(Note::OwnComment(heading));
    Note::Variation(line)
}
