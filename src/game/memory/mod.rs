//! Memory for large tables.

mod available;
mod hardware;
mod huge_pages;

pub use available::{OutOfMemory, ensure_available};
pub use hardware::{prefer_huge_pages, prefetch};
pub use huge_pages::HugePages;
