//! The best value of each parameter, as far as the trials tell.
//!
//! Strength is taken to be a parabola in each parameter. A trial measures its slope between two
//! values, and so suggests where its peak lies. The estimate is the mean of all suggestions.

use std::f64::consts::LN_10;
use std::fmt;

use rand::{Rng, RngExt};

use super::trials::{ParameterValues, Trial};
use crate::game::TUNABLES;

/// The two values of a trial lie a step above and below the estimate. A parameter's range has so
/// many steps.
const STEPS_IN_RANGE: f64 = 6.0;
/// For each step by which the estimate misses the peak, the nearer side leads by so many Elo.
const ELO_PER_STEP: f64 = 5.0;
/// A parameter's present value counts as so many suggestions.
const TRUST_IN_DEFAULT: f64 = 2000.0;
/// The slope of the Elo curve at an even score.
const ELO_PER_SCORE: f64 = 1600.0 / LN_10;
/// What a side is charged for thinking twice as long; measured at some 30 ms a move.
const ELO_PER_DOUBLING: f64 = 87.0;

/// The running mean of the suggestions for one parameter.
struct Estimate {
    name: &'static str,
    min: f64,
    max: f64,
    sum: f64,
    suggestions: f64,
}

impl Estimate {
    fn value(&self) -> f64 {
        (self.sum / self.suggestions).clamp(self.min, self.max)
    }

    /// A value for each side of a trial. Chance decides which side gets the higher one.
    fn sides(&self, rng: &mut impl Rng) -> [i32; 2] {
        let step = ((self.max - self.min) / STEPS_IN_RANGE).max(0.5);
        let step = if rng.random() { step } else { -step };
        // Rounding at random lets a small whole number move by fractions.
        let centre = self.value() + rng.random::<f64>();
        [centre + step, centre - step].map(|value| value.floor().clamp(self.min, self.max) as i32)
    }
}

/// An estimate for each parameter, in the order of `TUNABLES`.
pub struct Estimates(Vec<Estimate>);

impl Estimates {
    pub fn from_defaults() -> Self {
        let estimates = TUNABLES.iter().map(|tunable| Estimate {
            name: tunable.name,
            min: tunable.min.into(),
            max: tunable.max.into(),
            sum: f64::from(tunable.default) * TRUST_IN_DEFAULT,
            suggestions: TRUST_IN_DEFAULT,
        });
        Self(estimates.collect())
    }

    /// Two opposite guesses at the best values.
    pub fn next_trial_values(&self, rng: &mut impl Rng) -> Vec<ParameterValues> {
        let values = |estimate: &Estimate| ParameterValues {
            name: estimate.name.to_owned(),
            by_side: estimate.sides(rng),
        };
        self.0.iter().map(values).collect()
    }

    /// Adds the suggestions of a `trial`. Parameters that this build no longer has are skipped.
    pub fn learn(&mut self, trial: &Trial) {
        let elo = trial.lead * ELO_PER_SCORE - trial.doublings * ELO_PER_DOUBLING;
        for ParameterValues { name, by_side } in &trial.parameters {
            if let Some(estimate) = self.0.iter_mut().find(|estimate| estimate.name == name) {
                let [first, second] = by_side.map(f64::from);
                let centre = (first + second) / 2.0;
                let step = (first - second) / 2.0;
                estimate.sum += centre + step * elo / ELO_PER_STEP;
                estimate.suggestions += 1.0;
            }
        }
    }
}

/// Writes the estimates as lines that can be pasted into `params.rs`.
impl fmt::Display for Estimates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for estimate in &self.0 {
            let Estimate { name, min, max, .. } = estimate;
            writeln!(f, "{name} = {}, {min}..={max};", estimate.value().round() as i32)?;
        }
        Ok(())
    }
}
