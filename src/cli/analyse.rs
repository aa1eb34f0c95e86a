//! `engine analyse`.

use std::io::{self, Write};

use super::arguments::{LineArguments, TextOrJson};
use super::batch::EffortArguments;
use super::failure::Failure;
use crate::analysis::PositionAnalysis;
use crate::board::notation::PieceLetters;
use crate::game::Limits;

const DEFAULT_NODES: u64 = 2_000_000;

#[derive(clap::Args)]
#[command(after_help = "Without --nodes or --time, the position gets 2000000 nodes.")]
pub struct AnalyseArguments {
    #[command(flatten)]
    line: LineArguments,
    /// How many of the best moves to show
    #[arg(long, default_value = "3", value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    lines: u16,
    #[command(flatten)]
    effort: EffortArguments,
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

pub fn run(arguments: &AnalyseArguments) -> Result<(), Failure> {
    let record = arguments.line.record(&PieceLetters::ENGLISH)?;
    let mut engine = arguments.effort.engine()?;
    let limits = arguments.effort.limits(Limits::nodes(DEFAULT_NODES));
    engine.set_option("MultiPV", &arguments.lines.to_string())?;
    let mut analysis = PositionAnalysis::lines(&mut engine, record, &limits);
    engine.set_option("MultiPV", "1")?;
    analysis.find_threat(&mut engine, &limits);
    match arguments.format {
        TextOrJson::Text => write!(io::stdout(), "{analysis}")?,
        TextOrJson::Json => writeln!(io::stdout(), "{}", analysis.to_json())?,
    }
    Ok(())
}
