//! `engine bench`.

use std::io::{self, Write};
use std::time::Instant;

use super::arguments::OptionArguments;
use super::failure::Failure;
use crate::board::{GameRecord, Position};
use crate::game::{Limits, MAX_DEPTH, Purpose, SearchControl, SearchRequest, nodes_per_second};

/// Openings, middlegames and endings, most of them from the engine's own games.
const POSITIONS: &str = include_str!("bench.fen");

#[derive(clap::Args)]
pub struct BenchArguments {
    /// The depth of each search
    #[arg(long, default_value_t = 14, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: u32,
    #[command(flatten)]
    options: OptionArguments,
}

pub fn run(arguments: &BenchArguments) -> Result<(), Failure> {
    let mut engine = arguments.options.engine()?;
    let mut nodes = 0;
    let started = Instant::now();
    for fen in POSITIONS.lines() {
        let record = GameRecord::new(Position::from_fen(fen)?);
        let request = SearchRequest::new(record, Limits::depth(arguments.depth), Purpose::Analyse);
        let control = SearchControl::new(Instant::now());
        engine.decide(&request, &control, drop);
        writeln!(io::stdout(), "{:>9}  {fen}", control.nodes())?;
        nodes += control.nodes();
    }
    Ok(print_speed(nodes, started)?)
}

/// The last line of `perft` and `bench`, in the form that testing frameworks read.
pub fn print_speed(nodes: u64, started: Instant) -> io::Result<()> {
    writeln!(io::stdout(), "{nodes} nodes {} nps", nodes_per_second(nodes, started.elapsed()))
}
