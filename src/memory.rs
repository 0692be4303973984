//! The allocators, with a count of the bytes in use, which `--max-memory` is held against.
//!
//! An allocator cannot be written without `unsafe`. Every function here passes its arguments on unchanged.
#![allow(unsafe_code)]

use std::{
    alloc::{GlobalAlloc, Layout},
    cell::Cell,
    ffi::c_void,
    sync::atomic::{AtomicIsize, AtomicUsize, Ordering::Relaxed},
};

use libmimalloc_sys as mi;
use mimalloc::MiMalloc;

const SHARDS: usize = 16;

/// A cache line each, so that threads do not slow each other down.
#[repr(align(64))]
struct Shard(AtomicIsize);

static USED: [Shard; SHARDS] = [const { Shard(AtomicIsize::new(0)) }; SHARDS];

fn count(bytes: isize) {
    static THREADS: AtomicUsize = AtomicUsize::new(0);
    thread_local!(static SHARD: Cell<usize> = const { Cell::new(SHARDS) });
    if SHARD.get() == SHARDS {
        SHARD.set(THREADS.fetch_add(1, Relaxed) % SHARDS);
    }
    USED[SHARD.get()].0.fetch_add(bytes, Relaxed);
}

pub fn used_bytes() -> u64 {
    USED.iter().map(|shard| shard.0.load(Relaxed)).sum::<isize>().max(0) as u64
}

/// Gives the memory that this thread has freed back to the system.
pub fn release() {
    // SAFETY: it has no preconditions.
    unsafe { mi::mi_collect(true) };
    #[cfg(target_env = "gnu")]
    // SAFETY: nor has this.
    unsafe {
        libc::malloc_trim(0)
    };
}

pub struct Allocator;

// SAFETY: `MiMalloc` upholds the contract.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { MiMalloc.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { MiMalloc.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        unsafe { MiMalloc.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}

/// Counts what CRoaring allocates. Its Rust hooks would put a header on each block, which turns 8 KB into 10.
///
/// Dense containers, the aligned blocks, are all 8 KB, and go to mimalloc, whose huge pages make scans a sixth faster.
/// Sparse ones are of every size, and go to the C library, since mimalloc's size classes would waste a tenth.
///
/// It is the first thing that `main` does: a bitmap from before would be freed by the wrong allocator.
pub fn hook_croaring() {
    #[cfg(target_vendor = "apple")]
    use libc::malloc_size as usable_size;
    #[cfg(not(target_vendor = "apple"))]
    use libc::malloc_usable_size as usable_size;

    unsafe fn counted(block: *mut c_void, sign: isize) -> *mut c_void {
        count(sign * unsafe { usable_size(block) } as isize);
        block
    }
    unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
        unsafe { counted(libc::malloc(size), 1) }
    }
    unsafe extern "C" fn calloc(items: usize, size: usize) -> *mut c_void {
        unsafe { counted(libc::calloc(items, size), 1) }
    }
    unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
        unsafe { counted(libc::realloc(counted(block, -1), size), 1) }
    }
    unsafe extern "C" fn free(block: *mut c_void) {
        unsafe { libc::free(counted(block, -1)) }
    }
    unsafe extern "C" fn aligned_malloc(alignment: usize, size: usize) -> *mut c_void {
        let block = unsafe { mi::mi_malloc_aligned(size, alignment) };
        count(unsafe { mi::mi_usable_size(block) } as isize);
        block
    }
    unsafe extern "C" fn aligned_free(block: *mut c_void) {
        count(-(unsafe { mi::mi_usable_size(block) } as isize));
        unsafe { mi::mi_free(block) }
    }
    let hooks = croaring_sys::roaring_memory_t {
        malloc: Some(malloc),
        realloc: Some(realloc),
        calloc: Some(calloc),
        free: Some(free),
        aligned_malloc: Some(aligned_malloc),
        aligned_free: Some(aligned_free),
    };
    unsafe { croaring_sys::roaring_init_memory_hook(hooks) }
}
