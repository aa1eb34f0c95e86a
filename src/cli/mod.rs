//! The command line of `engine`.

mod annotate;
mod batch;
mod bench;
mod destination;
mod eval;
mod genfens;
mod options;
mod perft;
mod play;
mod solve;
mod source;
#[cfg(feature = "tune")]
mod spsa;
mod starts;
#[cfg(feature = "tune")]
mod tune;

use std::error::Error;
use std::ffi::OsString;
use std::fs::OpenOptions;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::thread;
use std::time::Instant;

use clap::{Parser, Subcommand};
use simplelog::{ConfigBuilder, LevelFilter, WriteLogger};

use crate::board::Position;
use crate::board::notation::PieceLetters;
use crate::facade;
use crate::formats::files;
use crate::game::options::DEFAULT_HASH_MEGABYTES;
use crate::game::{Engine, STACK_BYTES, nodes_per_second};

type Failure = Box<dyn Error + Send + Sync>;

/// Rocada, a chess engine. Without a command it speaks XBoard or UCI on stdin and stdout.
#[derive(Parser)]
#[command(name = "engine", version)]
struct Arguments {
    /// Append the dialogue and the engine's decisions to FILE
    #[arg(long, global = true, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play chess in the terminal
    Play(play::Arguments),
    /// List the finished terminal games, newest first
    Logs(play::DatabaseArgument),
    /// Write terminal games as PGN
    Export(play::ExportArguments),
    /// Mark the mistakes in the games of a PGN file
    Annotate(annotate::Arguments),
    /// Solve the positions of an EPD test suite
    Solve(solve::Arguments),
    /// Show a position's classic terms and the network's score
    Eval(eval::Arguments),
    /// List the options of both protocols
    Options,
    /// Count the legal move sequences of a given length
    Perft(perft::Arguments),
    /// Search fixed positions; the node count identifies the search and the network
    Bench(bench::Arguments),
    /// Print random openings, for OpenBench
    Genfens(genfens::Arguments),
    /// Print the search's parameters as input for OpenBench's tuner
    #[cfg(feature = "tune")]
    Spsa,
    /// Tune the search's parameters by short games, and print their new values
    #[cfg(feature = "tune")]
    Tune(tune::Arguments),
}

#[derive(clap::Args)]
struct PositionArgument {
    /// The position, in FEN, X-FEN or Shredder-FEN [default: the start]
    #[arg(long, value_parser = Position::from_fen)]
    fen: Option<Position>,
}

impl PositionArgument {
    fn get(&self) -> Position {
        self.fen.clone().unwrap_or_default()
    }
}

#[derive(clap::Args)]
struct LettersArgument {
    /// The language of the moves, such as de, or its letters for K, Q, R, B and N, such as KDTLS
    #[arg(long, default_value = "en", value_name = "LANGUAGE")]
    piece_letters: PieceLetters,
}

#[derive(clap::Args)]
struct OptionArguments {
    /// Set an engine option, such as SyzygyPath=DIR or EvalFile=FILE; may be repeated
    #[arg(long = "option", value_name = "NAME=VALUE")]
    options: Vec<String>,
}

impl OptionArguments {
    fn engine(&self) -> Result<Engine, Failure> {
        self.applied_to(Engine::new(DEFAULT_HASH_MEGABYTES)?)
    }

    fn applied_to(&self, mut engine: Engine) -> Result<Engine, Failure> {
        for option in &self.options {
            let (name, value) = option.split_once('=').unwrap_or((option, ""));
            engine.set_option(name, value)?;
        }
        Ok(engine)
    }
}

pub fn main() -> ExitCode {
    let arguments = Arguments::parse_from(command_line());
    // The main thread's stack is too small for a search on some systems.
    let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(|| run(arguments));
    let joined =
        thread.map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
    match joined.unwrap_or_else(|error| Err(format!("cannot start a thread: {error}").into())) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&*error) => ExitCode::SUCCESS,
        Err(error) => {
            // With stderr gone too, the exit status is all that is left.
            let _ = writeln!(io::stderr(), "engine: {error}");
            ExitCode::FAILURE
        }
    }
}

/// OpenBench passes `genfens` and its words as one argument.
fn command_line() -> Vec<OsString> {
    let mut words: Vec<_> = std::env::args_os().collect();
    if let Some(rest) = words.get(1).and_then(|word| word.to_str()?.strip_prefix("genfens ")) {
        let split = ["genfens", rest].map(OsString::from);
        words.splice(1..2, split);
    }
    words
}

fn run(arguments: Arguments) -> Result<(), Failure> {
    if let Some(path) = &arguments.log {
        start_log(path)?;
    }
    match arguments.command {
        None => Ok(facade::serve(Engine::new(DEFAULT_HASH_MEGABYTES)?)?),
        Some(Command::Play(arguments)) => play::run(&arguments),
        Some(Command::Logs(database)) => play::logs(&database),
        Some(Command::Export(arguments)) => play::export(&arguments),
        Some(Command::Annotate(arguments)) => annotate::run(&arguments),
        Some(Command::Solve(arguments)) => solve::run(&arguments),
        Some(Command::Eval(arguments)) => eval::run(&arguments),
        Some(Command::Options) => options::run(),
        Some(Command::Perft(arguments)) => perft::run(&arguments),
        Some(Command::Bench(arguments)) => bench::run(&arguments),
        Some(Command::Genfens(arguments)) => genfens::run(&arguments),
        #[cfg(feature = "tune")]
        Some(Command::Spsa) => spsa::run(),
        #[cfg(feature = "tune")]
        Some(Command::Tune(arguments)) => tune::run(&arguments),
    }
}

/// A reader such as `head` that has seen enough is no failure.
fn is_closed_pipe(error: &(dyn Error + 'static)) -> bool {
    let is_closed =
        error.downcast_ref::<io::Error>().is_some_and(|io| io.kind() == ErrorKind::BrokenPipe);
    is_closed || error.source().is_some_and(is_closed_pipe)
}

fn start_log(path: &Path) -> Result<(), Failure> {
    let file = OpenOptions::new().create(true).append(true).open(path);
    let file = file.map_err(|error| {
        format!("cannot write the log {}: {}", path.display(), files::describe(&error))
    })?;
    let mut config = ConfigBuilder::new();
    config
        .set_time_format_rfc3339()
        .set_thread_level(LevelFilter::Off)
        .set_target_level(LevelFilter::Off);
    Ok(WriteLogger::init(
        LevelFilter::Debug,
        config.add_filter_allow_str("rocada").build(),
        io::LineWriter::new(file),
    )?)
}

/// The last line of `perft` and `bench`, in the form that testing frameworks read.
fn print_speed(nodes: u64, started: Instant) -> io::Result<()> {
    writeln!(io::stdout(), "{nodes} nodes {} nps", nodes_per_second(nodes, started.elapsed()))
}
