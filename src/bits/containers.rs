//! Borrows a CRoaring container in place, and lends lists to CRoaring as containers.
//!
//! CRoaring's public interface only combines whole bitmaps, two at a time, into new allocations. Reading its containers
//! directly lets the kernels fuse a whole expression over one block, which the set benchmarks depend on. The layouts
//! below are those of `roaring.h`, and `Cargo.toml` pins the version that they were read from.
#![allow(unsafe_code)]

use std::slice;

use croaring::Bitmap;
use croaring_sys::{roaring_array_t, roaring_bitmap_t};

use super::kernels::{self, Words};

const BITSET: u8 = 1;
const ARRAY: u8 = 2;
const RUN: u8 = 3;

#[repr(C)]
struct BitsetContainer {
    cardinality: i32,
    words: *const Words,
}

/// Array containers hold `u16` values, and run containers `[start, length - 1]` pairs.
#[repr(C)]
struct ListContainer<T> {
    len: i32,
    capacity: i32,
    items: *const T,
}

unsafe extern "C" {
    fn array_container_intersection(a: &ListContainer<u16>, b: &ListContainer<u16>, shared: &mut ListContainer<u16>);
}

/// The values that two long sorted lists share. The `next` lists are prefetched meanwhile.
pub fn intersect_lists(a: &[u16], b: &[u16], next: &[&[u16]]) -> Vec<u16> {
    #[cfg(target_arch = "x86_64")]
    if super::avx512::is_available() {
        let mut rests = [a, b];
        // SAFETY: the processor has the instructions.
        let mut shared = unsafe { super::avx512::intersect(&mut rests, next) };
        rests.sort_by_key(|rest| rest.len());
        shared.extend(kernels::filter_by_list(rests[0].to_vec(), rests[1], true));
        return shared;
    }
    next.iter().for_each(|list| prefetch_list(list));
    intersect_in_croaring(a, b)
}

/// CRoaring compares eight values with eight in one instruction.
pub fn intersect_in_croaring(a: &[u16], b: &[u16]) -> Vec<u16> {
    /// CRoaring writes whole vectors, so up to this many values past the last one.
    const SPARE_VALUES: usize = 8;
    let length = |values: usize| i32::try_from(values).expect("a block has at most 2^16 values");
    let lend = |values: &[u16]| ListContainer { len: length(values.len()), capacity: 0, items: values.as_ptr() };
    let capacity = a.len() + b.len() + SPARE_VALUES;
    let mut shared = Vec::with_capacity(capacity);
    let mut target = ListContainer { len: 0, capacity: length(capacity), items: shared.as_mut_ptr() };
    // SAFETY: CRoaring only reads the two lists. It writes no more values than it reads, even from lists that are not
    // sorted, so the target has room and is not reallocated. It sets `len` to the number of values written.
    unsafe {
        array_container_intersection(&lend(a), &lend(b), &mut target);
        shared.set_len(target.len as usize);
    }
    shared
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn prefetch(start: *const i8, bytes: usize) {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
    for offset in (0..bytes).step_by(64) {
        // SAFETY: it is only a hint, for any address, and every x86-64 has SSE.
        unsafe { _mm_prefetch(start.wrapping_add(offset), _MM_HINT_T1) }
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub fn prefetch(_start: *const i8, _bytes: usize) {}

#[inline(always)]
pub fn prefetch_list(list: &[u16]) {
    prefetch(list.as_ptr().cast(), size_of_val(list));
}

/// The place among a bitmap's containers of the one whose values have `key` as their upper 16 bits.
#[inline]
fn find(bitmap: &Bitmap, key: u16) -> Option<(&roaring_array_t, usize)> {
    // SAFETY: `Bitmap` is a transparent wrapper of `roaring_bitmap_t`.
    let table = unsafe { &(*std::ptr::from_ref(bitmap).cast::<roaring_bitmap_t>()).high_low_container };
    if table.size == 0 {
        return None;
    }
    // SAFETY: there are `size` keys, and the shared borrow keeps them alive and unchanged.
    let keys = unsafe { slice::from_raw_parts(table.keys, table.size as usize) };
    // With dense ids a container's key is its place.
    let index = if keys.get(usize::from(key)) == Some(&key) { key.into() } else { keys.binary_search(&key).ok()? };
    Some((table, index))
}

/// As `Bitmap::contains`, but within words or a list it takes no branch that depends on the answer. So the processor can
/// look a user up in many days' sets at once, and need not wait for the memory of each in turn.
#[inline]
pub fn contains(bitmap: &Bitmap, value: u32) -> bool {
    let Some((table, index)) = find(bitmap, (value >> 16) as u16) else { return false };
    // SAFETY: `index` is within the table, its type code names the layout, and the shared borrow keeps the container alive.
    unsafe {
        let container = *table.containers.add(index);
        match *table.typecodes.add(index) {
            BITSET => kernels::has(&*(*container.cast::<BitsetContainer>()).words, value as u16),
            ARRAY => items::<u16>(container.cast()).binary_search(&(value as u16)).is_ok(),
            _ => bitmap.contains(value),
        }
    }
}

/// # Safety
///
/// The container must be a list of `T` that is not empty, and stay alive and unchanged for `'a`.
unsafe fn items<'a, T>(container: *const ListContainer<T>) -> &'a [T] {
    unsafe { slice::from_raw_parts((*container).items, (*container).len as usize) }
}

pub enum Container<'a> {
    Words(&'a Words),
    List(&'a [u16]),
    /// Each as its first value and the number of values after it.
    Runs(&'a [[u16; 2]]),
}

/// The container whose values have `key` as their upper 16 bits.
#[inline]
pub fn borrow(bitmap: &Bitmap, key: u16) -> Container<'_> {
    let (container, next) = borrow_with_next_list(bitmap, key);
    prefetch_list(next);
    container
}

/// Scans go through the blocks in order, and the CPU cannot foresee where the next one lies. So this also gives the
/// next container's values, if it is a list, for the caller to prefetch.
#[inline]
pub fn borrow_with_next_list(bitmap: &Bitmap, key: u16) -> (Container<'_>, &[u16]) {
    let Some((table, index)) = find(bitmap, key) else { return (Container::List(&[]), &[]) };
    // SAFETY: the table's arrays hold `size` entries, a type code names each container's layout, no container is empty,
    // and the shared borrow keeps all of it alive and unchanged.
    unsafe {
        let containers = slice::from_raw_parts(table.containers, table.size as usize);
        if let Some(&after_next) = containers.get(index + 2) {
            prefetch(after_next.cast(), 1);
        }
        let next = match containers.get(index + 1) {
            Some(next) if *table.typecodes.add(index + 1) == ARRAY => items(next.cast()),
            _ => &[],
        };
        let container = containers[index];
        let container = match *table.typecodes.add(index) {
            BITSET => Container::Words(&*(*container.cast::<BitsetContainer>()).words),
            ARRAY => Container::List(items(container.cast())),
            RUN => Container::Runs(items(container.cast())),
            _ => unreachable!("shared containers need CRoaring's copy-on-write, which is never switched on"),
        };
        (container, next)
    }
}
