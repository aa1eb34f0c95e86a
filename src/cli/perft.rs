//! `engine perft`.

use std::io::{self, Write};
use std::time::Instant;

use super::arguments::PositionArgument;
use super::failure::Failure;
use crate::board::{MAX_PERFT_DEPTH, divided_perft, perft};
use crate::game::bench::speed_line;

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
    let mut total = 0;
    if arguments.divide && arguments.depth > 0 {
        let variant = position.implied_variant();
        let counts = divided_perft(&position, arguments.depth, variant, &|| false);
        for (name, count) in counts.unwrap_or_default() {
            writeln!(io::stdout(), "{name}: {count}")?;
            total += count;
        }
    } else {
        total = perft(&position, arguments.depth);
    }
    Ok(writeln!(io::stdout(), "{}", speed_line(total, started))?)
}
