//! `engine completions`.

use std::io::{self, Write};

use clap_complete::Shell;

use super::failure::Failure;

#[derive(clap::Args)]
pub struct CompletionsArguments {
    shell: Shell,
    /// The name by which you call the program
    #[arg(long, default_value = "engine", value_parser = ["engine", "rocada"])]
    name: String,
}

pub fn run(arguments: &CompletionsArguments, mut command: clap::Command) -> Result<(), Failure> {
    // The generator would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, &arguments.name, &mut script);
    Ok(io::stdout().write_all(&script)?)
}
