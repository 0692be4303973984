//! The allocators, with a count of the bytes in use, which `--max-memory` is held against.
//!
//! An allocator cannot be written without `unsafe`. Every function here passes its arguments on unchanged.
#![allow(unsafe_code)]

use std::{
    alloc::{GlobalAlloc, Layout},
    cell::Cell,
    ffi::c_void,
    sync::atomic::{AtomicBool, AtomicIsize, AtomicUsize, Ordering::Relaxed},
};

use libmimalloc_sys as mi;
use mimalloc::MiMalloc;

const SHARDS: usize = 16;

/// A part of the count. Each has a cache line of its own, so that threads do not slow each other down.
#[repr(align(64))]
struct Shard(AtomicIsize);

static USED: [Shard; SHARDS] = [const { Shard(AtomicIsize::new(0)) }; SHARDS];

thread_local! {
    /// What this thread has allocated, less what it has freed.
    static OF_THIS_THREAD: Cell<isize> = const { Cell::new(0) };
    /// What that was when its present work began.
    static BEFORE_THIS_WORK: Cell<Option<isize>> = const { Cell::new(None) };
}

/// Within `work`, `bytes_of_this_work` counts.
pub fn counting_this_work<T>(work: impl FnOnce() -> T) -> T {
    BEFORE_THIS_WORK.set(Some(OF_THIS_THREAD.get()));
    let outcome = work();
    BEFORE_THIS_WORK.set(None);
    outcome
}

/// For a step that frees what another thread has allocated, which would make this work look smaller than it is.
pub fn apart_from_this_work<T>(step: impl FnOnce() -> T) -> T {
    let before = OF_THIS_THREAD.get();
    let outcome = step();
    OF_THIS_THREAD.set(before);
    outcome
}

/// What the work on this thread holds, such as an import that is being read.
pub fn bytes_of_this_work() -> u64 {
    BEFORE_THIS_WORK.get().map_or(0, |before| OF_THIS_THREAD.get().wrapping_sub(before).max(0) as u64)
}

