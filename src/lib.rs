pub mod board;
#[cfg(feature = "lab")]
pub mod lab;
