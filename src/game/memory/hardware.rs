//! Hints to the hardware and the system that make large tables faster. None changes a result.

pub const HUGE_PAGE: usize = 2 << 20;
const CACHE_LINE: usize = 64;

/// Starts loading `value` into the cache.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    let address = std::ptr::from_ref(value);
    cfg_select! {
        target_arch = "x86_64" => {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            // SAFETY: every x86-64 CPU has SSE, and a prefetch accesses nothing.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
        }
        _ => { let _ = address; }
    }
}

/// Starts loading all of a large `value`, but only as far as the second level of the cache. Many
/// more such loads can be under way at once.
#[inline(always)]
pub fn prefetch_far<T>(value: &T) {
    for line in 0..size_of::<T>() / CACHE_LINE {
        let address = std::ptr::from_ref(value).wrapping_byte_add(line * CACHE_LINE);
        cfg_select! {
            target_arch = "x86_64" => {
                use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
                // SAFETY: every x86-64 CPU has SSE, and a prefetch accesses nothing.
                unsafe { _mm_prefetch::<_MM_HINT_T1>(address.cast()) }
            }
            _ => { let _ = address; }
        }
    }
}

/// Asks for large pages behind `memory`, which spares most misses in address translation.
pub fn prefer_huge_pages<T>(memory: &mut [T]) {
    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.addr().wrapping_neg() % HUGE_PAGE;
    let length = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    cfg_select! {
        target_os = "linux" => {
            // SAFETY: the range is empty or lies within `memory`, whose contents this advice keeps.
            unsafe { libc::madvise(start.wrapping_add(skipped).cast(), length, libc::MADV_HUGEPAGE) };
        }
        _ => { let _ = length; }
    }
}
