//! What a wrong output costs.

/// The sigmoids hardly tell a won position from one that is won twice over, which the search must.
/// So the difference of the outputs counts a little too, as in a Huber loss.
const OUTPUT_WEIGHT: f32 = 0.002;

fn sigmoid(value: f32) -> f32 {
    1.0 / (1.0 + (-value).exp())
}

/// The squared error between the sigmoids, and the slope of the whole loss by the `output`.
#[inline(always)]
pub fn error_and_slope(output: f32, target: f32) -> (f32, f32) {
    let predicted = sigmoid(output);
    let miss = predicted - sigmoid(target);
    let slope = 2.0 * miss * predicted * (1.0 - predicted);
    (miss * miss, slope + OUTPUT_WEIGHT * (output - target).clamp(-1.0, 1.0))
}
