//! `engine options`: the option table as Markdown, which is also how the manual gets it.

use std::io::{self, Write};

use super::failure::Failure;
use crate::game::options::{OfferedIn, OptionKind, OptionSpec};

pub fn run() -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    writeln!(out, "| UCI | XBoard | Values | Default | Meaning |\n|---|---|---|---|---|")?;
    for spec in OptionSpec::all() {
        let name = |name: &str, unless| {
            if spec.offered == unless { String::new() } else { format!("`{name}`") }
        };
        let (uci, xboard) =
            (name(spec.name, OfferedIn::Xboard), name(&spec.compact_name(), OfferedIn::Uci));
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
            OptionKind::Button(_) => ("a button".to_owned(), String::new()),
        };
        writeln!(out, "| {uci} | {xboard} | {values} | {default} | {} |", spec.help)?;
    }
    Ok(())
}
