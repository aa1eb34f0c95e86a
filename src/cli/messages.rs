//! What the user is told on stderr, and the log file.

use std::collections::HashSet;
use std::fmt::Display;
use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use log::{Level, LevelFilter, Log, Metadata, Record};
use simplelog::{CombinedLogger, Config, ConfigBuilder, SharedLogger, WriteLogger};

use super::failure::{CliError, Failure};
use crate::formats::text::printable;

/// Only log records from this crate are written, not those of libraries.
const OUR_TARGET: &str = "rocada";

/// Writes a line to stderr. A failure is ignored, so that a closed stderr does not end the work.
pub fn print_message(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(message.to_string().trim_end()));
}

/// Sends the engine's log records to `file`. With `prints_warnings`, warnings also go to stderr.
pub fn start_logging(file: Option<&Path>, prints_warnings: bool) -> Result<(), Failure> {
    let mut loggers: Vec<Box<dyn SharedLogger>> = Vec::new();
    if prints_warnings {
        loggers.push(Box::new(WarningLogger::default()));
    }
    if let Some(path) = file {
        let file = OpenOptions::new().create(true).append(true).open(path);
        let file = file.map_err(|error| CliError::Log(path.to_owned(), error))?;
        let config = ConfigBuilder::new()
            .set_time_format_rfc3339()
            .set_thread_level(LevelFilter::Off)
            .set_target_level(LevelFilter::Off)
            .add_filter_allow_str(OUR_TARGET)
            .build();
        loggers.push(WriteLogger::new(LevelFilter::Debug, config, io::LineWriter::new(file)));
    }
    Ok(CombinedLogger::init(loggers)?)
}

/// Prints each warning only once, since every search of every job may log it again.
#[derive(Default)]
struct WarningLogger {
    printed: Mutex<HashSet<String>>,
}

impl Log for WarningLogger {
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.level() <= Level::Warn && metadata.target().starts_with(OUR_TARGET)
    }

    fn log(&self, record: &Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let warning = record.args().to_string();
        let mut printed = self.printed.lock().unwrap_or_else(PoisonError::into_inner);
        let is_new = printed.insert(warning.clone());
        drop(printed);
        if is_new {
            print_message(format_args!("engine: warning: {warning}"));
        }
    }

    fn flush(&self) {}
}

impl SharedLogger for WarningLogger {
    fn level(&self) -> LevelFilter {
        LevelFilter::Warn
    }

    fn config(&self) -> Option<&Config> {
        None
    }

    fn as_log(self: Box<Self>) -> Box<dyn Log> {
        self
    }
}
