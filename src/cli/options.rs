//! `engine options` prints the table of options in Markdown. The manual holds a copy of it.

use std::io::{self, Write};

use super::failure::Failure;
use crate::game::options::{OfferedIn, OptionKind, OptionSpec};

pub fn run() -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    writeln!(out, "| UCI | XBoard | Values | Default | Meaning |\n|---|---|---|---|---|")?;
    for spec in OptionSpec::all() {
        let name = |name: &str, is_offered: bool| {
            if is_offered { format!("`{name}`") } else { String::new() }
        };
        let uci = name(spec.name, spec.offered != OfferedIn::Xboard);
        let xboard = name(&spec.compact_name(), spec.offered != OfferedIn::Uci);
        let (values, default) = match spec.kind {
            OptionKind::Check { default, .. } => {
                ("on or off".to_owned(), if default { "on" } else { "off" }.to_owned())
            }
            OptionKind::Spin { default, min, max, .. } => {
                (format!("{min} to {max}"), default.to_string())
            }
            OptionKind::Combo { choices, .. } => (choices.join(", "), choices[0].to_owned()),
            OptionKind::Path { is_folder, .. } => {
                (if is_folder { "folders" } else { "a file" }.to_owned(), "none".to_owned())
            }
            OptionKind::Text(_) => ("text".to_owned(), "none".to_owned()),
            OptionKind::Button(_) => ("a button".to_owned(), String::new()),
        };
        writeln!(out, "| {uci} | {xboard} | {values} | {default} | {} |", spec.help)?;
    }
    Ok(())
}
