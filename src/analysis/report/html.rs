//! The HTML report: one file, with nothing to fetch. Each game is a block of data that the script
//! in `page/` reads only when it is opened, so a long report starts as soon as a short one.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde::Serialize;

use super::json;
use super::page_data::{DamagedHeading, Game, Heading};
use crate::analysis::review::GameReview;
use crate::analysis::review::player_summary::PlayerSummary;
use crate::board::Color;
use crate::formats::pgn::{Damage, GameText};

/// The files share one scope, and the last one starts the page.
pub const FOOTER: &str = concat!(
    "\n<script>\n\"use strict\";\n",
    include_str!("page/elements.js"),
    include_str!("page/board.js"),
    include_str!("page/panels.js"),
    include_str!("page/typed_move.js"),
    include_str!("page/exercise.js"),
    include_str!("page/viewer.js"),
    include_str!("page/index.js"),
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

/// One game in the page. The index reads only its `heading`.
fn block(heading: &impl Serialize, data: &impl Serialize) -> Markup {
    // With no `<` in it, no text can end the script element or open a comment there.
    let data = json::to_text(data).replace('<', "\\u003c");
    html! { script type="application/json" data-heading=(json::to_text(heading)) { (PreEscaped(data)) } }
}

pub fn game(number: u64, review: &GameReview, damage: &[Damage], reader: Option<Color>) -> Markup {
    block(&Heading::new(number, review), &Game::new(review, damage, reader))
}

pub fn damaged(game: &GameText, damage: &Damage) -> Markup {
    let heading = DamagedHeading { number: game.number, error: damage.to_string() };
    block(&heading, &game.text.trim())
}

pub fn summary(summary: &PlayerSummary) -> Markup {
    html! {
        template #summary {
            h1 { (summary.title()) }
            div.tables {
                @for table in summary.tables() {
                    div tabindex="0" {
                        table {
                            tr { @for name in table.header { th { (name) } } }
                            @for row in table.rows { tr { @for cell in row { td { (cell) } } } }
                        }
                    }
                }
            }
        }
    }
}
