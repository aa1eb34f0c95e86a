//! `engine eval`.

use std::io::{self, Write};

use super::arguments::{OptionArguments, PositionArgument};
use super::failure::Failure;
use crate::board::Color;
use crate::game::ReportedScore;
use crate::game::eval::classic::{Term, Terms};
use crate::game::eval::nnue::Kernel;

#[derive(clap::Args)]
pub struct EvalArguments {
    #[command(flatten)]
    position: PositionArgument,
    #[command(flatten)]
    options: OptionArguments,
}

pub fn run(arguments: &EvalArguments) -> Result<(), Failure> {
    let position = arguments.position.get();
    let engine = arguments.options.engine()?;
    let mut out = io::stdout().lock();
    writeln!(out, "{}\n{}\n", position.diagram(), position.fen())?;

    let [white, black] = Color::ALL.map(|color| Terms::of(&position, color));
    let terms = Term::ALL.iter().map(|&term| (term.name(), white.get(term), black.get(term)));
    writeln!(out, "{:<22}{:>7}{:>7}{:>12}", "term", "White", "Black", "difference")?;
    for (name, white, black) in terms.chain([("total", white.total(), black.total())]) {
        writeln!(out, "{name:<22}{white:>7}{black:>7}{:>12}", white - black)?;
    }

    let classic = ReportedScore::Centipawns(white.total() - black.total());
    let network = engine.network_score(&position).for_white(position.side_to_move());
    writeln!(out, "\nclassic {classic:+} for White")?;
    writeln!(out, "network {network:+} for White ({} kernel)", Kernel::fastest().name())?;
    let Some(tablebase) = engine.tablebase() else { return Ok(()) };
    if let Some((wdl, dtz)) = tablebase.wdl(&position).zip(tablebase.dtz(&position)) {
        writeln!(out, "tablebase wdl {} dtz {} for the side to move", wdl.number(), dtz.plies)?;
    }
    if let Some(damage) = tablebase.take_damage() {
        return Err(damage.into());
    }
    Ok(())
}
