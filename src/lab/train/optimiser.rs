//! AdamW, with its state in a checkpoint file.

use std::io::{self, Write};
use std::path::Path;

use bytemuck::{cast_slice, cast_slice_mut};
use multiversion::multiversion;
use rayon::prelude::*;

use super::gradient::Backprop;
use super::model::{GROUP, Group, INPUTS, Lanes, Model};
use crate::files::Replacement;
use crate::game::eval::network::HIDDEN_ONE;
use crate::game::eval::network::features::{PLACEMENT_COUNT, RELATION_COUNT};
use crate::lab::LabError;

const MAGIC: &[u8] = b"ROCADACP\x01\0\0\0";
const MOMENTUM: f32 = 0.9;
const VARIANCE_MEMORY: f32 = 0.999;
/// Added where a moment would otherwise decay to a denormal, which is slow.
const TINY: f32 = 1e-20;
const EPSILON: f32 = 1e-5;

/// Some rows of a group, with the largest weight that the engine takes in them and their decay.
struct Stretch {
    rows: usize,
    limit: f32,
    decay: f32,
}

/// Most relations are rare, and without a strong decay their weights fill up with noise.
const STRETCHES: [Stretch; 3] = [
    Stretch { rows: PLACEMENT_COUNT, limit: 1.98, decay: 0.02 },
    Stretch { rows: RELATION_COUNT, limit: i8::MAX as f32 / HIDDEN_ONE as f32, decay: 0.3 },
    Stretch { rows: size_of::<Group>() / size_of::<Lanes>() - INPUTS, limit: 1.98, decay: 0.02 },
];

pub struct Optimiser {
    pub model: Model,
    /// Steps taken.
    pub step: u64,
    means: Model,
    variances: Model,
}

impl Optimiser {
    pub fn new(model: Model) -> Self {
        let zeros = Model::zeroed(model.0.len() * GROUP);
        Self { model, step: 0, means: zeros.clone(), variances: zeros }
    }

    /// Takes one step along the sum of the threads' gradients, and clears them.
    pub fn descend(&mut self, threads: &mut [Backprop], rate: f32) {
        let mut gradients: Vec<Vec<&mut Group>> = self.model.0.iter().map(|_| Vec::new()).collect();
        for thread in threads {
            gradients.iter_mut().zip(&mut thread.gradient.0).for_each(|(all, one)| all.push(one));
        }
        // The variances start at zero, which makes the first steps too long.
        let rate = rate * (1.0 - VARIANCE_MEMORY.powf((self.step + 1) as f32)).sqrt();
        let groups = (&mut self.model.0, &mut self.means.0, &mut self.variances.0, gradients);
        groups.into_par_iter().for_each(|(weights, means, variances, mut gradients)| {
            let (total, others) = gradients.split_first_mut().expect("there is a thread");
            for other in others {
                drain_into(floats(total), floats(other));
            }
            let mut rest = [weights, means, variances, total].map(floats);
            for stretch in &STRETCHES {
                let [weights, means, variances, slopes] = rest.each_mut().map(|part| {
                    part.split_off_mut(..stretch.rows * GROUP)
                        .expect("the stretches make up a group")
                });
                update(weights, means, variances, slopes, rate, stretch);
            }
        });
        self.step += 1;
    }

    /// Saves the state under `run`, a line that says which run it belongs to.
    pub fn save(&self, path: &Path, run: &str) -> io::Result<()> {
        let mut file = Replacement::begin(path)?;
        file.write_all(&[MAGIC, run.as_bytes(), b"\n", &self.step.to_le_bytes()].concat())?;
        for part in [&self.model, &self.means, &self.variances] {
            file.write_all(cast_slice(&part.0))?;
        }
        file.finish()
    }

    /// Loads a state of the same width, and returns the run that it was saved under.
    pub fn restore(&mut self, path: &Path) -> Result<String, LabError> {
        let bytes = std::fs::read(path).map_err(LabError::at(path))?;
        let part_bytes = size_of_val(&self.model.0[..]);
        let fields = bytes.strip_prefix(MAGIC).and_then(|rest| {
            let (run, rest) = rest.split_at(rest.iter().position(|&byte| byte == b'\n')?);
            let (step, parts) = rest[1..].split_first_chunk()?;
            (parts.len() == 3 * part_bytes).then_some((run, step, parts))
        });
        let (run, step, parts) =
            fields.ok_or_else(|| LabError::unusable(path, "it is no checkpoint of this width"))?;
        self.step = u64::from_le_bytes(*step);
        let targets = [&mut self.model, &mut self.means, &mut self.variances];
        for (target, part) in targets.into_iter().zip(parts.chunks(part_bytes)) {
            cast_slice_mut(&mut target.0).copy_from_slice(part);
        }
        Ok(String::from_utf8_lossy(run).into_owned())
    }
}

fn floats(group: &mut Group) -> &mut [f32] {
    cast_slice_mut(std::slice::from_mut(group))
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
    means: &mut [f32],
    variances: &mut [f32],
    slopes: &mut [f32],
    rate: f32,
    stretch: &Stretch,
) {
    let Stretch { limit, decay, .. } = *stretch;
    for (((weight, mean), variance), slope) in
        weights.iter_mut().zip(means).zip(variances).zip(slopes)
    {
        let slope = std::mem::take(slope);
        *mean = MOMENTUM * *mean + (1.0 - MOMENTUM) * slope + TINY;
        *variance = VARIANCE_MEMORY * *variance + (1.0 - VARIANCE_MEMORY) * slope * slope + TINY;
        let descent = *mean / (variance.sqrt() + EPSILON) + decay * *weight;
        *weight = (*weight - rate * descent).max(-limit).min(limit);
    }
}
