//! For each input, the chosen examples that have it.
//!
//! With this at hand the backward pass is a sum of rows, like the forward one, and needs no writes.

use super::batch::{Batch, CHUNK, Four, INPUTS};
use super::top::MiniBatch;

/// Lists are padded with this user, whose slopes are always zero.
const NO_USER: u16 = u16::MAX;

pub struct Users {
    /// Where each input's begin.
    starts: Vec<u32>,
    /// Numbered `2 × the example's place in the mini_batches + side`.
    users: Vec<u16>,
}

impl Users {
    /// By a counting sort.
    pub fn new(batch: &Batch, mini_batches: &[MiniBatch]) -> Self {
        let chosen = mini_batches.iter().flat_map(|mini_batch| &mini_batch.examples);
        let inputs = chosen.flat_map(|number| batch.0[number / CHUNK].inputs(number % CHUNK));
        let mut next = bytemuck::zeroed_box::<[u32; 1 << 16]>();
        for inputs in inputs.clone() {
            inputs.as_flattened().iter().for_each(|&input| next[usize::from(input)] += 1);
        }
        let mut end = 0;
        for count in &mut next[..=INPUTS] {
            (*count, end) = (end, end + count.next_multiple_of(4));
        }
        let (starts, mut users) = (next[..=INPUTS].to_vec(), vec![NO_USER; end as usize]);
        for (user, inputs) in inputs.enumerate() {
            for &input in inputs.as_flattened() {
                let slot = &mut next[usize::from(input)];
                users[*slot as usize] = user as u16;
                *slot += 1;
            }
        }
        Self { starts, users }
    }

    #[inline(always)]
    pub fn of(&self, input: usize) -> &[Four] {
        self.users[self.starts[input] as usize..self.starts[input + 1] as usize].as_chunks().0
    }
}
