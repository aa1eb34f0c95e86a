//! Memory for large tables.

mod available;
mod embedded;
mod hardware;
mod huge_pages;

pub use available::{OutOfMemory, ensure_available};
pub use embedded::Embedded;
pub(crate) use embedded::embed;
pub use hardware::{prefetch, prefetch_far};
pub use huge_pages::HugePages;
