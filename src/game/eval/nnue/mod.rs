//! The efficiently updatable neural network (NNUE): `(inputs -> width) x 2 -> 16 -> 32 -> 1`.
//! Each range of material has its own layers after the first.

mod accumulator;
mod file;
mod inputs;
mod layers;
mod network;
mod quantisation;
mod simd;

pub use accumulator::Accumulators;
pub use file::NetworkError;
#[cfg(feature = "internals")]
pub use file::sample;
pub use network::Network;
pub use simd::Kernel;
