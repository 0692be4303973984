//! The inner loops over one block of plain words. Each is compiled for several CPUs and chosen at run time.

use multiversion::multiversion;

use super::containers::prefetch;

pub const WORDS: usize = 1024;
pub type Words = [u64; WORDS];

/// For each position, which of `BLOCKS_PER_TABLE` blocks hold it, as a bit for each.
pub type HolderTable = [u16; 64 * WORDS];
pub const BLOCKS_PER_TABLE: usize = u16::BITS as usize;

/// What is left to read of a sorted list, and of the one that the scan will want for its next block.
pub struct ListWithNext<'a> {
    pub values: &'a [u16],
    pub next: &'a [u16],
}

pub static ZEROS: Words = [0; WORDS];
pub static ONES: Words = [u64::MAX; WORDS];

macro_rules! kernels {
    ($($kernel:item)*) => {
        $(#[multiversion(targets(
            "x86_64+avx512bw+avx512vl+avx512vpopcntdq+bmi1+bmi2+popcnt",
            "x86_64+avx2+bmi1+bmi2+popcnt",
            "x86_64+sse4.2+popcnt",
        ))] $kernel)*

        /// Each variant by itself, so that tests can run those that the processor would not pick.
        #[cfg(test)]
        pub mod variants {
            use super::*;

            pub mod plain {
                use super::*;
                $($kernel)*
            }
            pub mod sse4 {
                use super::*;
                $(#[multiversion(targets("x86_64+sse4.2+popcnt"))] $kernel)*
            }
            pub mod avx2 {
                use super::*;
                $(#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))] $kernel)*
            }
        }
    };
}

/// Adds three one-bit numbers in every lane: `(sum, carry)`.
#[inline(always)]
fn full_add(a: u64, b: u64, c: u64) -> (u64, u64) {
    let odd = a ^ b;
    (odd ^ c, (a & b) | (odd & c))
}

/// Joins four operands into `target`, and returns how many of its words are still undecided.
///
/// A word that equals `decided` (all zeros for AND, all ones for OR) can't be changed by any operand. Once nearly all
/// words are decided, only the others are visited, which leaves most of the operands' memory unread.
#[inline(always)]
fn fold_into(
    target: &mut Words,
    [a, b, c, d]: [&Words; 4],
    undecided: usize,
    decided: u64,
    join: impl Fn(u64, u64) -> u64,
) -> usize {
    let mut still_undecided = 0;
    if undecided > WORDS / 32 {
        for i in 0..WORDS {
            target[i] = join(join(target[i], a[i]), join(b[i], join(c[i], d[i])));
            still_undecided += usize::from(target[i] != decided);
        }
        return still_undecided;
    }
    for (start, line) in (0..).step_by(16).zip(target.as_chunks_mut::<16>().0) {
        if line.iter().fold(0, |differs, word| differs | (word ^ decided)) != 0 {
            for (i, word) in (start..).zip(line).filter(|(_, word)| **word != decided) {
                *word = join(join(*word, a[i]), join(b[i], join(c[i], d[i])));
                still_undecided += usize::from(*word != decided);
            }
        }
    }
    still_undecided
}

#[inline(always)]
pub fn has(words: &Words, value: u16) -> bool {
    words[usize::from(value >> 6)] >> (value & 63) & 1 == 1
}

pub fn zeros() -> Box<Words> {
    copy(&ZEROS)
}

pub fn empty_holder_table() -> Box<HolderTable> {
    vec![0; 64 * WORDS].try_into().expect("that is its length")
}

pub fn copy(a: &Words) -> Box<Words> {
    Box::new(*a)
}

