//! Memory for large tables that are read at random.

use std::io;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};

use bytemuck::Pod;
use memmap2::MmapMut;

use super::hints::{self, HUGE_PAGE};

/// A slice that lies wholly in huge pages, where the system grants them.
pub struct HugePages<T> {
    map: MmapMut,
    used: Range<usize>,
    items: PhantomData<T>,
}

impl<T: Pod> HugePages<T> {
    pub fn zeroed(count: usize) -> io::Result<Self> {
        let bytes = count * size_of::<T>();
        let mut map = MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE) + HUGE_PAGE)?;
        hints::prefer_huge_pages(&mut map);
        let start = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        Ok(Self { map, used: start..start + bytes, items: PhantomData })
    }

    pub fn copy_of(items: &[T]) -> io::Result<Self> {
        let mut copy = Self::zeroed(items.len())?;
        copy.copy_from_slice(items);
        Ok(copy)
    }
}

impl<T: Pod> Deref for HugePages<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.map[self.used.clone()])
    }
}

impl<T: Pod> DerefMut for HugePages<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.map[self.used.clone()])
    }
}
