//! The command line of `engine`.

mod analyse;
mod annotate;
mod arguments;
mod batch;
mod bench;
mod book;
mod coach;
mod completions;
mod counting;
mod destination;
mod eval;
mod failure;
mod games;
mod genfens;
mod jobs;
mod messages;
mod openings;
mod options;
mod perft;
mod play;
mod progress;
mod solve;
mod source;
#[cfg(feature = "tune")]
mod spsa;
mod version;

use std::error::Error;
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread;

use clap::{CommandFactory, Parser, Subcommand};

use crate::facade;
use crate::game::options::DEFAULT_HASH_MEGABYTES;
use crate::game::{Engine, STACK_BYTES};
use failure::{CliError, Failure};

/// The status that a shell shows for a program that wrote to a closed pipe.
const CLOSED_PIPE_STATUS: u8 = 141;

/// Rocada, a chess engine. Without a command it speaks XBoard or UCI on stdin and stdout.
#[derive(Parser)]
#[command(name = "engine", version = version::text())]
struct CommandLine {
    /// Append the dialogue and the engine's decisions to FILE
    #[arg(long, global = true, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<EngineCommand>,
}

#[derive(Subcommand)]
enum EngineCommand {
    /// Play chess in the terminal
    Play(play::PlayArguments),
    /// List the finished terminal games, newest first
    Logs(play::DatabaseArgument),
    /// Write terminal games as PGN
    Export(play::ExportArguments),
    /// Mark and explain the mistakes in PGN files or in terminal games
    Annotate(annotate::AnnotateArguments),
    /// Go through the mistakes of a terminal game
    Review(coach::ReviewArguments),
    /// Practise your own mistakes
    Practice(coach::PracticeArguments),
    /// Show the best lines of a position, and the threat in it
    #[command(alias = "analyze")]
    Analyse(analyse::AnalyseArguments),
    /// Solve the positions of an EPD test suite
    Solve(solve::SolveArguments),
    /// Show the moves that the games of PGN files have played from a position
    Openings(openings::OpeningsArguments),
    /// Make a Polyglot opening book from the games of PGN files
    Book(book::BookArguments),
    /// Show a position's classic terms and the network's score
    Eval(eval::EvalArguments),
    /// List the options of both protocols
    Options,
    /// Print the script with which a shell completes the commands and flags
    Completions(completions::CompletionsArguments),
    /// Count the legal move sequences of a given length
    Perft(perft::PerftArguments),
    /// Search fixed positions; the node count identifies the search and the network
    Bench(bench::BenchArguments),
    /// Print random openings, for OpenBench
    Genfens(genfens::GenfensArguments),
    /// Print the search's parameters as input for OpenBench's tuner
    #[cfg(feature = "tune")]
    Spsa,
    /// Tune the search's parameters by short games, and print their new values
    #[cfg(feature = "tune")]
    Tune(crate::lab::tune::TuneArguments),
}

pub fn main() -> ExitCode {
    let arguments = CommandLine::parse_from(command_line());
    // The main thread's stack is too small for a search on some systems.
    let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(|| run(arguments));
    let outcome = match thread {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(error) => Err(CliError::Thread(error).into()),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&*error) => ExitCode::from(CLOSED_PIPE_STATUS),
        Err(error) => {
            messages::print_message(format_args!("engine: {error}"));
            ExitCode::FAILURE
        }
    }
}

/// The arguments of the process. OpenBench passes `genfens` and its words as one argument, which is
/// split here.
fn command_line() -> Vec<OsString> {
    let mut words: Vec<_> = std::env::args_os().collect();
    if let Some(rest) = words.get(1).and_then(|word| word.to_str()?.strip_prefix("genfens ")) {
        let split = ["genfens", rest].map(OsString::from);
        words.splice(1..2, split);
    }
    words
}

fn run(arguments: CommandLine) -> Result<(), Failure> {
    // XBoard reads stderr as part of the protocol, so the protocols send their warnings themselves.
    messages::start_logging(arguments.log.as_deref(), arguments.command.is_some())?;
    match arguments.command {
        None => Ok(facade::serve(Engine::new(DEFAULT_HASH_MEGABYTES)?)?),
        Some(EngineCommand::Play(arguments)) => play::run(&arguments),
        Some(EngineCommand::Logs(database)) => play::logs(&database),
        Some(EngineCommand::Export(arguments)) => play::export(&arguments),
        Some(EngineCommand::Annotate(arguments)) => annotate::run(&arguments),
        Some(EngineCommand::Review(arguments)) => coach::review(&arguments),
        Some(EngineCommand::Practice(arguments)) => coach::practice(&arguments),
        Some(EngineCommand::Analyse(arguments)) => analyse::run(&arguments),
        Some(EngineCommand::Solve(arguments)) => solve::run(&arguments),
        Some(EngineCommand::Openings(arguments)) => openings::run(&arguments),
        Some(EngineCommand::Book(arguments)) => book::run(&arguments),
        Some(EngineCommand::Eval(arguments)) => eval::run(&arguments),
        Some(EngineCommand::Options) => options::run(),
        Some(EngineCommand::Completions(arguments)) => {
            completions::run(&arguments, CommandLine::command())
        }
        Some(EngineCommand::Perft(arguments)) => perft::run(&arguments),
        Some(EngineCommand::Bench(arguments)) => bench::run(&arguments),
        Some(EngineCommand::Genfens(arguments)) => genfens::run(&arguments),
        #[cfg(feature = "tune")]
        Some(EngineCommand::Spsa) => spsa::run(),
        #[cfg(feature = "tune")]
        Some(EngineCommand::Tune(arguments)) => Ok(crate::lab::tune::run(&arguments)?),
    }
}

/// Whether the reader of stdout has gone, as `head` does when it has enough. That needs no message.
fn is_closed_pipe(error: &(dyn Error + 'static)) -> bool {
    let is_closed =
        error.downcast_ref::<io::Error>().is_some_and(|io| io.kind() == ErrorKind::BrokenPipe);
    is_closed || error.source().is_some_and(is_closed_pipe)
}
