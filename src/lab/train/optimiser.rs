//! AdamW, with its state in a checkpoint file.

use std::io::{self, Write};
use std::path::Path;

use bytemuck::{cast_slice, cast_slice_mut};
use multiversion::multiversion;
use rayon::prelude::*;

use super::gradient::Backprop;
use super::lanes::GROUP;
use super::model::{Group, INPUTS, Model};
use crate::formats::files::Replacement;
use crate::game::eval::nnue::HIDDEN_ONE;
use crate::lab::error::{FileFlaw, LabError};

const MAGIC: &[u8] = b"ROCADACP\x02\0\0\0";
const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.999;
/// Added where a moment would otherwise decay to a denormal, which is slow.
const TINY: f32 = 1e-20;
const EPSILON: f32 = 1e-5;

/// The largest weight that the engine takes in some place, and how the weights there move.
#[derive(Clone, Copy)]
struct Restraint {
    limit: f32,
    decay: f32,
    is_head: bool,
}

/// Most inputs are rare, and without a strong decay their own weights fill up with noise.
const STRONG: Restraint =
    Restraint { limit: 126.0 / HIDDEN_ONE as f32, decay: 0.3, is_head: false };
const MILD: Restraint = Restraint { limit: 1.98, decay: 0.02, is_head: false };
const HEAD: Restraint = Restraint { limit: 7.98, decay: 0.02, is_head: true };

pub struct Optimiser {
    pub model: Model,
    /// Steps taken.
    pub step: u64,
    /// What the weights decay towards.
    pub anchor: Model,
    /// A factor on each decay.
    pull: f32,
    means: Model,
    variances: Model,
}

impl Optimiser {
    pub fn new(model: Model, pull: f32) -> Self {
        let zeros = Model::zeroed(model.groups.len() * GROUP);
        Self { model, step: 0, anchor: zeros.clone(), pull, means: zeros.clone(), variances: zeros }
    }

    /// Takes one step along the sum of the threads' gradients, and clears them.
    /// The heads step `head_pace` times as far as the rest.
    pub fn descend(&mut self, threads: &mut [Backprop], rate: f32, head_pace: f32) {
        // The variances start at zero, which makes the first steps too long.
        let rate = rate * (1.0 - VARIANCE_MEMORY.powf((self.step + 1) as f32)).sqrt();
        let mut gradients: Vec<Vec<_>> = stretches(&mut self.model).map(|_| Vec::new()).collect();
        for thread in threads {
            let own = stretches(&mut thread.gradient);
            gradients.iter_mut().zip(own).for_each(|(all, (one, _))| all.push(one));
        }
        let parts = [&mut self.model, &mut self.anchor, &mut self.means, &mut self.variances];
        let [weights, anchors, means, variances] =
            parts.map(|model| stretches(model).collect::<Vec<_>>());
        let work = (weights, anchors, means, variances, gradients).into_par_iter();
        work.for_each(|((weights, restraint), anchors, means, variances, mut gradients)| {
            let (total, others) = gradients.split_first_mut().expect("there is a thread");
            others.iter_mut().for_each(|other| drain_into(total, other));
            let restraint = Restraint { decay: self.pull * restraint.decay, ..restraint };
            let rate = if restraint.is_head { head_pace * rate } else { rate };
            update(weights, anchors.0, means.0, variances.0, total, rate, restraint);
        });
        self.step += 1;
    }

    /// Saves the state under `run`, a line that says which run it belongs to.
    pub fn save(&self, path: &Path, run: &str) -> io::Result<()> {
        let mut file = Replacement::begin(path)?;
        file.write_all(&[MAGIC, run.as_bytes(), b"\n", &self.step.to_le_bytes()].concat())?;
        for part in [&self.model, &self.means, &self.variances].into_iter().flat_map(Model::floats)
        {
            file.write_all(cast_slice(part))?;
        }
        file.finish()
    }

    /// Loads a state of the same width, and returns the run that it was saved under.
    pub fn restore(&mut self, path: &Path) -> Result<String, LabError> {
        let bytes = std::fs::read(path).map_err(LabError::at(path))?;
        let part_bytes: usize = self.model.floats().map(size_of_val).iter().sum();
        let fields = bytes.strip_prefix(MAGIC).and_then(|rest| {
            let (run, rest) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')?);
            let (step, parts) = rest[1..].split_first_chunk()?;
            (parts.len() == 3 * part_bytes).then_some((run, step, parts))
        });
        let (run, step, mut parts) =
            fields.ok_or_else(|| LabError::unusable(path, FileFlaw::NotCheckpoint))?;
        self.step = u64::from_le_bytes(*step);
        let targets = [&mut self.model, &mut self.means, &mut self.variances];
        for target in targets.into_iter().flat_map(Model::floats_mut) {
            let part = parts.split_off(..size_of_val(target)).expect("the length was checked");
            cast_slice_mut(target).copy_from_slice(part);
        }
        Ok(String::from_utf8_lossy(run).into_owned())
    }
}

/// All the numbers of a model, in pieces that are each treated alike.
fn stretches(model: &mut Model) -> impl Iterator<Item = (&mut [f32], Restraint)> {
    let [groups, tops] = model.floats_mut();
    let groups = groups.chunks_mut(size_of::<Group>() / size_of::<f32>()).flat_map(|group| {
        let (hidden, rest) = group.split_at_mut(INPUTS * GROUP);
        [(hidden, STRONG), (rest, MILD)]
    });
    groups.chain([(tops, HEAD)])
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn drain_into(total: &mut [f32], part: &mut [f32]) {
    for (total, part) in total.iter_mut().zip(part) {
        *total += std::mem::take(part);
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn update(
    weights: &mut [f32],
    anchors: &[f32],
    means: &mut [f32],
    variances: &mut [f32],
    slopes: &mut [f32],
    rate: f32,
    restraint: Restraint,
) {
    let Restraint { limit, decay, .. } = restraint;
    for ((((weight, anchor), mean), variance), slope) in
        weights.iter_mut().zip(anchors).zip(means).zip(variances).zip(slopes)
    {
        let slope = std::mem::take(slope);
        *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * slope + TINY;
        *variance = VARIANCE_MEMORY * *variance + (1.0 - VARIANCE_MEMORY) * slope * slope + TINY;
        let descent = *mean / (variance.sqrt() + EPSILON) + decay * (*weight - anchor);
        *weight = (*weight - rate * descent).max(-limit).min(limit);
    }
}
