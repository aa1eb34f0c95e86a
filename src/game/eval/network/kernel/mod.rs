//! The network's two inner loops, for each instruction set. All give equal results.

#[cfg(target_arch = "aarch64")]
mod neon;
mod scalar;
mod update;
#[cfg(target_arch = "x86_64")]
mod x86;

use bytemuck::{Pod, Zeroable};
pub use update::Update;

pub const LANES: usize = 32;
/// The output is summed in parts: one for each two neighbouring lanes of all blocks.
pub const PARTS: usize = LANES / 2;

/// One cache line of weights or sums.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; LANES]);

/// The same weights in half the memory.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct NarrowBlock(pub [i8; LANES]);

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

    /// The total, over both rows, of each clipped sum's square times its weight, in parts.
    pub(super) fn weigh_squares(self, sums: [&[Block]; 2], weights: [&[Block]; 2]) -> [i32; PARTS] {
        match self.0 {
            InstructionSet::Scalar => scalar::weigh_squares(sums, weights),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: a kernel exists only if its instruction set was detected.
            InstructionSet::Avx2 => unsafe { x86::weigh_squares_avx2(sums, weights) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            InstructionSet::Avx512 => unsafe { x86::weigh_squares_avx512(sums, weights) },
            #[cfg(target_arch = "aarch64")]
            // SAFETY: as above.
            InstructionSet::Neon => unsafe { neon::weigh_squares(sums, weights) },
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::super::MAX_WIDTH;
    use super::*;

    #[test]
    fn every_kernel_weighs_as_the_scalar_one_does() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
        let mut row = |limit: i16| -> Vec<Block> {
            let block = |_| Block(std::array::from_fn(|_| rng.random_range(-limit..=limit)));
            (0..5).map(block).collect()
        };
        for kernel in Kernel::available().flat_map(|kernel| [kernel; 20]) {
            let [a, b] = [400; 2].map(&mut row);
            let weights = [&row(127)[..], &row(127)[..]];
            let expected = scalar::weigh_squares([&a, &b], weights);
            assert_eq!(kernel.weigh_squares([&a, &b], weights), expected, "{kernel:?}");
        }
    }

    #[test]
    fn the_widest_saturated_network_does_not_overflow() {
        let row = |value| vec![Block([value; LANES]); MAX_WIDTH / LANES];
        let (sums, weights) = (row(i16::MAX), row(127));
        for kernel in Kernel::available() {
            let parts = kernel.weigh_squares([&sums, &sums], [&weights, &weights]);
            assert_eq!(
                parts,
                [(2 * MAX_WIDTH / PARTS) as i32 * 255 * 255 * 127; PARTS],
                "{kernel:?}"
            );
        }
    }
}
