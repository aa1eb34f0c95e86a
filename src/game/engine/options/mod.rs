//! The options: `table` lists them, and this sets them.

mod spec;
mod table;

use thiserror::Error;

use super::resources::{Engine, StartError};
pub use super::settings::DEFAULT_HASH_MEGABYTES;
use crate::game::memory::OutOfMemory;
pub use spec::{OfferedIn, OptionKind, OptionSpec, ValueError};
use table::OPTIONS;

#[derive(Debug, Error)]
pub enum OptionError {
    #[error("there is no option {0}")]
    Unknown(String),
    #[error("cannot set {name} to \"{value}\": {reason}")]
    Refused { name: &'static str, value: String, reason: ValueError },
}

impl OptionSpec {
    /// Every option, with the search's parameters in a `tune` build.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        cfg_select! {
            feature = "tune" => { OPTIONS.iter().chain(&*table::PARAMETERS) }
            _ => { OPTIONS.iter() }
        }
    }
}

impl Engine {
    /// An engine with a TT of so many `megabytes`, and every other option at its default.
    pub fn new(megabytes: usize) -> Result<Self, StartError> {
        let mut engine = Self::without_options(megabytes)?;
        for spec in OPTIONS.iter().filter(|spec| spec.name != "Hash") {
            spec.set_default(&mut engine).map_err(|_| OutOfMemory)?;
        }
        Ok(engine)
    }

    /// Sets an option, or changes nothing. It takes the name of either protocol, in any case.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let compact_name: String = name.split_whitespace().collect();
        let spec =
            OptionSpec::all().find(|spec| spec.compact_name().eq_ignore_ascii_case(&compact_name));
        let spec = spec.ok_or_else(|| OptionError::Unknown(name.to_owned()))?;
        let refused =
            |reason| OptionError::Refused { name: spec.name, value: value.to_owned(), reason };
        spec.set(self, value.trim()).map_err(refused)?;
        log::info!("{} is now {value:?}", spec.name);
        Ok(())
    }
}

#[cfg(any(test, feature = "internals"))]
impl Default for Engine {
    fn default() -> Self {
        Self::new(DEFAULT_HASH_MEGABYTES).expect("the defaults fit in memory")
    }
}
