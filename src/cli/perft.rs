//! `engine perft`.

use std::io::{self, Write};
use std::time::Instant;

use super::arguments::PositionArgument;
use super::bench::print_speed;
use super::failure::Failure;
use crate::board::{Move, perft};

#[derive(clap::Args)]
pub struct PerftArguments {
    /// The length of the sequences, in half-moves
    #[arg(value_parser = clap::value_parser!(u32).range(0..=20))]
    depth: u32,
    #[command(flatten)]
    position: PositionArgument,
    /// Also print the count after each first move
    #[arg(long)]
    divide: bool,
}

pub fn run(arguments: &PerftArguments) -> Result<(), Failure> {
    let (position, started) = (arguments.position.get(), Instant::now());
    if !arguments.divide || arguments.depth == 0 {
        return Ok(print_speed(perft(&position, arguments.depth), started)?);
    }
    let named = |mv: Move| (mv.coordinates(position.implied_variant()), mv);
    let mut moves: Vec<_> = position.legal_moves().into_iter().map(named).collect();
    moves.sort_by(|left, right| left.0.cmp(&right.0));
    let mut total = 0;
    for (name, mv) in moves {
        let count = perft(&position.after(mv), arguments.depth - 1);
        writeln!(io::stdout(), "{name}: {count}")?;
        total += count;
    }
    Ok(print_speed(total, started)?)
}
