//! One step of training, on every thread.
//!
//! The hidden layer is split by neurons and the rest by examples, so no two threads add to one sum,
//! and their number does not change the result.

use std::sync::Mutex;

use bytemuck::Zeroable;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;

use super::adam::{Regimes, accumulate, descend_all};
use super::batch::{BATCH, Batch, CHUNK};
use super::clipped::ClippedSums;
use super::model::{Model, Rows, Top};
use super::passes::{self, SlopeRows};
use super::top::{self, MiniBatch, Sampler};
use super::users::Users;
use crate::game::eval::nnue::features::OUTPUT_BUCKETS;
use crate::game::memory::HugePages;
use crate::lab::error::LabError;

/// With a good network, about four examples in ten go back.
const SAMPLING_THRESHOLD: f32 = 0.03;

pub struct Trainer {
    pub model: Model,
    /// A factor on each decay.
    decay: f32,
    seed: u32,
    /// The `Sampler`'s.
    pub threshold: f32,
    /// By group.
    rows: HugePages<Rows>,
    clipped: ClippedSums,
    /// For each thread that has a group to work on.
    slopes: HugePages<SlopeRows>,
}

impl Trainer {
    pub fn new(model: Model, decay: f32, seed: u32) -> Result<Self, LabError> {
        let groups = model.groups.len();
        let clipped =
            HugePages::zeroed(groups * ClippedSums::STRIDE).map_err(|_| LabError::Memory)?;
        let slopes = HugePages::zeroed(groups.min(rayon::current_num_threads()))
            .map_err(|_| LabError::Memory)?;
        let mut rows = HugePages::zeroed(groups).map_err(|_| LabError::Memory)?;
        model.groups.iter().zip(&mut *rows).for_each(|(group, rows)| group.round_all(rows));
        Ok(Self {
            model,
            rows,
            decay,
            seed,
            threshold: SAMPLING_THRESHOLD,
            clipped: ClippedSums(clipped),
            slopes,
        })
    }

    /// The mean error.
    pub fn error(&mut self, batches: &[Batch]) -> f64 {
        let total: f64 = batches.iter().map(|batch| self.forward(batch, |_| None).0).sum();
        total / batches.iter().map(Batch::len).sum::<usize>() as f64
    }

    /// Returns the mean error before the step, and the result of `meanwhile`, which keeps the other
    /// threads busy during the part that only one can do.
    pub fn step<T: Send>(
        &mut self,
        batch: &Batch,
        step: u64,
        rate: f32,
        meanwhile: impl FnOnce() -> T + Send,
    ) -> (f64, T) {
        let (threshold, seed) =
            (self.threshold, u64::from(self.seed) << 32 ^ !(step * (BATCH / CHUNK) as u64));
        let sampler = |chunk| {
            Some(Sampler { threshold, rng: Xoshiro256PlusPlus::seed_from_u64(seed ^ chunk as u64) })
        };
        let (error, mini_batches) = self.forward(batch, sampler);
        let (users, result) = rayon::join(|| Users::new(batch, &mini_batches), meanwhile);
        self.backward(&mini_batches, &users, &Regimes::new(step, rate, self.decay));
        (error / batch.len() as f64, result)
    }

    fn forward(
        &mut self,
        batch: &Batch,
        sampler: impl Fn(usize) -> Option<Sampler> + Sync,
    ) -> (f64, Vec<MiniBatch>) {
        let groups =
            (&*self.model.groups, &*self.rows, self.clipped.0.par_chunks_mut(ClippedSums::STRIDE))
                .into_par_iter();
        let ((), layers) = rayon::join(
            || {
                groups
                    .for_each(|(group, rows, clipped)| passes::forward(group, rows, batch, clipped))
            },
            || {
                (0..OUTPUT_BUCKETS)
                    .into_par_iter()
                    .map(|bucket| self.model.layers(bucket))
                    .collect::<Vec<_>>()
            },
        );
        let judge = |(number, chunk)| {
            top::judge(chunk, number * CHUNK, &self.clipped, &layers, sampler(number))
        };
        let (errors, mini_batches): (Vec<_>, Vec<_>) =
            batch.0.par_iter().enumerate().map(judge).unzip();
        (errors.into_iter().sum(), mini_batches.into_iter().flatten().collect())
    }

    fn backward(&mut self, mini_batches: &[MiniBatch], users: &Users, regimes: &Regimes) {
        let groups = Mutex::new(
            self.model
                .groups
                .iter_mut()
                .zip(&mut *self.rows)
                .zip(self.clipped.0.chunks(ClippedSums::STRIDE)),
        );
        let next = || groups.lock().expect("no thread panics").next();
        self.slopes.par_iter_mut().for_each(|slopes| {
            while let Some(((group, rows), clipped)) = next() {
                passes::backward_to_sums(group, clipped, mini_batches, slopes, regimes);
                passes::backward_to_inputs(group, rows, users, slopes, regimes);
            }
        });
        let mut gradient = [Top::zeroed(); OUTPUT_BUCKETS];
        mini_batches.iter().for_each(|mini_batch| {
            accumulate(&mut gradient[mini_batch.bucket], &mini_batch.gradient)
        });
        descend_all(&mut self.model.tops, &gradient, regimes.top);
    }
}
