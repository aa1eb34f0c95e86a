//! `engine annotate`.

use std::fs::{self, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use same_file::Handle;

use super::Failure;
use super::batch::BatchArguments;
use crate::analysis::{self, Format, Review};
use crate::formats::files::{self, Replacement};
use crate::formats::pgn::{GameText, Games};
use crate::formats::text::{counted, one_line};
use crate::game::{Engine, Limits};

const DEFAULT_NODES: u64 = 200_000;

#[derive(clap::Args)]
#[command(after_help = "Without --nodes or --time, each position gets 200000 nodes.")]
pub struct Arguments {
    #[command(flatten)]
    batch: BatchArguments,
    #[arg(long, default_value = "pgn")]
    format: Format,
    /// Write to FILE, which appears only once it is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Take only every Nth game, starting with the Kth
    #[arg(long, default_value = "1/1", value_name = "K/N", value_parser = parse_shard)]
    shard: (u64, u64),
}

fn parse_shard(text: &str) -> Result<(u64, u64), &'static str> {
    let numbers = text.split_once('/').and_then(|(k, n)| Some((k.parse().ok()?, n.parse().ok()?)));
    numbers.filter(|&(k, n)| 1 <= k && k <= n).ok_or("it takes K/N with K from 1 to N, such as 2/8")
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let damaged = match &arguments.output {
        Some(path) if path != Path::new("-") => {
            annotate_to_file(arguments, path).map_err(|error| {
                match error.downcast::<io::Error>() {
                    Ok(error) => {
                        format!("cannot write {}: {}", path.display(), files::describe(&error))
                            .into()
                    }
                    Err(other) => other,
                }
            })?
        }
        _ => annotate(arguments, &mut BufWriter::new(io::stdout()))?,
    };
    match damaged {
        0 => Ok(()),
        _ => Err(format!(
            "{} not annotated",
            counted(damaged, "damaged game was", "damaged games were")
        )
        .into()),
    }
}

fn annotate_to_file(arguments: &Arguments, path: &Path) -> Result<usize, Failure> {
    // A device or a pipe cannot be replaced, and holds nothing to lose.
    if fs::metadata(path).is_ok_and(|target| !target.is_file()) {
        return annotate(
            arguments,
            &mut BufWriter::new(OpenOptions::new().write(true).open(path)?),
        );
    }
    let batch = &arguments.batch;
    let is_input = |target| match batch.is_stdin() {
        true => Handle::stdin().is_ok_and(|input| input == target),
        false => {
            batch.file.is_file()
                && Handle::from_path(&batch.file).is_ok_and(|input| input == target)
        }
    };
    if Handle::from_path(path).is_ok_and(is_input) {
        return Err(io::Error::other("it is the input file").into());
    }
    let mut file = Replacement::begin(path)?;
    let damaged = annotate(arguments, &mut file)?;
    file.finish()?;
    Ok(damaged)
}

/// Returns the number of damaged games.
fn annotate(arguments: &Arguments, out: &mut impl Write) -> Result<usize, Failure> {
    let Arguments { batch, format, shard: (first, stride), .. } = arguments;
    let is_ours = |game: &GameText| (game.number - 1) % stride == first - 1;
    let games = Games::new(batch.open()?).filter(|game| game.as_ref().map_or(true, is_ours));
    let limits = batch.limits(Limits::nodes(DEFAULT_NODES));
    let work = |engine: &mut Engine, text: GameText| {
        let review = text.parse().map(|game| Review::new(engine, game, &limits));
        (format.game(&text, &review), review.err(), text)
    };

    let engines = batch.engines()?;
    let progress = progress_bar(batch, *stride);
    let (mut count, mut damaged) = (0, 0);
    out.write_all(format.opening(&batch.name()).as_bytes())?;
    analysis::in_order(
        games,
        engines,
        |engine, game| game.map(|game| work(engine, game)),
        |outcome| {
            let (report, damage, text) = outcome.map_err(|error| batch.unreadable(error))?;
            progress.suspend(|| {
                if let Some(damage) = damage {
                    damaged += 1;
                    writeln!(
                        io::stderr(),
                        "{}: game {}, {}",
                        batch.name(),
                        text.number,
                        one_line(&damage.to_string())
                    )?;
                }
                write!(out, "{}{report}", if count > 0 { format.separator() } else { "" })?;
                out.flush()
            })?;
            count += 1;
            progress.set_message(counted(count, "game", "games"));
            progress.inc(text.text.len() as u64);
            Ok::<_, Failure>(())
        },
    )?;
    progress.finish_and_clear();
    if count == 0 {
        writeln!(io::stderr(), "{}: there is no game to annotate", batch.name())?;
    }
    out.write_all(format.closing().as_bytes())?;
    out.flush()?;
    Ok(damaged)
}

/// It is drawn on stderr, and only if that is a terminal.
fn progress_bar(batch: &BatchArguments, shards: u64) -> ProgressBar {
    let size = fs::metadata(&batch.file).ok().filter(|file| file.is_file() && !batch.is_stdin());
    let (bar, template) = match size {
        Some(file) => (ProgressBar::new(file.len() / shards), "{bar:30} {msg}, {eta} left"),
        None => (ProgressBar::no_length(), "{spinner} {msg}"),
    };
    bar.set_style(ProgressStyle::with_template(template).expect("the template is well formed"));
    bar.set_message("0 games");
    bar
}
