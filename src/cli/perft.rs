//! `engine perft`.

use std::io::{self, Write};
use std::time::Instant;

use super::arguments::PositionArgument;
use super::bench::print_speed;
use super::failure::Failure;
use crate::board::{MAX_PERFT_DEPTH, divided_perft, perft};

#[derive(clap::Args)]
pub struct PerftArguments {
    /// The length of the sequences, in half-moves
    #[arg(value_parser = clap::value_parser!(u32).range(0..=i64::from(MAX_PERFT_DEPTH)))]
    depth: u32,
    #[command(flatten)]
    position: PositionArgument,
    /// Also print the count after each first move
    #[arg(long)]
    divide: bool,
}

pub fn run(arguments: &PerftArguments) -> Result<(), Failure> {
    let position = arguments.position.get();
    let started = Instant::now();
    if !arguments.divide || arguments.depth == 0 {
        return Ok(print_speed(perft(&position, arguments.depth), started)?);
    }
    let counts = divided_perft(&position, arguments.depth, position.implied_variant(), &|| false);
    let mut total = 0;
    for (name, count) in counts.unwrap_or_default() {
        writeln!(io::stdout(), "{name}: {count}")?;
        total += count;
    }
    Ok(print_speed(total, started)?)
}
