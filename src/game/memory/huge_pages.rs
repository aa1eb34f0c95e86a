//! Memory for large tables that are read at random.

use std::io;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::slice;

use bytemuck::Zeroable;
use memmap2::{MmapMut, MmapRaw};

use super::hardware::{self, HUGE_PAGE};

/// A slice that lies wholly in huge pages, where the system grants them. Its items may be atomics.
pub struct HugePages<T> {
    map: MmapRaw,
    /// The bytes before the first huge page.
    skipped: usize,
    count: usize,
    items: PhantomData<T>,
}

impl<T: Zeroable> HugePages<T> {
    pub fn zeroed(count: usize) -> io::Result<Self> {
        const { assert!(align_of::<T>() <= HUGE_PAGE) };
        let bytes = count.checked_mul(size_of::<T>()).filter(|&bytes| bytes <= isize::MAX as usize);
        let bytes = bytes.ok_or(io::ErrorKind::OutOfMemory)?;
        let mut map = MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE) + HUGE_PAGE)?;
        hardware::prefer_huge_pages(&mut map);
        let skipped = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        Ok(Self { map: map.into(), skipped, count, items: PhantomData })
    }
}

impl<T> HugePages<T> {
    #[inline(always)]
    fn start(&self) -> *mut T {
        self.map.as_mut_ptr().wrapping_add(self.skipped).cast()
    }
}

impl<T> Deref for HugePages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: `zeroed` mapped `count` aligned items, for which zero is a valid value,
        // and nothing else refers to the map.
        unsafe { slice::from_raw_parts(self.start(), self.count) }
    }
}

impl<T> DerefMut for HugePages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and the borrow of `self` is exclusive.
        unsafe { slice::from_raw_parts_mut(self.start(), self.count) }
    }
}
