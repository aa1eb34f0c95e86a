//! How many cores a job takes.

use super::error::LabError;

#[derive(clap::Args)]
pub struct ThreadArguments {
    /// It changes the speed, but never the result [default: one for each core]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl ThreadArguments {
    /// Starts the threads of all parallel loops, and returns their number.
    pub fn start(&self) -> Result<usize, LabError> {
        let count = self.threads.unwrap_or(0).into();
        rayon::ThreadPoolBuilder::new().num_threads(count).build_global()?;
        Ok(rayon::current_num_threads())
    }
}
