//! A position's static evaluation, as `engine eval` and UCI's `eval` show it.

use crate::board::{Color, Position};
use crate::game::eval::classic::{Term, Terms};
use crate::game::eval::nnue::Kernel;
use crate::game::{Engine, ReportedScore};

/// A table of the classic terms, the scores of both evaluators, and what a tablebase knows.
pub fn evaluation_lines(engine: &Engine, position: &Position) -> Vec<String> {
    let [white, black] = Color::ALL.map(|color| Terms::of(position, color));
    let terms = Term::ALL.iter().map(|&term| (term.name(), white.get(term), black.get(term)));
    let mut lines = vec![format!("{:<22}{:>7}{:>7}{:>12}", "term", "White", "Black", "difference")];
    for (name, white, black) in terms.chain([("total", white.total(), black.total())]) {
        lines.push(format!("{name:<22}{white:>7}{black:>7}{:>12}", white - black));
    }

    let classic = ReportedScore::Centipawns(white.total() - black.total());
    let network = engine.network_score(position).for_white(position.side_to_move());
    lines.push(String::new());
    lines.push(format!("classic {classic:+} for White"));
    lines.push(format!("network {network:+} for White ({} kernel)", Kernel::fastest().name()));
    if let Some(tablebase) = engine.tablebase()
        && let Some((wdl, dtz)) = tablebase.wdl(position).zip(tablebase.dtz(position))
    {
        lines.push(format!(
            "tablebase wdl {} dtz {} for the side to move",
            wdl.number(),
            dtz.plies
        ));
    }
    lines
}
