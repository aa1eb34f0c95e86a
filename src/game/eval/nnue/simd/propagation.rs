//! From the hidden sums to the output, written once for vectors of any size.
//!
//! All is inlined, so that each caller compiles it for its own instruction set.

use std::array::{from_mut, from_ref};

use bytemuck::{Pod, Zeroable, cast, cast_slice, cast_slice_mut};

use crate::game::eval::nnue::inputs::{TALLIES, Tallies};
use crate::game::eval::nnue::layers::{GROUP, GroupWeights, Layers, TILE};
use crate::game::eval::nnue::quantisation::{Block, MAX_WIDTH, PRODUCT_SHIFT};

/// A vector multiplication rounds off 15 bits, so a kernel first shifts one factor left by the
/// excess. The other factor needs no lower limit, since packing turns a negative product into zero.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub const EXCESS_SHIFT: i32 = 15 - PRODUCT_SHIFT;

const MAX_GROUPS: usize = 2 * MAX_WIDTH / GROUP;
/// The groups that one block of each side's factors gives.
const GROUPS_PER_BLOCK: usize = 16;

/// For each byte, the places of its set bits.
static SET_BITS: [[u16; 8]; 256] = {
    let mut places = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let mut rest = byte as u8;
        let mut count = 0;
        while rest != 0 {
            places[byte][count] = rest.trailing_zeros() as u16;
            rest &= rest - 1;
            count += 1;
        }
        byte += 1;
    }
    places
};

/// Writes the places of the `mask`'s set bits, counted from `first`, to the front of the `list`.
/// What follows them there means nothing.
#[inline(always)]
pub fn list_by_table(mask: u16, first: u16, list: &mut [u16; GROUPS_PER_BLOCK]) {
    let [low, high] = mask.to_le_bytes();
    let places = |byte: u8, first: u16| SET_BITS[usize::from(byte)].map(|place| first + place);
    list[..8].copy_from_slice(&places(low, first));
    list[low.count_ones() as usize..][..8].copy_from_slice(&places(high, first + 8));
}

/// The hidden sums of one side, as two rows that are multiplied with each other.
pub type Factors<'a> = [&'a [Block]; 2];

pub struct Propagation<'a> {
    /// Those of the side to move.
    pub ours: Factors<'a>,
    pub theirs: Factors<'a>,
    pub tallies: &'a Tallies,
    pub layers: &'a Layers,
}

/// Room for the second layer's inputs.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct Activations {
    groups: [[u8; GROUP]; MAX_GROUPS],
    /// The numbers of the groups that are not all zeros.
    active: [u16; MAX_GROUPS + GROUPS_PER_BLOCK],
}

/// What an instruction set supplies, for its vectors.
pub struct Operations<Multiply, Pack, NonZero, List, Dot> {
    /// The rounded products of two vectors of clipped sums. A negative one stands for zero.
    pub multiply: Multiply,
    /// Two vectors of products as one of bytes, in which they take turns by runs.
    pub pack: Pack,
    /// A bit for each group of bytes that is not all zeros.
    pub non_zero: NonZero,
    /// Does what `list_by_table` does.
    pub list: List,
    /// Adds to each 32-bit total the products of a group of inputs and four weights.
    pub dot: Dot,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Totals([i32; TILE]);

impl<Multiply, Pack, NonZero, List, Dot> Operations<Multiply, Pack, NonZero, List, Dot> {
    /// The network's output. So many `CHAINS` of sums run side by side, so that none waits for its
    /// last term.
    #[inline(always)]
    pub fn propagate<const CHAINS: usize, V: Pod>(
        &self,
        propagation: &Propagation,
        room: &mut Activations,
    ) -> f32
    where
        Multiply: Fn(V, V) -> V,
        Pack: Fn(V, V) -> V,
        NonZero: Fn(V) -> u16,
        List: Fn(u16, u16, &mut [u16; GROUPS_PER_BLOCK]),
        Dot: Fn(V, [u8; GROUP], V) -> V,
    {
        let Propagation { ours, theirs, tallies, layers } = *propagation;
        let blocks = ours[0].len();
        let [ours, theirs] = [ours, theirs].map(|rows| rows.map(|row| &row[..blocks]));
        let outputs = &mut room.groups.as_chunks_mut::<GROUPS_PER_BLOCK>().0[..blocks];
        let mut count = 0;
        for block in 0..blocks {
            let vector = |row: &[Block], at: usize| cast_slice::<_, V>(from_ref(&row[block]))[at];
            let mut mask = 0;
            for (at, output) in cast_slice_mut(&mut outputs[block]).iter_mut().enumerate() {
                let product = |[first, second]: Factors| {
                    (self.multiply)(vector(first, at), vector(second, at))
                };
                *output = (self.pack)(product(ours), product(theirs));
                mask |= (self.non_zero)(*output) << (at * size_of::<V>() / GROUP);
            }
            let free = room.active[count % MAX_GROUPS..].first_chunk_mut().expect("there is room");
            (self.list)(mask, (block * GROUPS_PER_BLOCK) as u16, free);
            count += mask.count_ones() as usize;
        }

        let tallies: [[u8; GROUP]; TALLIES / GROUP] = cast(*tallies);
        let products = &room.groups[..blocks * GROUPS_PER_BLOCK];
        let mut signals = layers.output.begin();
        let mut rest = &layers.weights[..];
        for tile in &layers.tiles {
            let weights = rest.split_off(..products.len()).expect("each tile has its weights");
            let tally_weights = rest.split_off(..tallies.len()).expect("each tile has its weights");
            let mut chains = [Totals::zeroed(); CHAINS];
            for group in 0..tallies.len() {
                self.weigh(&mut chains[group % CHAINS], tallies[group], &tally_weights[group]);
            }
            let (rounds, odd) = room.active[..count].as_chunks::<CHAINS>();
            for round in rounds {
                for (chain, group) in chains.iter_mut().zip(round.map(usize::from)) {
                    self.weigh(chain, products[group], &weights[group]);
                }
            }
            for group in odd.iter().copied().map(usize::from) {
                self.weigh(&mut chains[0], products[group], &weights[group]);
            }
            let mut totals = [0; TILE];
            for chain in &chains {
                (0..TILE).for_each(|neuron| totals[neuron] += chain.0[neuron]);
            }
            tile.feed(&totals, &mut signals);
        }
        layers.output.output(&signals)
    }

    #[inline(always)]
    fn weigh<V: Pod>(&self, totals: &mut Totals, inputs: [u8; GROUP], weights: &GroupWeights)
    where
        Dot: Fn(V, [u8; GROUP], V) -> V,
    {
        let totals = cast_slice_mut(from_mut(totals));
        for (total, &weights) in totals.iter_mut().zip(cast_slice(from_ref(weights))) {
            *total = (self.dot)(*total, inputs, weights);
        }
    }
}
