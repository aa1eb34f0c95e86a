//! Our notes in a PGN game: adding them, and telling them from the user's to remove them again.
//!
//! Ours are the `[%eval]` commands and the sentences that start with `Rocada:`. A `[%rocada $N]`
//! command marks a NAG that we added. All survive programs that merge comments or rewrap lines.

use super::judgement::Fault;
use super::review::{MoveReview, Review};
use crate::board::Color;
use crate::formats::pgn::{Game, Line, Note, Turn};
use crate::formats::text::counted;

const EVAL: &str = "[%eval ";
const OUR_NAG: &str = "[%rocada $";
const BETTER_LINE: &str = "Rocada: the better line.";
/// How each of our sentences starts. None has a full stop and a space inside it.
const SENTENCES: [&str; 7] = [
    "Rocada: inaccuracy",
    "Rocada: mistake",
    "Rocada: blunder",
    "Rocada: misses mate",
    "Rocada: allows mate",
    "Rocada: accuracy",
    "Rocada: the better line",
];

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
            .push(Note::Comment(format!("Rocada: accuracy of {}.", players.join("; of "))));
    }
    game
}

fn summary(review: &Review, color: Color) -> Option<String> {
    let summary = review.summary(color);
    let counts = Fault::ALL
        .map(|fault| counted(summary.faults[fault as usize], fault.name(), fault.plural()));
    Some(format!("{color} {:.1}% ({})", summary.accuracy?, counts.join(", ")))
}

fn add_to_turn(turn: &mut Turn, review: &MoveReview) {
    let mut comment = format!("{EVAL}{}]", review.eval);
    if let Some(nag) =
        review.fault().map(Fault::nag).filter(|&nag| !turn.notes.contains(&Note::Nag(nag)))
    {
        turn.notes.insert(0, Note::Nag(nag));
        comment += &format!(" {OUR_NAG}{nag}]");
    }
    if let Some(criticism) = review.criticism() {
        comment += &format!(" Rocada: {criticism}.");
        let mut line = Line::of(review.best_line.iter().copied());
        line.turns[0]
            .notes
            .push(Note::Comment(format!("{EVAL}{}] {BETTER_LINE}", review.best_eval)));
        turn.notes.push(Note::Variation(line));
    }
    let after_nags = turn.notes.iter().take_while(|note| matches!(note, Note::Nag(_))).count();
    match turn.notes.get_mut(after_nags) {
        Some(Note::Comment(users)) => *users = format!("{comment} {users}"),
        _ => turn.notes.insert(after_nags, Note::Comment(comment)),
    }
}

/// Removes our notes, and any other program's evaluations of the main line.
pub fn remove(game: &mut Game) {
    remove_from_comments(&mut game.main.preface);
    for turn in &mut game.main.turns {
        let is_ours = |nag: u8| mentions(&turn.notes, &format!("{OUR_NAG}{nag}]"));
        let our_nags: Vec<_> =
            Fault::ALL.map(Fault::nag).into_iter().filter(|&nag| is_ours(nag)).collect();
        turn.notes.retain_mut(|note| match note {
            Note::Nag(nag) => !our_nags.contains(nag),
            Note::Variation(line) => is_users_once_cleaned(line),
            Note::Comment(_) => true,
        });
        remove_from_comments(&mut turn.notes);
    }
}

/// A variation of ours stays only if the user has written in it.
fn is_users_once_cleaned(line: &mut Line) -> bool {
    let Some(first) = line.turns.first_mut().filter(|turn| mentions(&turn.notes, BETTER_LINE))
    else {
        return true;
    };
    remove_from_comments(&mut first.notes);
    !line.preface.is_empty() || line.turns.iter().any(|turn| !turn.notes.is_empty())
}

fn mentions(notes: &[Note], phrase: &str) -> bool {
    notes.iter().any(|note| matches!(note, Note::Comment(text) if text.contains(phrase)))
}

fn remove_from_comments(notes: &mut Vec<Note>) {
    notes.retain_mut(|note| {
        let Note::Comment(text) = note else { return true };
        let commands = [EVAL, OUR_NAG].map(|start| (start, "]"));
        let spans = commands.into_iter().chain(SENTENCES.map(|start| (start, ". ")));
        let rest = spans.fold(format!("{text} "), |text, (start, end)| without(&text, start, end));
        *text = rest.split_whitespace().collect::<Vec<_>>().join(" ");
        !text.is_empty()
    });
}

/// `text` without each span from `start` to `end`.
pub fn without(mut text: &str, start: &str, end: &str) -> String {
    let mut kept = String::new();
    while let Some((before, (_, after))) =
        text.split_once(start).and_then(|(before, rest)| Some((before, rest.split_once(end)?)))
    {
        kept.extend([before, " "]);
        text = after;
    }
    kept + text
}
