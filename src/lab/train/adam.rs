//! AdamW: each weight steps along its mean slope, divided by the size of its slopes.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use crate::game::eval::nnue::quantisation::HIDDEN_ONE;

const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.99;
/// Added where a moment would otherwise decay to a denormal, which is slow.
const TINY: f32 = 1e-20;

/// How the weights in some place move.
#[derive(Clone, Copy)]
pub struct Regime {
    rate: f32,
    decay: f32,
    /// The largest weight.
    limit: f32,
    /// Slopes that are much smaller than this move nothing.
    epsilon: f32,
}

/// Each kind of weight is the sum of a part that all buckets share, and of the bucket's own.
/// That spares a bucket from learning everything for itself.
#[derive(Clone, Copy)]
pub struct Regimes {
    /// Own and shared. Relations count as own.
    pub hidden: [Regime; 2],
    pub second: [Regime; 2],
    pub top: [Regime; 2],
}

impl Regimes {
    pub fn new(step: u64, rate: f32, decay: f32) -> Self {
        // The variances start at zero, which makes the first steps too long.
        let rate = rate * (1.0 - VARIANCE_MEMORY.powi(step.min(10_000) as i32 + 1)).sqrt();
        let shared = |pace: f32| Regime {
            rate: pace * rate,
            decay: 0.02 * decay / pace,
            limit: 16.0,
            epsilon: 1e-5,
        };
        // Own weights see few samples, and without a strong decay they fill up with noise.
        let own = |pace: f32| Regime { decay: 0.1 * decay / pace, ..shared(pace) };
        Self {
            hidden: [
                Regime {
                    // Rounding it together with a shared weight may add one.
                    limit: f32::from(i8::MAX - 1) / f32::from(HIDDEN_ONE),
                    epsilon: 0.05,
                    ..own(1.0)
                },
                Regime { limit: 1.98, ..shared(1.0) },
            ],
            second: [own(1.5), shared(3.0)],
            top: [own(4.0), shared(8.0)],
        }
    }
}

/// Some weights, and the running means of their slopes and of their squared slopes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Adam<T>([T; 3]);

impl<T: Pod> Adam<T> {
    #[inline(always)]
    pub fn weights(&self) -> &T {
        &self.0[0]
    }

    pub fn weights_mut(&mut self) -> &mut T {
        &mut self.0[0]
    }

    #[inline(always)]
    pub fn descend(&mut self, slopes: &T, regime: Regime) {
        let [weights, means, variances] = &mut self.0;
        let moments = floats_mut(means).iter_mut().zip(floats_mut(variances));
        for ((weight, &slope), (mean, variance)) in
            floats_mut(weights).iter_mut().zip(floats(slopes)).zip(moments)
        {
            *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * slope + TINY;
            *variance =
                VARIANCE_MEMORY * *variance + (1.0 - VARIANCE_MEMORY) * slope * slope + TINY;
            let moved = *weight
                - regime.rate
                    * (*mean / (variance.sqrt() + regime.epsilon) + regime.decay * *weight);
            let capped = if moved < regime.limit { moved } else { regime.limit };
            *weight = if capped > -regime.limit { capped } else { -regime.limit };
        }
    }

    /// The slopes of the first step.
    #[cfg(test)]
    pub fn first_slopes(&self) -> Vec<f32> {
        floats(&self.0[1]).iter().map(|mean| mean / (1.0 - MOMENTUM)).collect()
    }
}

/// The own weights of each bucket, and last the shared ones.
pub type Factored<T> = [Adam<T>];

/// The weights that a `bucket` uses.
#[inline(always)]
pub fn combined<T: Pod>(parts: &Factored<T>, bucket: usize) -> T {
    let mut sum = *parts[bucket].weights();
    accumulate(&mut sum, parts[parts.len() - 1].weights());
    sum
}

/// Takes a step with the `slopes` of each bucket.
#[inline(always)]
pub fn descend_all<T: Pod>(
    parts: &mut Factored<T>,
    slopes: &[T],
    [own_regime, shared_regime]: [Regime; 2],
) {
    let (mut total, (shared, own)) = (T::zeroed(), parts.split_last_mut().expect("one is shared"));
    for (own, slopes) in own.iter_mut().zip(slopes) {
        own.descend(slopes, own_regime);
        accumulate(&mut total, slopes);
    }
    shared.descend(&total, shared_regime);
}

#[inline(always)]
pub fn accumulate<T: Pod>(sums: &mut T, terms: &T) {
    floats_mut(sums).iter_mut().zip(floats(terms)).for_each(|(sum, term)| *sum += term);
}

#[inline(always)]
pub fn floats<T: Pod>(value: &T) -> &[f32] {
    cast_slice(std::slice::from_ref(value))
}

#[inline(always)]
pub fn floats_mut<T: Pod>(value: &mut T) -> &mut [f32] {
    cast_slice_mut(std::slice::from_mut(value))
}
