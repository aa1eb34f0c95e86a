//! From the hidden sums to the output, written once for vectors of any size.
//!
//! All is inlined, so that each caller compiles it for its own instruction set. That supplies
//! `dot`, which adds to each 32-bit lane four products of a strip's inputs and weights.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use crate::game::eval::nnue::layers::{OutputLayer, STRIP, Strip, TILE, Tile};
use crate::game::eval::nnue::quantisation::{Block, clip, square};
use crate::game::eval::nnue::tallies::Tallies;

/// The layers of one output bucket.
pub struct BucketLayers<'a> {
    pub strips: &'a [Strip],
    pub tiles: &'a [Tile],
    pub output: &'a OutputLayer,
}

pub struct Propagation<'a> {
    /// Those of the side to move, and those of the other side.
    pub sums: [&'a [Block]; 2],
    pub tallies: &'a Tallies,
    pub layers: BucketLayers<'a>,
}

impl Propagation<'_> {
    /// `inputs` is room for those of the second layer.
    #[inline(always)]
    pub fn run<const CHAINS: usize, V: Pod>(
        &self,
        inputs: &mut [u8],
        dot: impl Fn(V, [u8; STRIP], V) -> V,
    ) -> f32 {
        let (activations, tallies) = inputs.split_last_chunk_mut().expect("there is room");
        *tallies = bytemuck::cast::<_, [u8; size_of::<Tallies>()]>(*self.tallies);
        let (ours, theirs) = activations.split_at_mut(activations.len() / 2);
        activate(ours, self.sums[0]);
        activate(theirs, self.sums[1]);

        let BucketLayers { mut strips, tiles, output } = self.layers;
        let mut signals = output.begin();
        for tile in tiles {
            let own = strips.split_off(..inputs.len() / STRIP).expect("each tile has its strips");
            tile.feed(&weigh::<CHAINS, V>(inputs, own, &dot), &mut signals);
        }
        output.output(&signals)
    }
}

#[inline(always)]
fn activate(activations: &mut [u8], sums: &[Block]) {
    for (activation, &sum) in activations.iter_mut().zip(cast_slice(sums)) {
        *activation = square(clip(sum));
    }
}

/// Four partial totals for each neuron.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Partials([[i32; 4]; TILE]);

/// For each neuron, the total of the `inputs` times its weights. So many `CHAINS` of sums run side
/// by side, so that none waits for its last term.
#[inline(always)]
pub fn weigh<const CHAINS: usize, V: Pod>(
    inputs: &[u8],
    strips: &[Strip],
    dot: impl Fn(V, [u8; STRIP], V) -> V,
) -> [i32; TILE] {
    let mut chains = [Partials::zeroed(); CHAINS];
    let inputs = inputs.as_chunks::<STRIP>().0;
    let (strips, odd_strips) = strips[..inputs.len()].as_chunks::<CHAINS>();
    let (inputs, odd_inputs) = inputs.as_chunks::<CHAINS>();
    for (inputs, strips) in inputs.iter().zip(strips) {
        for chain in 0..CHAINS {
            add_strip(&mut chains[chain], inputs[chain], &strips[chain], &dot);
        }
    }
    for (&inputs, strip) in odd_inputs.iter().zip(odd_strips) {
        add_strip(&mut chains[0], inputs, strip, &dot);
    }
    let mut partials = [0; 4 * TILE];
    for chain in &chains {
        (0..4 * TILE).for_each(|at| partials[at] += chain.0.as_flattened()[at]);
    }
    let mut totals = [0; TILE];
    for (total, [a, b, c, d]) in totals.iter_mut().zip(partials.as_chunks().0) {
        *total = (a + b) + (c + d);
    }
    totals
}

#[inline(always)]
fn add_strip<V: Pod>(
    partials: &mut Partials,
    inputs: [u8; STRIP],
    strip: &Strip,
    dot: &impl Fn(V, [u8; STRIP], V) -> V,
) {
    let totals = cast_slice_mut(std::slice::from_mut(partials));
    for (total, &weights) in totals.iter_mut().zip(cast_slice(std::slice::from_ref(strip))) {
        *total = dot(*total, inputs, weights);
    }
}
