//! The step from the parts of the output to the output, and back.

use std::array;

use bytemuck::{Pod, Zeroable};

use super::model::Lanes;
use crate::game::eval::network::head::{self, Head, PARTS, Row};

/// The weights of a bucket that belong to no group.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Top {
    pub head: Head,
    pub bias: f32,
}

/// What the forward pass leaves for the backward one.
pub struct Trace {
    pub output: f32,
    parts: [f32; PARTS],
    activations: Row,
}

impl Top {
    #[inline(always)]
    pub fn forward(&self, terms: &Lanes) -> Trace {
        let parts = array::from_fn(|part| terms.0[2 * part] + terms.0[2 * part + 1]);
        let activations = self.head.activations(&parts);
        let output =
            parts.iter().sum::<f32>() + self.bias + head::dot(&self.head.output, &activations);
        Trace { output, parts, activations }
    }

    /// Adds to the `gradient`, and turns the loss's `slope` by the output into those by the terms.
    #[inline(always)]
    pub fn backward(&self, gradient: &mut Self, trace: &Trace, slope: f32) -> Lanes {
        let add = |sum: &mut Row, factor: f32, row: &Row| {
            *sum = array::from_fn(|neuron| sum[neuron] + factor * row[neuron]);
        };
        let by_sums: Row = array::from_fn(|neuron| {
            slope * self.head.output[neuron] * f32::from(trace.activations[neuron] > 0.0)
        });
        gradient.bias += slope;
        add(&mut gradient.head.output, slope, &trace.activations);
        add(&mut gradient.head.biases, 1.0, &by_sums);
        let mut by_terms = Lanes::zeroed();
        for (part, pair) in by_terms.0.as_chunks_mut::<2>().0.iter_mut().enumerate() {
            add(&mut gradient.head.weights[part], trace.parts[part], &by_sums);
            *pair = [slope + head::dot(&self.head.weights[part], &by_sums); 2];
        }
        by_terms
    }
}
