//! `engine spsa`: the search's parameters, as OpenBench's tuner takes them.

use std::io::{self, Write};

use super::failure::Failure;
use crate::game::TUNABLES;

/// The final perturbation is a parameter's range divided by this.
const STEPS_IN_RANGE: f64 = 20.0;
/// A smaller perturbation would round to zero.
const SMALLEST_STEP: f64 = 0.5;
const FINAL_LEARNING_RATE: f64 = 0.002;

pub fn run() -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    for tunable in TUNABLES {
        let name = tunable.name;
        let default = tunable.default;
        let min = tunable.min;
        let max = tunable.max;
        let step = (f64::from(max - min) / STEPS_IN_RANGE).max(SMALLEST_STEP);
        writeln!(out, "{name}, int, {default}, {min}, {max}, {step}, {FINAL_LEARNING_RATE}")?;
    }
    Ok(())
}
