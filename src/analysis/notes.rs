//! Adding our notes to a PGN game. `cleaning` has to recognise whatever is written here.

use super::cleaning::{BETTER_LINE, SIGNATURE, claim_of_line, claim_of_nag};
use super::judgement::Judgement;
use super::review::{MoveReview, Review};
use crate::board::Color;
use crate::formats::pgn::{Game, Movetext, Note, Turn};
use crate::formats::text::counted;

/// The game with our notes in it.
pub fn added(review: &Review) -> Game {
    let mut game = review.game.clone();
    for (turn, review) in game.main.turns.iter_mut().zip(&review.moves) {
        add_to_turn(turn, review);
    }
    let players: Vec<_> =
        Color::ALL.into_iter().filter_map(|color| summary(review, color)).collect();
    if !players.is_empty() {
        game.main
            .preface
            .push(Note::Remark(format!("{SIGNATURE} accuracy of {}.", players.join("; of "))));
    }
    game
}

fn summary(review: &Review, color: Color) -> Option<String> {
    let summary = review.summary(color);
    let counts = Judgement::ALL
        .map(|fault| counted(summary.faults[fault as usize], fault.name(), fault.plural()));
    Some(format!("{color} {:.1}% ({})", summary.accuracy?, counts.join(", ")))
}

fn add_to_turn(turn: &mut Turn, review: &MoveReview) {
    let mut comment = format!("[%eval {}]", review.eval);
    if let Some(nag) = review.fault().map(Judgement::nag).filter(|_| turn.mark().is_none()) {
        turn.notes.insert(0, Note::Nag(nag));
        comment += &format!(" {}", claim_of_nag(nag));
    }
    if let Some(criticism) = review.criticism() {
        comment += &format!(" {SIGNATURE} {criticism}.");
        let mut line = Movetext::of(review.best_line.iter().copied());
        let heading =
            format!("[%eval {}] {} {BETTER_LINE}", review.best_eval, claim_of_line(&line));
        line.turns[0].notes.push(Note::Remark(heading));
        turn.notes.push(Note::Variation(line));
    }
    let after_nags = turn.notes.iter().take_while(|note| matches!(note, Note::Nag(_))).count();
    turn.notes.insert(after_nags, Note::Remark(comment));
}
