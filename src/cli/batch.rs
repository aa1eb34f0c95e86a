//! The flags of the commands that analyse: search limits, and the number of parallel jobs.

use std::num::NonZeroUsize;
use std::thread;
use std::time::Duration;

use super::arguments::OptionArguments;
use super::failure::{Failure, FlagError};
use crate::game::{Engine, Limits};

#[derive(clap::Args)]
pub struct EffortArguments {
    /// Nodes for each position, which gives the same result on every run
    #[arg(long, value_name = "N", conflicts_with = "time", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Seconds for each position
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time: Option<Duration>,
    #[command(flatten)]
    options: OptionArguments,
}

#[derive(clap::Args)]
pub struct BatchArguments {
    #[command(flatten)]
    effort: EffortArguments,
    #[command(flatten)]
    jobs: JobsArgument,
}

#[derive(clap::Args)]
pub struct JobsArgument {
    /// How many to work on at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl JobsArgument {
    pub fn get(&self) -> usize {
        let cores = || thread::available_parallelism().map_or(1, NonZeroUsize::get);
        self.jobs.map_or_else(cores, usize::from)
    }
}

fn parse_seconds(text: &str) -> Result<Duration, FlagError> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e6).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or(FlagError("a number from 0.001 to 1000000"))
}

impl EffortArguments {
    pub fn limits(&self, default: Limits) -> Limits {
        self.nodes.map(Limits::nodes).or(self.time.map(Limits::time)).unwrap_or(default)
    }

    pub fn engine(&self) -> Result<Engine, Failure> {
        let mut engine = self.options.engine()?;
        // No GUI's clock is running, so no time has to be kept in reserve.
        engine.set_option("Move Overhead", "0")?;
        Ok(engine)
    }
}

impl BatchArguments {
    pub fn limits(&self, default: Limits) -> Limits {
        self.effort.limits(default)
    }

    /// Makes one engine for each job.
    pub fn engines(&self) -> Result<Vec<Engine>, Failure> {
        (0..self.jobs.get()).map(|_| self.effort.engine()).collect()
    }
}
