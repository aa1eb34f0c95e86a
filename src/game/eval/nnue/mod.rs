//! The efficiently updatable neural network (NNUE): `(inputs -> width) x 2 -> 16 -> 32 -> 1`.
//! Each range of material has its own layers after the first.

mod accumulator;
pub mod features;
mod file;
mod format4;
pub mod layers;
mod network;
pub mod quantisation;
pub mod relations;
mod sections;
mod simd;
pub mod tallies;
mod weights;

pub use accumulator::Accumulators;
pub use network::Network;
pub use simd::Kernel;
pub use weights::NetworkError;
#[cfg(feature = "lab")]
pub use weights::Weights;
