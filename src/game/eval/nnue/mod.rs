//! The efficiently updatable neural network (NNUE): `(inputs -> width) x 2 -> 1`, and a small head
//! that corrects the result. Each range of material has its own output bucket.

mod accumulator;
pub mod features;
mod file;
pub mod head;
mod network;
mod quantisation;
pub mod relations;
mod simd;

pub use accumulator::Accumulators;
pub use file::NetworkError;
#[cfg(feature = "lab")]
pub use file::Weights;
pub use network::Network;
#[cfg(feature = "lab")]
pub use quantisation::{
    Block, HIDDEN_ONE, MAX_WIDTH, NarrowBlock, OUTPUT_ONE, SCORE_SCALE, WIDTH_STEP,
};
pub use simd::Kernel;
