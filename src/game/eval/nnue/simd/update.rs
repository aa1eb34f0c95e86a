//! Adding and removing the rows of inputs, written once for vectors of any size.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use crate::board::Color;
use crate::game::eval::nnue::inputs::InputChanges;
use crate::game::eval::nnue::quantisation::{NarrowBlock, VectorBlock};

/// One side's sums, and the inputs by which the new ones differ.
pub struct Update<'a> {
    /// The rows of all inputs.
    pub placements: &'a [VectorBlock],
    pub pairs: &'a [NarrowBlock],
    /// Whose numbering of the inputs to use.
    pub side: Color,
    pub old: &'a [VectorBlock],
    pub changes: &'a InputChanges,
}

/// An instruction set's arithmetic on 16-bit lanes. `widen` makes them from 8-bit ones.
pub struct Arithmetic<Add, Subtract, Widen> {
    pub add: Add,
    pub subtract: Subtract,
    pub widen: Widen,
}

impl Update<'_> {
    /// Works on `VECTORS` at a time, as many as stay in the registers.
    /// Always inlined, so that each caller compiles it for its own instruction set.
    #[inline(always)]
    pub fn apply<const VECTORS: usize, V: Pod, Narrow: Pod>(
        &self,
        new: &mut [VectorBlock],
        math: Arithmetic<impl Fn(V, V) -> V, impl Fn(V, V) -> V, impl Fn(Narrow) -> V>,
    ) {
        let mut rest = cast_slice_mut::<_, V>(new);
        let mut start = 0;
        // Each pass walks all the inputs, so a remainder is done 8 vectors at a time where it can
        // be.
        macro_rules! passes {
            ($($size:expr),*) => {$(
                while let Some(part) = rest.split_off_mut(..$size) {
                    part.copy_from_slice(&self.pass::<{ $size }, _, _>(start, &math));
                    start += $size;
                }
            )*};
        }
        passes!(VECTORS, 8, 1);
    }

    /// Computes `VECTORS` vectors of the new sums, beginning at `start`.
    #[inline(always)]
    fn pass<const VECTORS: usize, V: Pod, Narrow: Pod>(
        &self,
        start: usize,
        math: &Arithmetic<impl Fn(V, V) -> V, impl Fn(V, V) -> V, impl Fn(Narrow) -> V>,
    ) -> [V; VECTORS] {
        let placements: &[V] = cast_slice(self.placements);
        let pairs: &[Narrow] = cast_slice(self.pairs);
        let old: &[V] = cast_slice(self.old);
        let mut sums = *old[start..].first_chunk::<VECTORS>().expect("the rows are equally long");
        macro_rules! apply_rows {
            ($inputs:expr, $rows:ident, $operation:expr, $convert:expr) => {
                for input in &$inputs {
                    let first = usize::from(input[self.side.index()]) * old.len() + start;
                    let weights = &$rows[first..first + VECTORS];
                    for lane in 0..VECTORS {
                        sums[lane] = $operation(sums[lane], $convert(weights[lane]));
                    }
                }
            };
        }
        let added = self.changes.added();
        let removed = self.changes.removed();
        apply_rows!(removed.placements, placements, math.subtract, std::convert::identity);
        apply_rows!(removed.pairs, pairs, math.subtract, math.widen);
        // These come last, since they may still be on their way from memory.
        apply_rows!(added.placements, placements, math.add, std::convert::identity);
        apply_rows!(added.pairs, pairs, math.add, math.widen);
        sums
    }
}
