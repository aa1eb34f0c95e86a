//! The HTML report: one file, with no scripts and nothing to fetch. The templates escape all text.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::labels::{anchor, label};
use super::{diagram, graph};
use crate::analysis::cleaning::prose;
use crate::analysis::judgement::Judgement;
use crate::analysis::review::{MoveReview, Review};
use crate::board::{Color, Position};
use crate::formats::pgn::{Damage, Game, GameText, Movetext, Note, Turn};

pub fn opening(title: &str) -> String {
    let opening = html! {
        (DOCTYPE) (PreEscaped("<html lang=\"en\">"))
        head {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { "Rocada: " (title) }
            style { (PreEscaped(include_str!("report.css"))) }
        }
        (PreEscaped("<body>")) (PreEscaped(include_str!("pieces.svg")))
    };
    opening.into_string()
}

pub fn damaged(game: &GameText, damage: &Damage) -> Markup {
    html! {
        article {
            h1 { "Game " (game.number) " is damaged" }
            p.blunder { (damage) }
            pre { (game.text.trim()) }
        }
    }
}

/// The id of the diagram for a move, or of the move itself if it has none.
fn is_turning_point(review: &MoveReview) -> bool {
    review.fault() >= Some(Judgement::Mistake)
        || review.missed_mate.or(review.allowed_mate).is_some()
}

fn player(game: &Game, color: Color) -> String {
    game.tag(&color.to_string())
        .filter(|name| !["", "?"].contains(name))
        .map_or(color.to_string(), str::to_owned)
}

pub fn game(number: u64, review: &Review, damage: &[Damage]) -> Markup {
    let game = &review.game;
    let is_known = |value: &&str| value.contains(char::is_alphanumeric);
    let facts: Vec<_> = ["Event", "Site", "Date"]
        .into_iter()
        .filter_map(|name| game.tag(name))
        .filter(is_known)
        .collect();
    let turns = || game.main.turns.iter().zip(&review.moves).enumerate();
    html! {
        article {
            h1 { (player(game, Color::White)) " – " (player(game, Color::Black)) " " span.result { (game.result()) } }
            p.facts { "Game " (number) @for fact in facts { " · " (fact) } }
            @for damage in damage { p.blunder { (damage) } }
            (summaries(review))
            @if !review.moves.is_empty() { (graph::graph(number, &review.moves)) }
            @if review.moves.iter().any(is_turning_point) {
                h2 { "Turning points" }
                div.points {
                    @for (ply, (turn, review)) in turns().filter(|(_, (_, review))| is_turning_point(review)) {
                        (turning_point(&anchor(number, ply), turn, review))
                    }
                }
            }
            h2 { "Moves" }
            p.moves {
                (users_notes(&game.main.preface, &game.start))
                @for (ply, (turn, review)) in turns() { (one_move(&anchor(number, ply), turn, review)) }
                b { (game.result()) }
            }
        }
    }
}

fn summaries(review: &Review) -> Markup {
    html! {
        table {
            tr { th { "Player" } th { "Accuracy" } @for fault in Judgement::ALL { th.(fault.name()) { (fault.plural()) } } }
            @for color in Color::ALL {
                @let summary = review.summary(color);
                tr {
                    td { (player(&review.game, color)) }
                    td { (summary.accuracy.map_or("–".to_owned(), |accuracy| format!("{accuracy:.1}%"))) }
                    @for count in summary.faults { td { (count) } }
                }
            }
        }
    }
}

fn turning_point(id: &str, turn: &Turn, review: &MoveReview) -> Markup {
    html! {
        figure id=(id) {
            (diagram::diagram(&review.position, turn.mv, review.best_line.first().copied()))
            figcaption {
                p { b.played { (label(review)) } " " (format!("{:+}", review.eval)) ": " (review.criticism().unwrap_or_default()) "." }
                p { b.better { "Better" } " " (format!("{:+}", review.best_eval)) ": " (better_line(review)) }
            }
        }
    }
}

fn better_line(review: &MoveReview) -> String {
    Movetext::of(review.best_line.iter().copied())
        .to_text(&review.position)
        .replace(". ", ".\u{a0}")
}

fn one_move(id: &str, turn: &Turn, review: &MoveReview) -> Markup {
    let class = review.fault().map_or("sound", Judgement::name);
    let is_bare = review.position.side_to_move() == Color::Black && review.fault().is_none();
    let text = if is_bare {
        [&review.san, review.users_mark.unwrap_or("")].concat()
    } else {
        label(review)
    };
    let eval = format!("{:+}", review.eval);
    html! {
        @if is_turning_point(review) {
            a.(class) href={ "#" (id) } title=(eval) { (text) }
        } @else {
            span.(class) id=(id) title=(eval) { (text) }
            @if review.fault().is_some() { " " span.aside { "(better: " (better_line(review)) ")" } }
        }
        " " (users_notes(&turn.notes, &review.position))
    }
}

fn users_notes(notes: &[Note], position: &Position) -> Markup {
    html! {
        @for note in notes {
            @match note {
                Note::Comment(text) | Note::Remark(text) => { @if !prose(text).is_empty() { q { (prose(text)) } " " } }
                Note::Variation(line) => { span.aside { "(" (line.to_text(position)) ")" } " " }
                Note::Nag(_) => {}
            }
        }
    }
}
