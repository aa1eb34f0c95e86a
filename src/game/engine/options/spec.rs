//! What an option is, and how its value is read.

use thiserror::Error;

use crate::game::endgame::TablebaseError;
use crate::game::engine::resources::{Engine, StartError};
use crate::game::engine::settings::Settings;
use crate::game::eval::nnue::NetworkError;
use crate::game::memory::OutOfMemory;
use crate::game::opening::BookError;

/// Why a value was not taken.
#[derive(Debug, Error)]
pub enum ValueError {
    #[error("it takes true or false, or 1 or 0")]
    NotBoolean,
    #[error("it takes a number from {min} to {max}")]
    OutOfRange { min: i64, max: i64 },
    #[error("it takes {}", .0.join(" or "))]
    NoSuchChoice(&'static [&'static str]),
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    #[error(transparent)]
    Network(#[from] NetworkError),
    #[error(transparent)]
    BuiltIn(#[from] StartError),
    #[error(transparent)]
    Book(#[from] BookError),
    #[error(transparent)]
    Tablebase(#[from] TablebaseError),
}

/// The type of an option, in UCI's terms, with the function that applies a value.
pub enum OptionKind {
    Check {
        default: bool,
        set: fn(&mut Settings, bool),
    },
    /// A number. Some values may also be given by one of the `names`.
    Spin {
        default: i64,
        min: i64,
        max: i64,
        names: &'static [(&'static str, u8)],
        set: &'static (dyn Fn(&mut Engine, i64) -> Result<(), ValueError> + Sync),
    },
    /// The first choice is the default.
    Combo {
        choices: &'static [&'static str],
        set: fn(&mut Engine, usize),
    },
    /// A file, or with `is_folder` a list of folders. The default is none.
    Path {
        is_folder: bool,
        set: fn(&mut Engine, Option<&str>) -> Result<(), ValueError>,
    },
    /// Any text. The default is none.
    Text(fn(&mut Settings, &str)),
    Button(fn(&mut Engine)),
}

/// Which protocols announce an option. Either of them can set any.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OfferedIn {
    Both,
    /// Only UCI, because XBoard has a command for it or does not need it.
    Uci,
    Xboard,
}

/// One row of the table of options.
pub struct OptionSpec {
    /// The name in UCI.
    pub name: &'static str,
    pub offered: OfferedIn,
    pub kind: OptionKind,
    pub help: &'static str,
}

impl OptionSpec {
    /// The name in XBoard, where some clients split at spaces.
    pub fn compact_name(&self) -> String {
        self.name.replace(' ', "")
    }

    pub(super) fn set_default(&self, engine: &mut Engine) -> Result<(), ValueError> {
        match self.kind {
            OptionKind::Check { default, set } => set(&mut engine.settings, default),
            OptionKind::Spin { default, set, .. } => set(engine, default)?,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn set(&self, engine: &mut Engine, text: &str) -> Result<(), ValueError> {
        match self.kind {
            OptionKind::Check { set, .. } => match text.to_ascii_lowercase().as_str() {
                "1" | "true" => set(&mut engine.settings, true),
                "0" | "false" => set(&mut engine.settings, false),
                _ => return Err(ValueError::NotBoolean),
            },
            OptionKind::Spin { min, max, names, set, .. } => {
                let named = names.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
                let value = text.parse().ok().filter(|value| (min..=max).contains(value));
                let value = value.or(named.map(|&(_, number)| number.into()));
                set(engine, value.ok_or(ValueError::OutOfRange { min, max })?)?;
            }
            OptionKind::Combo { choices, set } => {
                let choice = choices.iter().position(|choice| choice.eq_ignore_ascii_case(text));
                set(engine, choice.ok_or(ValueError::NoSuchChoice(choices))?);
            }
            OptionKind::Path { set, .. } => {
                let unquoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
                let path = unquoted.unwrap_or(text);
                let is_empty = path.is_empty() || path == "<empty>";
                set(engine, if is_empty { None } else { Some(path) })?;
            }
            OptionKind::Text(set) => set(&mut engine.settings, text),
            OptionKind::Button(press) => press(engine),
        }
        Ok(())
    }
}
