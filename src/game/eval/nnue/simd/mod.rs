//! The network's inner loops as SIMD (vector) kernels for each instruction set. All agree.

#[cfg(target_arch = "aarch64")]
mod neon;
mod propagation;
mod scalar;
mod update;
#[cfg(target_arch = "x86_64")]
mod x86;

use super::layers::{Strip, TILE};
use super::quantisation::Block;
pub use propagation::{BucketLayers, Propagation};
pub use update::Update;

#[derive(Clone, Copy, Debug)]
enum InstructionSet {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "aarch64")]
    Neon,
}

/// An instruction set that this CPU is known to have: only `available` makes one.
#[derive(Clone, Copy, Debug)]
pub struct Kernel(InstructionSet);

/// Calls a function of the kernel's own module.
macro_rules! dispatch {
    ($kernel:ident.$function:ident $arguments:tt) => {
        match $kernel.0 {
            InstructionSet::Scalar => scalar::$function $arguments,
            #[cfg(target_arch = "x86_64")]
            // SAFETY: a kernel exists only if its instruction set was detected.
            InstructionSet::Avx2 => unsafe { x86::avx2::$function $arguments },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            InstructionSet::Avx512 => unsafe { x86::avx512::$function $arguments },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: as above.
            InstructionSet::Neon => unsafe { neon::$function $arguments },
        }
    };
}

impl Kernel {
    /// Every kernel that this CPU can run, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let sets = [
            (InstructionSet::Scalar, true),
            #[cfg(target_arch = "x86_64")]
            (InstructionSet::Avx2, is_x86_feature_detected!("avx2")),
            #[cfg(target_arch = "x86_64")]
            (
                InstructionSet::Avx512,
                is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vnni"),
            ),
            #[cfg(target_arch = "aarch64")]
            (InstructionSet::Neon, std::arch::is_aarch64_feature_detected!("neon")),
        ];
        sets.into_iter().filter(|&(_, is_present)| is_present).map(|(set, _)| Self(set))
    }

    pub fn fastest() -> Self {
        Self::available().last().unwrap_or(Self(InstructionSet::Scalar))
    }

    pub fn name(self) -> String {
        format!("{:?}", self.0).to_lowercase()
    }

    /// Sets `new` to the updated sums.
    pub(super) fn update(self, new: &mut [Block], update: &Update) {
        dispatch!(self.update(new, update));
    }

    /// The network's output. `inputs` is room for those of the second layer.
    pub(super) fn propagate(self, propagation: &Propagation, inputs: &mut [u8]) -> f32 {
        dispatch!(self.propagate(propagation, inputs))
    }

    /// For each neuron of a tile, the total of the 7-bit `inputs` times its weights.
    #[cfg_attr(not(feature = "lab"), allow(dead_code, reason = "only the lab calls it alone"))]
    pub fn weigh(self, inputs: &[u8], strips: &[Strip]) -> [i32; TILE] {
        dispatch!(self.weigh(inputs, strips))
    }
}

#[cfg(test)]
mod tests {
    use bytemuck::cast_slice_mut;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::super::features::Features;
    use super::super::layers::{STRIP, second_layer_inputs};
    use super::super::quantisation::{LANES, MAX_WIDTH, NarrowBlock};
    use super::super::weights::Weights;
    use super::*;

    #[test]
    fn every_kernel_adds_and_removes_rows_at_every_width() {
        let (mut added, mut removed) = (Features::default(), Features::default());
        added.placements.push([0, 0]);
        removed.relations.push([0, 0]);
        for blocks in 1..=MAX_WIDTH / LANES {
            let ramp = |step: usize| -> Vec<Block> {
                let block = |at| std::array::from_fn(|lane| ((at * LANES + lane) * step) as i16);
                (0..blocks).map(block).map(Block).collect()
            };
            let (placements, relations) = (&ramp(1), &vec![NarrowBlock([-5; LANES]); blocks]);
            let (old, added, removed) = (&ramp(2), &added, &removed);
            let update = Update { placements, relations, side: 0, old, added, removed };
            let expected: Vec<_> =
                ramp(3).iter().map(|block| Block(block.0.map(|sum| sum + 5))).collect();
            for kernel in Kernel::available() {
                let mut new = ramp(0);
                kernel.update(&mut new, &update);
                assert_eq!(new, expected, "{kernel:?} with {blocks} blocks");
            }
        }
    }

    #[test]
    fn every_kernel_gives_the_same_bits_at_every_width() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
        for (blocks, tiles) in (1..=MAX_WIDTH / LANES).zip([1, 3].repeat(16)) {
            let mut weights = Weights::zeroed(blocks, tiles);
            cast_slice_mut::<_, i8>(&mut weights.strips).fill_with(|| rng.random());
            for reals in [cast_slice_mut(&mut weights.tiles), cast_slice_mut(&mut weights.outputs)]
            {
                reals.fill_with(|| rng.random_range(-0.1f32..0.1));
            }
            let sums = &mut weights.placements[..2 * blocks];
            cast_slice_mut(sums).fill_with(|| rng.random_range(-400i16..400));
            let propagation = Propagation {
                sums: sums.split_at(blocks).into(),
                tallies: &[std::array::from_fn(|_| rng.random_range(0..=127)); 2],
                layers: BucketLayers {
                    strips: &weights.strips,
                    tiles: &weights.tiles[..tiles],
                    output: &weights.outputs[0],
                },
            };
            let inputs = &mut vec![0; second_layer_inputs(blocks * LANES)];
            let expected = scalar::propagate(&propagation, inputs).to_bits();
            for kernel in Kernel::available() {
                assert_eq!(
                    kernel.propagate(&propagation, inputs).to_bits(),
                    expected,
                    "{kernel:?}"
                );
            }
        }
    }

    #[test]
    fn the_largest_inputs_and_weights_do_not_saturate() {
        let inputs = vec![127; second_layer_inputs(MAX_WIDTH)];
        for (kernel, weight) in Kernel::available().flat_map(|it| [(it, i8::MIN), (it, i8::MAX)]) {
            let totals =
                kernel.weigh(&inputs, &vec![Strip([[weight; STRIP]; TILE]); inputs.len() / STRIP]);
            assert_eq!(totals, [inputs.len() as i32 * 127 * i32::from(weight); TILE], "{kernel:?}");
        }
    }
}
