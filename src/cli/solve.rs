//! `engine solve`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use super::arguments::TextOrJson;
use super::batch::BatchArguments;
use super::failure::{CliError, Failure};
use super::jobs;
use super::source::{BAD_BYTES, ReadingArguments};
use crate::analysis::SolveResult;
use crate::formats::epd::{self, Problem};
use crate::formats::text::{self, LineError, Lines};
use crate::game::{Engine, Limits};

#[derive(clap::Args)]
#[command(after_help = "Without --nodes or --time, each position gets one second.")]
pub struct SolveArguments {
    /// The file to read; - is stdin
    file: PathBuf,
    #[command(flatten)]
    reading: ReadingArguments,
    #[command(flatten)]
    batch: BatchArguments,
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

pub fn run(arguments: &SolveArguments) -> Result<(), Failure> {
    let SolveArguments { file, reading, batch, format } = arguments;
    let source = reading.source(file);
    let is_json = *format == TextOrJson::Json;
    let mut lines = (1..)
        .zip(Lines::new(source.open("solve")?, epd::MAX_LINE_BYTES))
        .filter(|(_, line)| !line.as_ref().is_ok_and(|line| epd::is_blank(line)))
        .inspect(|(number, line)| {
            if line.as_ref().is_ok_and(|line| line.contains(char::REPLACEMENT_CHARACTER)) {
                source.report(format_args!("line {number}: {BAD_BYTES}"));
            }
        })
        .peekable();
    if lines.peek().is_none() {
        return Err(source.unreadable("it is empty, or holds only comments"));
    }
    let limits = batch.limits(Limits::time(Duration::from_secs(1)));
    let work = |engine: &mut Engine, (number, line): (u64, Result<String, LineError>)| {
        let outcome = line.map(|line| {
            let problem = Problem::parse(text::trim(&line), reading.letters());
            problem.map(|problem| SolveResult::new(engine, problem, number, &limits))
        });
        (number, outcome)
    };

    let engines = batch.engines()?;
    let mut out = io::stdout().lock();
    let mut solved = 0;
    let mut total = 0;
    let mut unreadable = 0;
    write!(out, "{}", if is_json { "{\"positions\":[" } else { "" })?;
    jobs::in_order(lines, engines, work, |(number, outcome)| {
        match outcome.map_err(|error| source.unreadable(error))? {
            Ok(attempt) => {
                match format {
                    TextOrJson::Text => writeln!(out, "{attempt}")?,
                    TextOrJson::Json => {
                        let json = text::printable(&attempt.to_json());
                        write!(out, "{}\n{json}", if total > 0 { "," } else { "" })?;
                    }
                }
                solved += usize::from(attempt.is_solved());
                total += 1;
            }
            Err(error) => {
                unreadable += 1;
                source.report(format_args!("line {number}: {error}"));
            }
        }
        Ok::<_, Failure>(())
    })?;
    match format {
        TextOrJson::Text => writeln!(out, "solved {solved} of {total}")?,
        TextOrJson::Json => writeln!(
            out,
            "\n],\"solved\":{solved},\"total\":{total},\"unreadable\":{unreadable}}}"
        )?,
    }
    match unreadable {
        0 => Ok(()),
        _ => Err(CliError::UnreadableLines(unreadable).into()),
    }
}
