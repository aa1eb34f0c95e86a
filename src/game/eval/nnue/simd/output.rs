//! From the hidden sums to the output, written once for vectors of any size.

use bytemuck::{Pod, Zeroable, cast_ref, cast_slice, cast_slice_mut};

use crate::game::eval::nnue::head::{Head, STRIPES, Totals};
use crate::game::eval::nnue::quantisation::Block;

/// The rows of the side to move and of the other side, and their bucket's head.
pub struct OutputLayer<'a> {
    pub sums: [&'a [Block]; 2],
    pub weights: [&'a [Block]; 2],
    pub head: &'a Head,
}

/// An instruction set's arithmetic on 16-bit lanes. `clip` limits them to 0..=`HIDDEN_ONE`, and
/// `add_products` adds to each 32-bit lane of its first vector two products of the others' lanes.
pub struct Products<Clip, Multiply, AddProducts> {
    pub clip: Clip,
    pub multiply: Multiply,
    pub add_products: AddProducts,
}

impl OutputLayer<'_> {
    /// The total of each sum's SCReLU times its weight, with the head's correction.
    /// Always inlined, so that each caller compiles it for its own instruction set.
    #[inline(always)]
    pub fn total<V: Pod>(
        &self,
        math: Products<impl Fn(V) -> V, impl Fn(V, V) -> V, impl Fn(V, V, V) -> V>,
    ) -> i64 {
        let mut parts = [Totals::zeroed(); 2];
        for (side, parts) in parts.iter_mut().enumerate() {
            let (sums, odd_sums) = self.sums[side].as_chunks::<STRIPES>();
            let (weights, odd_weights) = self.weights[side].as_chunks::<STRIPES>();
            for (sums, weights) in sums.iter().zip(weights) {
                weigh_screlu(parts, sums, weights, &math);
            }
            if let ([sums], [weights]) = (odd_sums, odd_weights) {
                weigh_screlu(parts, &[*sums], &[*weights], &math);
            }
        }
        let parts = cast_ref(&parts);
        let correction = self.head.correction(parts, math.add_products);
        parts.iter().map(|&part| i64::from(part)).sum::<i64>() + i64::from(correction)
    }
}

/// The activation is the squared clipped ReLU (SCReLU). A clipped sum times a weight fits 16 bits,
/// so one more product finishes the square.
#[inline(always)]
fn weigh_screlu<V: Pod>(
    parts: &mut Totals,
    sums: &[Block],
    weights: &[Block],
    math: &Products<impl Fn(V) -> V, impl Fn(V, V) -> V, impl Fn(V, V, V) -> V>,
) {
    let parts = cast_slice_mut(std::slice::from_mut(parts)).iter_mut();
    for (part, (&sum, &weight)) in parts.zip(cast_slice(sums).iter().zip(cast_slice(weights))) {
        let activation = (math.clip)(sum);
        *part = (math.add_products)(*part, (math.multiply)(activation, weight), activation);
    }
}
