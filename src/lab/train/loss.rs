//! Squared error between sigmoids, less some of the error that a family shares.

use super::chunk::Example;
use super::family::SharedError;
use super::top::Trace;

/// The teacher's centipawns for a network output of 1.0.
const CENTIPAWN_SCALE: f32 = 170.0;

fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + (-value).exp())
}

struct Miss {
    predicted: f32,
    error: f32,
    /// The share of its family's error that shows here: little where the sigmoid is flat.
    exposure: f32,
}

impl Miss {
    fn of((example, trace): (&Example, &Trace)) -> Self {
        let predicted = sigmoid(trace.output);
        let target = sigmoid(f32::from(example.centipawns) / CENTIPAWN_SCALE);
        let sign = if example.membership.is_turned { -1.0 } else { 1.0 };
        Self {
            predicted,
            error: predicted - target,
            exposure: sign * 4.0 * target * (1.0 - target),
        }
    }
}

/// The summed loss, and its slope by each output. With no `kinship` it is the plain squared error.
pub fn judge(examples: &[Example], traces: &[Trace], kinship: f32) -> (f64, Vec<f32>) {
    let misses: Vec<_> = examples.iter().zip(traces).map(Miss::of).collect();
    let mut families = vec![SharedError::default(); examples.len()];
    for (example, miss) in examples.iter().zip(&misses) {
        families[example.membership.family].add(miss.error, miss.exposure);
    }
    let mut total = 0.0;
    let slopes = examples.iter().zip(&misses).map(|(example, miss)| {
        let shared = families[example.membership.family].estimate(kinship);
        let own = miss.error - miss.exposure * shared;
        total += f64::from(own * miss.error);
        2.0 * own * miss.predicted * (1.0 - miss.predicted)
    });
    let slopes = slopes.collect();
    (total, slopes)
}
