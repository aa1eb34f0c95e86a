//! `engine spsa`: the search's parameters, as OpenBench's tuner takes them.

use std::io::{self, Write};

use super::Failure;
use crate::game::options::{Kind, TUNABLES};

/// The last perturbation is this part of a parameter's range.
const STEPS_IN_RANGE: f64 = 20.0;
/// A smaller perturbation would round to none.
const SMALLEST_STEP: f64 = 0.5;
const LAST_RATE: f64 = 0.002;

pub fn run() -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    for spec in TUNABLES {
        if let Kind::Spin { default, min, max, .. } = spec.kind {
            let step = ((max - min) as f64 / STEPS_IN_RANGE).max(SMALLEST_STEP);
            writeln!(out, "{}, int, {default}, {min}, {max}, {step}, {LAST_RATE}", spec.name)?;
        }
    }
    Ok(())
}
