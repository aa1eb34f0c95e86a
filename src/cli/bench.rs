//! `engine bench`.

use std::io::{self, Write};

use super::arguments::OptionArguments;
use super::failure::Failure;
use crate::game::{MAX_DEPTH, bench};

#[derive(clap::Args)]
pub struct BenchArguments {
    /// The depth of each search
    #[arg(long, default_value_t = bench::DEFAULT_DEPTH, value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_DEPTH)))]
    depth: u32,
    #[command(flatten)]
    options: OptionArguments,
}

pub fn run(arguments: &BenchArguments) -> Result<(), Failure> {
    let mut engine = arguments.options.engine()?;
    for line in bench::lines(&mut engine, arguments.depth) {
        writeln!(io::stdout(), "{line}")?;
    }
    Ok(())
}