// These kernels build their results with loops and not with `collect`. That is not compiled for the kernel's CPU, so it
// could not inline the kernel's closure, and would call it for each word.
kernels! {
    pub fn and(a: &Words, b: &Words) -> Box<Words> {
        let mut target = copy(a);
        for i in 0..WORDS {
            target[i] &= b[i];
        }
        target
    }

    pub fn and_not(a: &Words, b: &Words) -> Box<Words> {
        let mut target = copy(a);
        for i in 0..WORDS {
            target[i] &= !b[i];
        }
        target
    }

    pub fn xor_into(target: &mut Words, a: &Words) {
        for i in 0..WORDS {
            target[i] ^= a[i];
        }
    }

    /// Reads four operands side by side, which keeps more memory requests in flight.
    /// `undecided` is how many words an operand can still change, and the new count is returned.
    pub fn and_into(target: &mut Words, operands: [&Words; 4], undecided: usize) -> usize {
        fold_into(target, operands, undecided, 0, |a, b| a & b)
    }

    pub fn or_into(target: &mut Words, operands: [&Words; 4], undecided: usize) -> usize {
        fold_into(target, operands, undecided, u64::MAX, |a, b| a | b)
    }

    pub fn count(a: &Words) -> u32 {
        a.iter().map(|word| u64::from(word.count_ones())).sum::<u64>() as u32
    }

    pub fn count_and(a: &Words, b: &Words) -> u32 {
        a.iter().zip(b).map(|(a, b)| u64::from((a & b).count_ones())).sum::<u64>() as u32
    }

    /// Sets the bits of a sorted list. Neighbours often share a word, so four far-apart parts advance together.
    pub fn scatter(target: &mut Words, values: &[u16]) {
        let mut set = |value: u16| target[usize::from(value >> 6)] |= 1 << (value & 63);
        let quarter = values.len() / 4;
        let part = |n: usize| &values[n * quarter..][..quarter];
        for (((&a, &b), &c), &d) in part(0).iter().zip(part(1)).zip(part(2)).zip(part(3)) {
            set(a);
            set(b);
            set(c);
            set(d);
        }
        values[4 * quarter..].iter().copied().for_each(set);
    }

    /// As `scatter`, for many long lists. Storing a byte for each value is quicker than changing a bit, and the bytes
    /// of half a block fit the L1 cache. The next lists are fetched a little at a time, so that nothing waits for them.
    pub fn scatter_many(target: &mut Words, lists: &mut [ListWithNext]) {
        const HALF: usize = 32 * WORDS;
        for (half, words) in target.chunks_mut(WORDS / 2).enumerate() {
            let (mut flags, is_here) = ([0u8; HALF], |value: u16| usize::from(value) / HALF == half);
            for list in lists.iter_mut() {
                let ListWithNext { mut values, mut next } = *list;
                while let Some((line, rest)) = values.split_first_chunk::<16>() && is_here(line[15]) {
                    // It moves on by 17 values for each 16 that are read, since the next list may be longer.
                    if let Some(later) = next.get(17..) {
                        prefetch(next.as_ptr().cast(), 1);
                        next = later;
                    }
                    for &value in line {
                        flags[usize::from(value) % HALF] = 1;
                    }
                    values = rest;
                }
                while let [value, rest @ ..] = values && is_here(*value) {
                    flags[usize::from(*value) % HALF] = 1;
                    values = rest;
                }
                *list = ListWithNext { values, next };
            }
            // Each eight flags become the bits of one byte.
            let mut packed = [0u8; HALF / 8];
            for (byte, eight) in packed.iter_mut().zip(flags.as_chunks::<8>().0) {
                let ones = u64::from_le_bytes(*eight);
                let twos = ones | ones >> 7;
                let fours = twos | twos >> 14;
                *byte = (fours | fours >> 28) as u8;
            }
            for (word, bytes) in words.iter_mut().zip(packed.as_chunks::<8>().0) {
                *word |= u64::from_le_bytes(*bytes);
            }
        }
    }

    /// Keeps the values whose bit in `words` equals `wanted`.
    ///
    /// The verdicts on a line of values are gathered in one word first, so that no lookup waits for a store.
    pub fn filter(values: &[u16], words: &Words, wanted: bool) -> Vec<u16> {
        let (lines, tail) = values.as_chunks::<64>();
        let mut kept = Vec::with_capacity(values.len());
        for line in lines {
            let mut found = 0;
            for &value in line.iter().rev() {
                found = 2 * found + u64::from(has(words, value));
            }
            let mut chosen = if wanted { found } else { !found };
            while chosen != 0 {
                kept.push(line[chosen.trailing_zeros() as usize]);
                chosen &= chosen - 1;
            }
        }
        for &value in tail {
            kept.extend((has(words, value) == wanted).then_some(value));
        }
        kept
    }

    /// As `filter`, for a few values and a sorted list. Each is first sought where it would lie if the list were evenly
    /// spread, which mostly spares the search.
    pub fn filter_by_list(mut values: Vec<u16>, list: &[u16], wanted: bool) -> Vec<u16> {
        const NEAR: usize = 96;
        let (mut kept, last_start) = (0, list.len().saturating_sub(NEAR));
        for index in 0..values.len() {
            let value = values[index];
            let start = ((usize::from(value) * list.len()) >> 16).saturating_sub(NEAR / 2).min(last_start);
            let found = match list[start..].first_chunk::<NEAR>() {
                Some(near) if (start == 0 || near[0] <= value) && (start == last_start || value <= near[NEAR - 1]) => {
                    near.iter().fold(false, |found, &other| found | (other == value))
                }
                _ => list.binary_search(&value).is_ok(),
            };
            values[kept] = value;
            kept += usize::from(found == wanted);
        }
        values.truncate(kept);
        values
    }

    pub fn count_listed(values: &[u16], words: &Words) -> u32 {
        values.iter().map(|&value| u32::from(has(words, value))).sum()
    }

    /// For each of the table's blocks, how many of the values it holds.
    pub fn count_holders(values: &[u16], table: &HolderTable) -> [u64; BLOCKS_PER_TABLE] {
        let (mut counts, mut entries) = ([0; BLOCKS_PER_TABLE], [0; 2048]);
        for part in values.chunks(entries.len()) {
            for (entry, &value) in entries.iter_mut().zip(part) {
                *entry = table[usize::from(value)];
            }
            // The zeros after the last entry spare the loop below a slow end.
            let padded = part.len().next_multiple_of(64);
            entries[part.len()..padded].fill(0);
            for (bit, count) in counts.iter_mut().enumerate() {
                *count += u64::from(entries[..padded].iter().map(|entry| entry >> bit & 1).sum::<u16>());
            }
        }
        counts
    }

    /// Adds eight operands to the three lowest planes of a bit-sliced counter, and leaves the carry for the fourth.
    pub fn add_eight(ones: &mut Words, twos: &mut Words, fours: &mut Words, operands: [&Words; 8], carry: &mut Words) {
        let [a, b, c, d, e, f, g, h] = operands;
        for i in 0..WORDS {
            let (one, two_a) = full_add(ones[i], a[i], b[i]);
            let (one, two_b) = full_add(one, c[i], d[i]);
            let (two, four_a) = full_add(twos[i], two_a, two_b);
            let (one, two_a) = full_add(one, e[i], f[i]);
            let (one, two_b) = full_add(one, g[i], h[i]);
            let (two, four_b) = full_add(two, two_a, two_b);
            (fours[i], carry[i]) = full_add(fours[i], four_a, four_b);
            (ones[i], twos[i]) = (one, two);
        }
    }

    /// Adds `carry` to a plane and leaves the next carry in its place. Returns true if nothing is left to carry.
    pub fn carry_into(plane: &mut Words, carry: &mut Words) -> bool {
        let mut any = 0;
        for i in 0..WORDS {
            (plane[i], carry[i]) = (plane[i] ^ carry[i], plane[i] & carry[i]);
            any |= carry[i];
        }
        any == 0
    }
}
