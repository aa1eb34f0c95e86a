//! `engine spsa`: the search's parameters, as OpenBench's tuner takes them.

use std::io::{self, Write};

use super::failure::Failure;
use crate::game::TUNABLES;

/// The last perturbation is this part of a parameter's range.
const STEPS_IN_RANGE: f64 = 20.0;
/// A smaller perturbation would round to none.
const SMALLEST_STEP: f64 = 0.5;
const LAST_RATE: f64 = 0.002;

pub fn run() -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    for tunable in TUNABLES {
        let (name, default, min, max) = (tunable.name, tunable.default, tunable.min, tunable.max);
        let step = (f64::from(max - min) / STEPS_IN_RANGE).max(SMALLEST_STEP);
        writeln!(out, "{name}, int, {default}, {min}, {max}, {step}, {LAST_RATE}")?;
    }
    Ok(())
}