/// Adds to the bytes in use. A negative number counts bytes that were freed.
fn count_bytes(bytes: isize) {
    OF_THIS_THREAD.set(OF_THIS_THREAD.get().wrapping_add(bytes));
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

/// The process's memory that is resident and not backed by a file. Only Linux tells.
pub fn resident_bytes() -> Option<u64> {
    let pages = std::fs::read_to_string("/proc/self/statm").ok()?;
    let mut pages = pages.split(' ').skip(1).map(|count| count.parse::<u64>().ok());
    let (resident, of_files) = (pages.next()??, pages.next()??);
    // SAFETY: it has no preconditions.
    let page_bytes = unsafe { libc::sysconf(libc::_SC_PAGESIZE) };
    Some(resident.saturating_sub(of_files) * page_bytes as u64)
}

/// Huge pages make scans faster, but one that holds a single live block stays resident whole. At first they are allowed.
pub fn allow_huge_pages(allowed: bool) {
    static ARE_ALLOWED: AtomicBool = AtomicBool::new(true);
    if ARE_ALLOWED.swap(allowed, Relaxed) == allowed {
        return;
    }
    // With 0, mimalloc chooses the size itself, and splits no huge page.
    let least_released_kib = if allowed { 0 } else { 64 };
    // SAFETY: mimalloc's options are atomic, and may be set at any time.
    unsafe { mi::mi_option_set(mi::mi_option_arena_purge_min_size, least_released_kib) };
    #[cfg(target_os = "linux")]
    {
        static WERE_FORBIDDEN_AT_START: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
        let (disable, unused): (std::ffi::c_ulong, std::ffi::c_ulong) = ((!allowed).into(), 0);
        // SAFETY: these operations take only numbers. If one fails, the process just stays somewhat larger or slower.
        unsafe {
            let are_forbidden = || libc::prctl(libc::PR_GET_THP_DISABLE, unused, unused, unused, unused) > 0;
            if !WERE_FORBIDDEN_AT_START.get_or_init(are_forbidden) {
                libc::prctl(libc::PR_SET_THP_DISABLE, disable, unused, unused, unused);
            }
        }
    }
}

/// How often the threads have been asked to release their free blocks.
static TIMES_ASKED: AtomicUsize = AtomicUsize::new(0);

/// Each thread keeps free blocks for itself, which `release` cannot reach until that thread has handed them in.
pub fn ask_threads_to_release_cached_memory() {
    TIMES_ASKED.fetch_add(1, Relaxed);
}

/// A thread that lives long calls this before it rests.
pub fn release_cached_memory_if_asked() {
    thread_local!(static TIMES_SEEN: Cell<usize> = const { Cell::new(0) });
    let asked = TIMES_ASKED.load(Relaxed);
    if TIMES_SEEN.replace(asked) != asked {
        // SAFETY: it has no preconditions. Without force it leaves the slow system calls to `release`.
        unsafe { mi::mi_collect(false) };
    }
}

/// Gives memory that has been freed back to the system.
pub fn release() {
    // SAFETY: it has no preconditions.
    unsafe { mi::mi_collect(true) };
    #[cfg(target_env = "gnu")]
    // SAFETY: it has no preconditions.
    unsafe {
        libc::malloc_trim(0)
    };
}

thread_local!(static LARGEST_BLOCK: Cell<usize> = const { Cell::new(0) });

/// The largest block that this thread has allocated or grown since `forget_largest_block`. It shows how far a library's
/// buffer has grown, where the library does not tell.
pub fn largest_block_bytes() -> u64 {
    LARGEST_BLOCK.get() as u64
}

pub fn forget_largest_block() {
    LARGEST_BLOCK.set(0);
}

/// Counts a new block at the size that mimalloc gave it, which can be a quarter more than was asked for.
///
/// # Safety
///
/// The block must be mimalloc's, or null.
unsafe fn count_new_block(block: *mut u8) -> *mut u8 {
    let bytes = unsafe { mi::mi_usable_size(block.cast()) };
    LARGEST_BLOCK.set(LARGEST_BLOCK.get().max(bytes));
    count_bytes(bytes as isize);
    block
}

/// The allocator for Rust's own memory: mimalloc, with every byte counted.
pub struct Allocator;

// SAFETY: `MiMalloc` upholds the contract.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { count_new_block(MiMalloc.alloc(layout)) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        unsafe { count_new_block(MiMalloc.alloc_zeroed(layout)) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let old_bytes = unsafe { mi::mi_usable_size(block.cast()) };
        let resized = unsafe { MiMalloc.realloc(block, layout, size) };
        // If it fails, the old block stays.
        if !resized.is_null() {
            count_bytes(-(old_bytes as isize));
        }
        unsafe { count_new_block(resized) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count_bytes(-(unsafe { mi::mi_usable_size(block.cast()) } as isize));
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}

/// Has the system's loader install CRoaring's hooks before `main` starts.
///
/// Any later moment could be too late: a program that links this library may make a bitmap before it calls into daybit.
// SAFETY: the loader calls each function in this section once, before `main` can make a bitmap or start a thread.
// The priority in the section's name puts this one ahead of ordinary constructors. It needs nothing to be set up, since
// it only stores six pointers.
#[used]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func,mod_init_funcs"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array.00101"))]
static INSTALL_CROARING_HOOKS_AT_LOAD: unsafe extern "C" fn() = install_croaring_hooks;

/// Makes CRoaring allocate through functions that count the bytes. The `croaring` crate has hooks of its own, but they
/// put a header on each block, which turns 8 KB into 10.
///
/// Dense containers are the aligned blocks. They are all 8 KB, and go to mimalloc, whose huge pages make scans a sixth
/// faster. Sparse ones are of every size, and go to the C library, since mimalloc's size classes would waste a tenth.
///
/// # Safety
///
/// CRoaring must not have allocated anything yet, since it would later free that through the wrong allocator. No other
/// thread may be using CRoaring, since the hooks are a plain global variable.
unsafe extern "C" fn install_croaring_hooks() {
    #[cfg(target_vendor = "apple")]
    use libc::malloc_size as usable_size;
    #[cfg(not(target_vendor = "apple"))]
    use libc::malloc_usable_size as usable_size;

    unsafe fn counted(block: *mut c_void, sign: isize) -> *mut c_void {
        count_bytes(sign * unsafe { usable_size(block) } as isize);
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
        count_bytes(unsafe { mi::mi_usable_size(block) } as isize);
        block
    }
    unsafe extern "C" fn aligned_free(block: *mut c_void) {
        count_bytes(-(unsafe { mi::mi_usable_size(block) } as isize));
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
    // SAFETY: the caller promises that CRoaring is unused so far, and each pair of hooks uses one allocator.
    unsafe { croaring_sys::roaring_init_memory_hook(hooks) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_not_made_smaller_by_the_buffers_that_it_frees_for_others() {
        let held = counting_this_work(|| {
            count_bytes(5_000);
            apart_from_this_work(|| count_bytes(-5_000));
            bytes_of_this_work()
        });
        assert_eq!(held, 5_000);
    }

    /// A test binary never calls `daybit::main`, so only the loader can have installed the hooks.
    #[test]
    fn croaring_allocates_through_the_hooks_without_any_call_to_install_them() {
        // SAFETY: the block is never read, and is freed once, by the allocator that made it.
        let is_from_mimalloc = unsafe {
            let block = croaring_sys::roaring_aligned_malloc(64, 8 << 10);
            let is_from_mimalloc = mi::mi_any_heap_contains(block);
            croaring_sys::roaring_aligned_free(block);
            is_from_mimalloc
        };
        assert!(is_from_mimalloc);
    }
}
