//! What a pair of games has shown, and the file in which runs share that.

use std::fmt;
use std::fs::{File, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::formats::text::{self, Lines};
use crate::lab::error::{FileFlaw, LabError};

const MAX_LINE_BYTES: usize = 1 << 20;
const MAX_DOUBLINGS: f64 = 64.0;

/// Aliases for parameters that were renamed: the prefix that stored trials may have, and the prefix
/// that has replaced it. The first that matches applies.
const RENAMED: [(&str, &str); 18] = [
    ("reverse_futility_doubt", "reverse_futility_complexity"),
    ("table_probcut", "tt_probcut"),
    ("promise_", "quiet_order_"),
    ("demand_", "lmp_"),
    ("allowance_per_doubt", "lmp_allowance_per_complexity"),
    ("allowance_", "lmp_allowance_"),
    ("quiet_exchange", "quiet_see"),
    ("noisy_exchange", "noisy_see"),
    ("exchange_", "see_"),
    ("quiescence_exchange", "quiescence_see"),
    ("internal_reduction", "iir"),
    ("reduction_noisy_table_move", "lmr_noisy_tt_move"),
    ("reduction_promise", "lmr_quiet_order"),
    ("reduction_", "lmr_"),
    ("deeper_", "lmr_deeper_"),
    ("shallower_", "lmr_shallower_"),
    ("order_victim_weight", "noisy_order_victim"),
    ("order_exchange", "noisy_order_see"),
];

fn current_name(stored: &str) -> String {
    for (old, new) in RENAMED {
        if let Some(rest) = stored.strip_prefix(old) {
            return format!("{new}{rest}");
        }
    }
    stored.to_owned()
}

/// The values of one parameter in a trial.
#[derive(Debug, PartialEq)]
pub struct ParameterValues {
    pub name: String,
    /// The first side's value, and the second side's.
    pub by_side: [i32; 2],
}

/// The result of a pair of games between two sets of values.
#[derive(Debug, PartialEq)]
pub struct Trial {
    /// By how much the first side's mean score passed one half.
    pub lead: f64,
    /// The first side's time per move divided by the second side's, as a logarithm to base 2.
    pub doublings: f64,
    pub parameters: Vec<ParameterValues>,
}

impl Trial {
    fn parse(line: &str) -> Option<Self> {
        let mut words = line.split_whitespace();
        let mut number = |most| words.next()?.parse().ok().filter(|it: &f64| it.abs() <= most);
        let lead = number(0.5)?;
        let doublings = number(MAX_DOUBLINGS)?;
        let parse_values = |word: &str| {
            let (name, values) = word.split_once('=')?;
            let (first, second) = values.split_once(':')?;
            let by_side = [first.parse().ok()?, second.parse().ok()?];
            Some(ParameterValues { name: current_name(name), by_side })
        };
        Some(Self { lead, doublings, parameters: words.map(parse_values).collect::<Option<_>>()? })
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.4} {:.4}", self.lead, self.doublings)?;
        for ParameterValues { name, by_side: [first, second] } in &self.parameters {
            write!(f, " {name}={first}:{second}")?;
        }
        Ok(())
    }
}

/// The file of trials, which several runs may read and append to at once.
pub struct TrialLog {
    path: PathBuf,
    file: File,
    lines_read: u64,
}

impl TrialLog {
    pub fn open(path: &Path) -> Result<Self, LabError> {
        let file = OpenOptions::new().read(true).append(true).create(true).open(path);
        let file = file.map_err(|error| LabError::unusable(path, error))?;
        Ok(Self { path: path.to_owned(), file, lines_read: 0 })
    }

    /// Passes the trials that were not yet read to `learn`. Then appends our `own` trial, if there
    /// is one, and passes that too.
    pub fn sync(
        &mut self,
        own: Option<&Trial>,
        mut learn: impl FnMut(&Trial),
    ) -> Result<(), LabError> {
        let mut sync = || -> Result<(), FileFlaw> {
            self.file.lock()?;
            for line in Lines::new(&self.file, MAX_LINE_BYTES) {
                let line = line?;
                self.lines_read += 1;
                if !text::trim(&line).is_empty() {
                    let trial = Trial::parse(text::trim(&line));
                    learn(&trial.ok_or(FileFlaw::NotTrial(self.lines_read))?);
                }
            }
            if let Some(trial) = own {
                let line = trial.to_string();
                // The line break comes first, since an editor may have dropped a last one.
                self.file.write_all(format!("\n{line}").as_bytes())?;
                self.lines_read += 1;
                // The line's numbers are rounded, and every run must learn from the same ones.
                learn(&Trial::parse(&line).ok_or(FileFlaw::NotTrial(self.lines_read))?);
            }
            Ok(self.file.unlock()?)
        };
        sync().map_err(|flaw| LabError::unusable(&self.path, flaw))
    }
}
