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

/// Only our own records are logged, and none of a library's.
const OUR_TARGET: &str = "rocada";

/// Writes a line to stderr. If nobody reads that, the work goes on without it.
pub fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(message.to_string().trim_end()));
}

/// Sends the engine's records to the log `file`, and its warnings to stderr if it `tells_warnings`.
pub fn start_logging(file: Option<&Path>, tells_warnings: bool) -> Result<(), Failure> {
    let mut loggers: Vec<Box<dyn SharedLogger>> = Vec::new();
    if tells_warnings {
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

/// Tells each warning once, though every search of every job may meet its cause again.
#[derive(Default)]
struct WarningLogger {
    told: Mutex<HashSet<String>>,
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
        if self.told.lock().unwrap_or_else(PoisonError::into_inner).insert(warning.clone()) {
            tell(format_args!("engine: warning: {warning}"));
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
