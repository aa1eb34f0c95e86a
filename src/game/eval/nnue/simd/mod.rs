//! The network's two inner loops as SIMD (vector) kernels for each instruction set. All agree.

#[cfg(target_arch = "aarch64")]
mod neon;
mod output;
mod scalar;
mod update;
#[cfg(target_arch = "x86_64")]
mod x86;

use super::quantisation::Block;
pub use output::OutputLayer;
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

impl Kernel {
    /// Every kernel that this CPU can run, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let sets = [
            (InstructionSet::Scalar, true),
            #[cfg(target_arch = "x86_64")]
            (InstructionSet::Avx2, is_x86_feature_detected!("avx2")),
            #[cfg(target_arch = "x86_64")]
            (InstructionSet::Avx512, is_x86_feature_detected!("avx512bw")),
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
        match self.0 {
            InstructionSet::Scalar => scalar::update(new, update),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: a kernel exists only if its instruction set was detected.
            InstructionSet::Avx2 => unsafe { x86::update_avx2(new, update) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            InstructionSet::Avx512 => unsafe { x86::update_avx512(new, update) },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: as above.
            InstructionSet::Neon => unsafe { neon::update(new, update) },
        }
    }

    /// The `output`'s total.
    pub(super) fn total(self, output: &OutputLayer) -> i64 {
        match self.0 {
            InstructionSet::Scalar => scalar::total(output),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: a kernel exists only if its instruction set was detected.
            InstructionSet::Avx2 => unsafe { x86::total_avx2(output) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            InstructionSet::Avx512 => unsafe { x86::total_avx512(output) },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: as above.
            InstructionSet::Neon => unsafe { neon::total(output) },
        }
    }
}

#[cfg(test)]
mod tests {
    use bytemuck::Zeroable;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::super::features::Features;
    use super::super::head::{Head, StoredHead};
    use super::super::quantisation::{LANES, MAX_WIDTH, NarrowBlock};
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
    fn every_kernel_totals_as_the_scalar_one_does_even_where_the_head_wraps() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
        let mut row = |blocks: usize, limit: i16| -> Vec<Block> {
            let block = |_| Block(std::array::from_fn(|_| rng.random_range(-limit..=limit)));
            (0..blocks).map(block).collect()
        };
        for (blocks, head_limit) in (1..=32).zip([500, i16::MAX].repeat(16)) {
            let head: StoredHead =
                row(size_of::<StoredHead>() / 64, head_limit).try_into().unwrap();
            let [a, b, c, d] = [400, 400, 127, 127].map(|limit| row(blocks, limit));
            let output =
                OutputLayer { sums: [&a, &b], weights: [&c, &d], head: &Head::from_stored(&head) };
            for kernel in Kernel::available() {
                assert_eq!(kernel.total(&output), scalar::total(&output), "{kernel:?}");
            }
        }
    }

    #[test]
    fn the_widest_saturated_network_does_not_overflow() {
        let row = |value| vec![Block([value; LANES]); MAX_WIDTH / LANES];
        let (sums, weights) = (row(i16::MAX), row(127));
        let head = &Head::from_stored(&Zeroable::zeroed());
        for kernel in Kernel::available() {
            let total =
                kernel.total(&OutputLayer { sums: [&sums; 2], weights: [&weights; 2], head });
            assert_eq!(total, 2 * MAX_WIDTH as i64 * 255 * 255 * 127, "{kernel:?}");
        }
    }
}
