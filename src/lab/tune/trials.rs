//! What a pair of games has shown, and the file in which runs share that.

use std::fmt;
use std::fs::{File, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::formats::text::{self, Lines};
use crate::lab::error::{FileFlaw, LabError};

const MAX_LINE_BYTES: usize = 1 << 20;
const MAX_DOUBLINGS: f64 = 64.0;

/// The beginnings of names that stored trials may have, each with the one that it has now.
const RENAMED: [(&str, &str); 22] = [
    ("reverse_futility_doubt", "reverse_futility_complexity"),
    ("risk_per_regard", "risk_per_confidence"),
    ("risk_table_move", "risk_tt_move"),
    ("risk_noisy_table_move", "risk_noisy_tt_move"),
    ("regard_", "confidence_"),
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
    let renamed =
        RENAMED.iter().find_map(|(old, new)| Some(format!("{new}{}", stored.strip_prefix(old)?)));
    renamed.unwrap_or_else(|| stored.to_owned())
}

/// Each parameter's name, and its value for either side.
pub type Rivals = Vec<(String, [i32; 2])>;

#[derive(Debug, PartialEq)]
pub struct Trial {
    /// By how much the first side's mean score passed one half.
    pub lead: f64,
    /// How often the second side's time for a move must double to be the first side's.
    pub doublings: f64,
    pub rivals: Rivals,
}

impl Trial {
    fn parse(line: &str) -> Option<Self> {
        let mut words = line.split_whitespace();
        let mut number = |most| words.next()?.parse().ok().filter(|it: &f64| it.abs() <= most);
        let (lead, doublings) = (number(0.5)?, number(MAX_DOUBLINGS)?);
        let parse_values = |word: &str| {
            let (name, values) = word.split_once('=')?;
            let (first, second) = values.split_once(':')?;
            Some((current_name(name), [first.parse().ok()?, second.parse().ok()?]))
        };
        Some(Self { lead, doublings, rivals: words.map(parse_values).collect::<Option<_>>()? })
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.4} {:.4}", self.lead, self.doublings)?;
        self.rivals
            .iter()
            .try_for_each(|(name, [first, second])| write!(f, " {name}={first}:{second}"))
    }
}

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

    /// Adds our `own` trial, and passes it to `learn` with those that were not yet read.
    pub fn exchange(
        &mut self,
        own: Option<&Trial>,
        mut learn: impl FnMut(&Trial),
    ) -> Result<(), LabError> {
        let mut exchange = || -> Result<(), FileFlaw> {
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
                // The line break comes first, since an editor may have dropped a last one.
                self.file.write_all(format!("\n{trial}").as_bytes())?;
                self.lines_read += 1;
                learn(trial);
            }
            Ok(self.file.unlock()?)
        };
        exchange().map_err(|flaw| LabError::unusable(&self.path, flaw))
    }
}
