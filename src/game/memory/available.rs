//! Asking for no more memory than there is.

use sysinfo::System;
use thiserror::Error;

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("there is not enough memory")]
pub struct OutOfMemory;

/// The system grants more than it has, and kills a process only once that is used. So this asks
/// whether `bytes` can be had without swapping, and within the limit of any container.
pub fn ensure_available(bytes: u64) -> Result<(), OutOfMemory> {
    let Ok(mut system) = System::new() else { return Ok(()) };
    system.refresh_memory();
    let in_container = system.cgroup_limits().map(|it| it.total_memory.saturating_sub(it.rss));
    let free = system.available_memory().min(in_container.unwrap_or(u64::MAX));
    if system.total_memory() > 0 && bytes > free { Err(OutOfMemory) } else { Ok(()) }
}
