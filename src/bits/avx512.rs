//! The one kernel that is written for a single instruction set, since the compiler does not find it by itself.

use std::arch::x86_64::*;

use bytemuck::{bytes_of, cast, pod_read_unaligned};

use super::containers::prefetch;

/// Values in one register.
const WINDOW: usize = 32;
/// About how far each list moves on in one step. It is a little low, so that no line is left out of a prefetch.
const STEP: usize = 28;

pub fn is_available() -> bool {
    is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vbmi2")
        && is_x86_feature_detected!("popcnt")
}

/// Gives the values that two sorted lists share, until one has less than a window left, and leaves the rests in `lists`.
///
/// Each step compares all of one window with all of the other, and takes no branch that depends on them. Meanwhile it
/// fetches the `next` lists a line at a time, so that nothing waits for those.
#[target_feature(enable = "avx512bw,avx512vbmi2,popcnt")]
pub fn intersect(lists: &mut [&[u16]; 2], next: &[&[u16]]) -> Vec<u16> {
    let [mut a, mut b] = *lists;
    let (mut shared, mut count, mut fetched) = (vec![0; a.len().min(b.len()) + WINDOW], 0, 0);
    while let (Some(x), Some(y)) = (a.first_chunk::<WINDOW>(), b.first_chunk::<WINDOW>()) {
        for list in next {
            prefetch(list.as_ptr().wrapping_add(fetched.min(list.len())).cast(), 1);
        }
        fetched += STEP;

        // Values of `x` are taken in pairs, and each pair meets those of `y` both ways round. Equal values leave a zero.
        let (xs, ys) = (pod_read_unaligned(bytes_of(x)), pod_read_unaligned(bytes_of(y)));
        let swapped = _mm512_rol_epi32::<16>(ys);
        let (mut straight, mut crossed) = (_mm512_set1_epi16(-1), _mm512_set1_epi16(-1));
        for start in 0..WINDOW / 2 {
            let pair = _mm512_set1_epi32(pod_read_unaligned(&bytes_of(x)[4 * start..][..4]));
            straight = _mm512_min_epu16(straight, _mm512_xor_si512(pair, ys));
            crossed = _mm512_min_epu16(crossed, _mm512_xor_si512(pair, swapped));
        }
        let least = _mm512_min_epu16(straight, _mm512_rol_epi32::<16>(crossed));
        let found = _mm512_testn_epi16_mask(least, least);
        let packed: [u16; WINDOW] = cast(_mm512_maskz_compress_epi16(found, ys));
        shared[count..][..WINDOW].copy_from_slice(&packed);
        count += found.count_ones() as usize;

        let last = _mm512_set1_epi16(x[WINDOW - 1].min(y[WINDOW - 1]) as i16);
        a = &a[_mm512_cmple_epu16_mask(xs, last).count_ones() as usize..];
        b = &b[_mm512_cmple_epu16_mask(ys, last).count_ones() as usize..];
    }
    *lists = [a, b];
    shared.truncate(count);
    shared
}
