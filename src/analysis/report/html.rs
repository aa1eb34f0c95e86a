//! The HTML report: one file, with nothing to fetch. Each game is a block of data that the script
//! in `page/` reads only when it is opened, so a long report starts as soon as a short one.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde::Serialize;

use super::context::GameContext;
use super::heading::Heading;
use super::json;
use super::page_data::Game;
use super::player_data::{Player, Repertoires};
use crate::analysis::player::summary::PlayerSummary;
use crate::analysis::review::GameReview;
use crate::formats::pgn::{Damage, GameText};

/// The files share one scope, and the last one starts the page.
pub const FOOTER: &str = concat!(
    "\n<script>\n\"use strict\";\n",
    include_str!("page/elements.js"),
    include_str!("page/address.js"),
    include_str!("page/board.js"),
    include_str!("page/pointer.js"),
    include_str!("page/panels.js"),
    include_str!("page/move_list.js"),
    include_str!("page/typed_move.js"),
    include_str!("page/exercise.js"),
    include_str!("page/viewer.js"),
    include_str!("page/selection.js"),
    include_str!("page/player.js"),
    include_str!("page/tree.js"),
    include_str!("page/index.js"),
    include_str!("page/main.js"),
    "</script></body></html>\n",
);

const POLICY: &str =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

pub fn header(title: &str) -> String {
    let header = html! {
        (DOCTYPE) (PreEscaped("<html lang=\"en\">"))
        head {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="Content-Security-Policy" content=(POLICY);
            link rel="icon" href="data:,";
            title { "Rocada: " (title) }
            style { (PreEscaped(include_str!("page/report.css"))) }
        }
        (PreEscaped("<body>")) (PreEscaped(include_str!("page/pieces.svg")))
        noscript { "This report needs JavaScript. The same notes can be written as PGN." }
        main {}
    };
    header.into_string()
}

/// With no `<` in it, no text can end the script element or open a comment there.
fn script_text(data: &impl Serialize) -> PreEscaped<String> {
    PreEscaped(json::to_text(data).replace('<', "\\u003c"))
}

/// One game in the page. The index reads only its `heading`.
fn block(heading: &Heading, data: &impl Serialize) -> Markup {
    html! { script type="application/json" data-heading=(json::to_text(heading)) { (script_text(data)) } }
}

pub fn game(review: &GameReview, context: &GameContext) -> Markup {
    block(&Heading::new(review, context), &Game::new(review, context))
}

pub fn damaged(game: &GameText, damage: &Damage) -> Markup {
    block(&Heading::of_unread_game(game, damage), &game.text.trim())
}

pub fn summary(summary: &PlayerSummary) -> Markup {
    html! {
        script #player type="application/json" { (script_text(&Player::new(summary))) }
        script #repertoires type="application/json" { (script_text(&Repertoires::new(summary))) }
    }
}
