//! From the hidden sums to the output, written once for vectors of any size.
//!
//! Everything is inlined, so that each caller compiles it for its own instruction set.

use std::array::{from_mut, from_ref};

use bytemuck::{Pod, Zeroable, cast, cast_slice, cast_slice_mut};

use crate::game::eval::nnue::inputs::{TALLIES, Tallies};
use crate::game::eval::nnue::layers::{GROUP, GroupWeights, Layers, TILE};
use crate::game::eval::nnue::quantisation::{MAX_WIDTH, PRODUCT_SHIFT, VectorBlock};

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
/// The rest of the `list` is left with meaningless values.
#[inline(always)]
pub fn list_by_table(mask: u16, first: u16, list: &mut [u16; GROUPS_PER_BLOCK]) {
    let [low, high] = mask.to_le_bytes();
    let places = |byte: u8, first: u16| SET_BITS[usize::from(byte)].map(|place| first + place);
    list[..8].copy_from_slice(&places(low, first));
    list[low.count_ones() as usize..][..8].copy_from_slice(&places(high, first + 8));
}

/// The hidden sums of one side, as two rows that are multiplied with each other.
pub type Factors<'a> = [&'a [VectorBlock]; 2];

/// The inputs and weights of one pass through the later layers.
pub struct Propagation<'a> {
    /// The sums of the side to move.
    pub ours: Factors<'a>,
    pub theirs: Factors<'a>,
    pub tallies: &'a Tallies,
    pub layers: &'a Layers,
}

/// A buffer for the second layer's inputs.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct Activations {
    groups: [[u8; GROUP]; MAX_GROUPS],
    /// The numbers of the groups that are not all zeros.
    active: [u16; MAX_GROUPS + GROUPS_PER_BLOCK],
}

/// The vector operations that each instruction set supplies.
pub struct Operations<Multiply, Pack, NonZero, List, Dot> {
    /// The rounded products of two vectors of clipped sums. A negative one stands for zero.
    pub multiply: Multiply,
    /// Packs two vectors of products into one of bytes, alternating between them every `RUN` values.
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
struct TileSums([i32; TILE]);

impl<Multiply, Pack, NonZero, List, Dot> Operations<Multiply, Pack, NonZero, List, Dot> {
    /// The network's output. It keeps `CHAINS` separate totals, so that an addition need not wait
    /// for the one before it.
    #[inline(always)]
    pub fn propagate<const CHAINS: usize, V: Pod>(
        &self,
        propagation: &Propagation,
        buffer: &mut Activations,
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
        let outputs = &mut buffer.groups.as_chunks_mut::<GROUPS_PER_BLOCK>().0[..blocks];
        let mut count = 0;
        for block in 0..blocks {
            let vector =
                |row: &[VectorBlock], at: usize| cast_slice::<_, V>(from_ref(&row[block]))[at];
            let mut mask = 0;
            for (at, output) in cast_slice_mut(&mut outputs[block]).iter_mut().enumerate() {
                let product = |[first, second]: Factors| {
                    (self.multiply)(vector(first, at), vector(second, at))
                };
                *output = (self.pack)(product(ours), product(theirs));
                mask |= (self.non_zero)(*output) << (at * size_of::<V>() / GROUP);
            }
            let free =
                buffer.active[count % MAX_GROUPS..].first_chunk_mut().expect("there is room");
            (self.list)(mask, (block * GROUPS_PER_BLOCK) as u16, free);
            count += mask.count_ones() as usize;
        }

        let tallies: [[u8; GROUP]; TALLIES / GROUP] = cast(*tallies);
        let products = &buffer.groups[..blocks * GROUPS_PER_BLOCK];
        let mut output_sums = layers.output.begin();
        let mut rest = &layers.weights[..];
        for tile in &layers.tiles {
            let weights = rest.split_off(..products.len()).expect("each tile has its weights");
            let tally_weights = rest.split_off(..tallies.len()).expect("each tile has its weights");
            let mut chains = [TileSums::zeroed(); CHAINS];
            for group in 0..tallies.len() {
                self.add_group(&mut chains[group % CHAINS], tallies[group], &tally_weights[group]);
            }
            let (rounds, remainder) = buffer.active[..count].as_chunks::<CHAINS>();
            for round in rounds {
                for (chain, group) in chains.iter_mut().zip(round.map(usize::from)) {
                    self.add_group(chain, products[group], &weights[group]);
                }
            }
            for group in remainder.iter().copied().map(usize::from) {
                self.add_group(&mut chains[0], products[group], &weights[group]);
            }
            let mut totals = [0; TILE];
            for chain in &chains {
                for (total, part) in totals.iter_mut().zip(&chain.0) {
                    *total += part;
                }
            }
            tile.propagate(&totals, &mut output_sums);
        }
        layers.output.output(&output_sums)
    }

    #[inline(always)]
    fn add_group<V: Pod>(&self, totals: &mut TileSums, inputs: [u8; GROUP], weights: &GroupWeights)
    where
        Dot: Fn(V, [u8; GROUP], V) -> V,
    {
        let totals = cast_slice_mut(from_mut(totals));
        for (total, &weights) in totals.iter_mut().zip(cast_slice(from_ref(weights))) {
            *total = (self.dot)(*total, inputs, weights);
        }
    }
}
