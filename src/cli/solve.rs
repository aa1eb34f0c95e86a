//! `engine solve`.

use std::io::{self, Write};
use std::time::Duration;

use super::Failure;
use super::batch::BatchArguments;
use crate::analysis::{self, Attempt};
use crate::formats::epd::{self, Problem};
use crate::formats::text::{self, LineError, Lines, counted, one_line};
use crate::game::{Engine, Limits};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

#[derive(clap::Args)]
#[command(after_help = "Without --nodes or --time, each position gets one second.")]
pub struct Arguments {
    #[command(flatten)]
    batch: BatchArguments,
    #[arg(long, default_value = "text")]
    format: Format,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let (batch, is_json) = (&arguments.batch, arguments.format == Format::Json);
    let lines = (1..)
        .zip(Lines::new(batch.open()?, epd::MAX_LINE_BYTES))
        .filter(|(_, line)| !line.as_ref().is_ok_and(|line| epd::is_blank(line)));
    let limits = batch.limits(Limits::time(Duration::from_secs(1)));
    let work = |engine: &mut Engine, (number, line): (u64, Result<String, LineError>)| {
        let problem = line.map(|line| Problem::parse(text::trim(&line)));
        (
            number,
            problem.map(|problem| {
                problem.map(|problem| Attempt::new(engine, problem, number, &limits))
            }),
        )
    };

    let (engines, mut out) = (batch.engines()?, io::stdout().lock());
    let (mut solved, mut total, mut unreadable) = (0, 0, 0);
    write!(out, "{}", if is_json { "{\"positions\":[" } else { "" })?;
    analysis::in_order(lines, engines, work, |(number, outcome)| {
        match outcome.map_err(|error| batch.unreadable(error))? {
            Ok(attempt) => {
                match arguments.format {
                    Format::Text => writeln!(out, "{attempt}")?,
                    Format::Json => {
                        write!(out, "{}\n{}", if total > 0 { "," } else { "" }, attempt.to_json())?
                    }
                }
                (solved, total) = (solved + usize::from(attempt.is_solved()), total + 1);
            }
            Err(error) => {
                unreadable += 1;
                writeln!(
                    io::stderr(),
                    "{}: line {number}: {}",
                    batch.name(),
                    one_line(&error.to_string())
                )?;
            }
        }
        Ok::<_, Failure>(())
    })?;
    match arguments.format {
        Format::Text => writeln!(out, "solved {solved} of {total}")?,
        Format::Json => writeln!(
            out,
            "\n],\"solved\":{solved},\"total\":{total},\"unreadable\":{unreadable}}}"
        )?,
    }
    match unreadable {
        0 => Ok(()),
        _ => Err(format!("{} could not be read", counted(unreadable, "line", "lines")).into()),
    }
}
