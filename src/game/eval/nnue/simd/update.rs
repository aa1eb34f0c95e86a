//! Adding and removing the rows of inputs, written once for vectors of any size.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use crate::game::eval::nnue::features::Features;
use crate::game::eval::nnue::quantisation::{Block, NarrowBlock};

/// One side's sums, and the inputs by which the new ones differ.
pub struct Update<'a> {
    /// The rows of all inputs.
    pub placements: &'a [Block],
    pub relations: &'a [NarrowBlock],
    /// Which of each input's two numbers to use.
    pub side: usize,
    pub old: &'a [Block],
    pub added: &'a Features,
    pub removed: &'a Features,
}

/// An instruction set's arithmetic on 16-bit lanes. `widen` makes them from 8-bit ones.
pub struct Arithmetic<Add, Subtract, Widen> {
    pub add: Add,
    pub subtract: Subtract,
    pub widen: Widen,
}

impl Update<'_> {
    /// Works on `TILE` vectors at a time, as many as stay in the registers.
    /// Always inlined, so that each caller compiles it for its own instruction set.
    #[inline(always)]
    pub fn apply<const TILE: usize, V: Pod, Narrow: Pod>(
        &self,
        new: &mut [Block],
        math: Arithmetic<impl Fn(V, V) -> V, impl Fn(V, V) -> V, impl Fn(Narrow) -> V>,
    ) {
        let rows = (cast_slice(self.placements), cast_slice(self.relations));
        let mut rest = cast_slice_mut::<_, V>(new);
        let mut start = 0;
        // Each tile walks all the inputs, so a narrow network must not fall to single vectors.
        macro_rules! fill_tiles {
            ($($size:expr),*) => {$(
                while let Some(tile) = rest.split_off_mut(..$size) {
                    tile.copy_from_slice(&self.tile::<{ $size }, _, _>(start, rows, &math));
                    start += $size;
                }
            )*};
        }
        fill_tiles!(TILE, 8, 4, 1);
    }

    #[inline(always)]
    fn tile<const TILE: usize, V: Pod, Narrow: Pod>(
        &self,
        start: usize,
        (placements, relations): (&[V], &[Narrow]),
        math: &Arithmetic<impl Fn(V, V) -> V, impl Fn(V, V) -> V, impl Fn(Narrow) -> V>,
    ) -> [V; TILE] {
        let old: &[V] = cast_slice(self.old);
        let mut sums = *old[start..].first_chunk::<TILE>().expect("the rows are equally long");
        macro_rules! take_in {
            ($inputs:expr, $rows:ident, $operation:expr, $convert:expr) => {
                for input in &$inputs {
                    let first = usize::from(input[self.side % 2]) * old.len() + start;
                    let weights = &$rows[first..first + TILE];
                    for lane in 0..TILE {
                        sums[lane] = $operation(sums[lane], $convert(weights[lane]));
                    }
                }
            };
        }
        take_in!(self.added.placements, placements, math.add, std::convert::identity);
        take_in!(self.removed.placements, placements, math.subtract, std::convert::identity);
        take_in!(self.added.relations, relations, math.add, math.widen);
        take_in!(self.removed.relations, relations, math.subtract, math.widen);
        sums
    }
}
