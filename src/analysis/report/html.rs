//! The HTML report: one file, with nothing to fetch. Each game is a block of data that the script
//! in `page/` reads only when it is opened, so a long report starts as soon as a short one.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::{Value, json};

use super::script_data;
use crate::analysis::review::GameReview;
use crate::analysis::review::player_summary::PlayerSummary;
use crate::board::Color;
use crate::formats::pgn::{Damage, GameText};

/// The files share one scope, and the last one starts the page.
pub const CLOSING: &str = concat!(
    "\n<script>\n\"use strict\";\n",
    include_str!("page/elements.js"),
    include_str!("page/board.js"),
    include_str!("page/panels.js"),
    include_str!("page/drill.js"),
    include_str!("page/viewer.js"),
    include_str!("page/index.js"),
    "</script></body></html>\n",
);

const POLICY: &str =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

pub fn opening(title: &str) -> String {
    let opening = html! {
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
    opening.into_string()
}

/// `heading` is all that the index reads.
fn block(heading: &Value, data: &Value) -> Markup {
    // With no `<` in it, no text can end the script element or open a comment there.
    let data = data.to_string().replace('<', "\\u003c");
    html! { script type="application/json" data-heading=(heading) { (PreEscaped(data)) } }
}

pub fn game(number: u64, review: &GameReview, damage: &[Damage], reader: Option<Color>) -> Markup {
    block(&script_data::heading(number, review), &script_data::game(review, damage, reader))
}

pub fn damaged(game: &GameText, damage: &Damage) -> Markup {
    let heading = json!({ "number": game.number, "error": damage.to_string() });
    block(&heading, &json!(game.text.trim()))
}

pub fn summary(summary: &PlayerSummary) -> Markup {
    html! {
        template #dossier {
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
