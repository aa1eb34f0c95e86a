//! Large data that is built into the program, and needs memory only until it has been read.

use std::ops::Deref;

/// The largest page size of any system that we run on.
const PAGE: usize = 64 << 10;

/// Bytes from `include_bytes!`. Reading them adds them to the process's memory, and dropping this
/// takes them out again. They stay in the system's cache of files.
pub struct Embedded(&'static [u8]);

/// The bytes of a file, as an `Embedded`.
macro_rules! embed {
    ($path:expr) => {
        // SAFETY: these bytes are a constant in the program's file.
        unsafe { $crate::game::memory::Embedded::new(include_bytes!($path)) }
    };
}
pub(crate) use embed;

impl Embedded {
    /// # Safety
    /// The `bytes` must be mapped unchanged from the program's file.
    pub unsafe fn new(bytes: &'static [u8]) -> Self {
        Self(bytes)
    }

    /// Takes off the first bytes, if there are so many.
    pub fn split_off_front(&mut self, count: usize) -> Option<Self> {
        self.0.split_off(..count).map(Self)
    }
}

impl Deref for Embedded {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.0
    }
}

impl Drop for Embedded {
    fn drop(&mut self) {
        // Only whole pages can be given back.
        let skipped = self.0.as_ptr().addr().wrapping_neg() % PAGE;
        let length = self.0.len().saturating_sub(skipped) / PAGE * PAGE;
        cfg_select! {
            target_os = "linux" => {
                let start = self.0.as_ptr().wrapping_add(skipped).cast_mut();
                // SAFETY: the range is empty or lies within the bytes. They are unchanged, so the
                // system would read the same ones from the program's file if they were used again.
                unsafe { libc::madvise(start.cast(), length, libc::MADV_DONTNEED) };
            }
            _ => { let _ = length; }
        }
    }
}
