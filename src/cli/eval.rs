//! `engine eval`.

use std::io::{self, Write};

use super::arguments::{OptionArguments, PositionArgument};
use super::failure::Failure;
use crate::analysis::evaluation_lines;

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
    writeln!(out, "{}", evaluation_lines(&engine, &position).join("\n"))?;
    match engine.tablebase().and_then(|tablebase| tablebase.take_damage()) {
        Some(damage) => Err(damage.into()),
        None => Ok(()),
    }
}
