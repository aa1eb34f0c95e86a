//! The network's inner loops as SIMD (vector) kernels for each instruction set.
//! All kernels give the same bits.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod propagation;
mod scalar;
mod update;

use super::quantisation::VectorBlock;
pub use propagation::{Activations, Factors, Propagation};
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
            InstructionSet::Avx2 => unsafe { avx2::$function $arguments },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            InstructionSet::Avx512 => unsafe { avx512::$function $arguments },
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
            (
                InstructionSet::Avx2,
                is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt"),
            ),
            #[cfg(target_arch = "x86_64")]
            (
                InstructionSet::Avx512,
                is_x86_feature_detected!("avx512bw")
                    && is_x86_feature_detected!("avx512vnni")
                    && is_x86_feature_detected!("popcnt"),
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
    pub(super) fn update(self, new: &mut [VectorBlock], update: &Update) {
        dispatch!(self.update(new, update));
    }

    /// The network's output.
    pub(super) fn propagate(self, propagation: &Propagation, buffer: &mut Activations) -> f32 {
        dispatch!(self.propagate(propagation, buffer))
    }
}

#[cfg(test)]
mod tests;
