//! What an option is, and how its value is read. `table` lists them.

mod table;

use std::time::Duration;

use thiserror::Error;

use super::Engine;
#[cfg(feature = "tune")]
pub use super::search::TUNABLES;
use super::skill::Level;
pub(super) use table::OPTIONS;

#[cfg(not(feature = "tune"))]
const TUNABLES: &[Spec] = &[];

pub const DEFAULT_HASH_MEGABYTES: usize = 32;

/// The options that are plain values. Files, threads and the table live in the engine.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub lines: usize,
    pub overhead: Duration,
    pub level: Level,
    pub limits_strength: bool,
    pub elo: i64,
    pub is_analysing: bool,
    pub uses_book: bool,
    pub book_depth: u32,
    pub seed: u64,
    pub is_chess960: bool,
    pub shows_wdl: bool,
    pub resigns: bool,
    pub resign_centipawns: i32,
}

impl Settings {
    pub fn playing_level(&self) -> Level {
        if self.limits_strength { Level::nearest_to(self.elo) } else { self.level }
    }
}

/// Why a value was not taken.
type Refusal = String;
type Setter<T> = fn(&mut Engine, T) -> Result<(), Refusal>;

pub enum Kind {
    Check {
        default: bool,
        set: fn(&mut Settings, bool),
    },
    /// A number, for some of whose values `names` has a word.
    Spin {
        default: i64,
        min: i64,
        max: i64,
        names: &'static [(&'static str, u8)],
        set: Setter<i64>,
    },
    /// The first choice is the default.
    Combo {
        choices: &'static [&'static str],
        set: fn(&mut Engine, usize),
    },
    /// A file, or with `is_folder` a list of folders. The default is none.
    Path {
        is_folder: bool,
        set: fn(&mut Engine, Option<&str>) -> Result<(), Refusal>,
    },
    Button(fn(&mut Engine)),
}

/// Which protocols announce an option. Either of them can set any.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Offered {
    Both,
    /// XBoard has a command for it, or no use.
    Uci,
    Xboard,
}

pub struct Spec {
    /// The name in UCI.
    pub name: &'static str,
    pub offered: Offered,
    pub kind: Kind,
    pub help: &'static str,
}

#[derive(Debug, Error, PartialEq, Eq)]
pub enum OptionError {
    #[error("there is no option {0}")]
    Unknown(String),
    #[error("cannot set {name} to \"{value}\": {reason}")]
    Refused { name: &'static str, value: String, reason: Refusal },
}

impl Spec {
    /// Every option, with the search's parameters in a `tune` build.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        OPTIONS.iter().chain(TUNABLES)
    }

    /// Finds an option by its name in either protocol, whatever the case.
    pub(super) fn find(name: &str) -> Result<&'static Self, OptionError> {
        let squeezed: String = name.split_whitespace().collect();
        let found = Self::all().find(|spec| spec.compact_name().eq_ignore_ascii_case(&squeezed));
        found.ok_or_else(|| OptionError::Unknown(name.to_owned()))
    }

    /// The name in XBoard, where some clients split at spaces.
    pub fn compact_name(&self) -> String {
        self.name.replace(' ', "")
    }

    pub(super) fn set_default(&self, engine: &mut Engine) -> Result<(), Refusal> {
        match self.kind {
            Kind::Check { default, set } => set(&mut engine.settings, default),
            Kind::Spin { default, set, .. } => set(engine, default)?,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn set(&self, engine: &mut Engine, text: &str) -> Result<(), Refusal> {
        match self.kind {
            Kind::Check { set, .. } => match text.to_ascii_lowercase().as_str() {
                "1" | "true" => set(&mut engine.settings, true),
                "0" | "false" => set(&mut engine.settings, false),
                _ => return Err("it takes true or false, or 1 or 0".to_owned()),
            },
            Kind::Spin { min, max, names, set, .. } => {
                let named = names.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
                let value = text.parse().ok().filter(|value| (min..=max).contains(value));
                let value = value.or(named.map(|&(_, number)| number.into()));
                set(
                    engine,
                    value.ok_or_else(|| format!("it takes a number from {min} to {max}"))?,
                )?;
            }
            Kind::Combo { choices, set } => {
                let choice = choices.iter().position(|choice| choice.eq_ignore_ascii_case(text));
                set(engine, choice.ok_or_else(|| format!("it takes {}", choices.join(" or ")))?);
            }
            Kind::Path { set, .. } => {
                let unquoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
                set(
                    engine,
                    Some(unquoted.unwrap_or(text)).filter(|path| !["", "<empty>"].contains(path)),
                )?;
            }
            Kind::Button(press) => press(engine),
        }
        Ok(())
    }
}
