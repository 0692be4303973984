//! A limit for `scripts/bench`: each question answered by one pass over uncompressed words, on all cores.
//!
//! Usage: `fused_pass DAYS BYTES_A_DAY`. Standard input holds the days' bitmaps, oldest first, and then a question a
//! line: `all N`, `any N` (of the last N days), `at-least K`, `streaks` or `retention`. Each gets a line of JSON.

use std::{
    io::{BufRead, Read},
    time::Instant,
};

use anyhow::{Context, Result, bail};
use multiversion::multiversion;
use rayon::prelude::*;

/// As in daybit, for its huge pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Small enough that a block's counters stay in the first cache, and a month of blocks in the second.
const WORDS: usize = 512;
const PLANES: usize = 5;

type Block = [u64; WORDS];

#[derive(Clone, Copy)]
enum Question {
    All(usize),
    Any(usize),
    AtLeast(usize),
    /// How many users signed each of the last 1, 2, 3… days.
    Streaks,
    /// For each day, how many of its users signed on it and on each later day.
    Retention,
}

impl Question {
    fn parse(line: &str, days: usize) -> Result<Self> {
        let (name, number) = line.split_once(' ').unwrap_or((line, "0"));
        Ok(match (name, number.parse()?) {
            ("all", n) if n <= days => Self::All(n),
            ("any", n) if n <= days => Self::Any(n),
            ("at-least", k) if (1..=1 << PLANES).contains(&k) => Self::AtLeast(k),
            ("streaks", 0) => Self::Streaks,
            ("retention", 0) => Self::Retention,
            _ => bail!("cannot answer {line:?}"),
        })
    }

    fn counts(self, days: usize) -> usize {
        match self {
            Self::All(_) | Self::Any(_) | Self::AtLeast(_) => 1,
            Self::Streaks => days,
            Self::Retention => days * (days + 1) / 2,
        }
    }
}

#[inline(always)]
fn ones(words: impl IntoIterator<Item = u64>) -> u64 {
    words.into_iter().map(|word| u64::from(word.count_ones())).sum()
}

#[inline(always)]
fn merge(into: &mut Block, day: &Block, operator: impl Fn(u64, u64) -> u64) {
    for (word, other) in into.iter_mut().zip(day) {
        *word = operator(*word, *other);
    }
}

/// Adds the answer for one block of users to `counts`.
#[multiversion(targets(
    "x86_64+avx512bw+avx512vl+avx512vpopcntdq+bmi1+bmi2+popcnt",
    "x86_64+avx2+bmi1+bmi2+popcnt",
    "x86_64+sse4.2+popcnt",
))]
fn count_block(question: Question, days: &[Vec<Block>], block: usize, counts: &mut [u64]) {
    let newest_first = days.iter().rev().map(|day| &day[block]);
    match question {
        Question::All(n) => {
            let mut all = [u64::MAX; WORDS];
            // Four days side by side keep more requests to memory under way.
            for four in days[days.len() - n..].chunks(4) {
                let [a, b, c, d] = std::array::from_fn(|index| &four[index % four.len()][block]);
                for i in 0..WORDS {
                    all[i] &= a[i] & b[i] & c[i] & d[i];
                }
            }
            counts[0] += ones(all);
        }
        Question::Any(n) => {
            let mut any = [0; WORDS];
            for day in newest_first.take(n) {
                merge(&mut any, day, |a, b| a | b);
            }
            counts[0] += ones(any);
        }
        Question::AtLeast(k) => {
            // Each user's counter starts k short of overflowing.
            let start = (1 << PLANES) - k;
            let mut planes: [Block; PLANES] =
                std::array::from_fn(|bit| [if start >> bit & 1 == 1 { u64::MAX } else { 0 }; WORDS]);
            let mut reached = [0; WORDS];
            for day in newest_first {
                for word in 0..WORDS {
                    let mut carry = day[word];
                    for plane in &mut planes {
                        (plane[word], carry) = (plane[word] ^ carry, plane[word] & carry);
                    }
                    reached[word] |= carry;
                }
            }
            counts[0] += ones(reached);
        }
        Question::Streaks => {
            let mut unbroken = [u64::MAX; WORDS];
            for (day, count) in newest_first.zip(counts) {
                merge(&mut unbroken, day, |a, b| a & b);
                *count += ones(unbroken);
            }
        }
        Question::Retention => {
            let pairs = (0..days.len()).flat_map(|first| (first..days.len()).map(move |later| (first, later)));
            for ((first, later), count) in pairs.zip(counts) {
                *count += ones(days[first][block].iter().zip(&days[later][block]).map(|(a, b)| a & b));
            }
        }
    }
}

fn answer(question: Question, days: &[Vec<Block>]) -> Vec<u64> {
    let zeros = || vec![0; question.counts(days.len())];
    (0..days.first().map_or(0, Vec::len))
        .into_par_iter()
        .fold(zeros, |mut counts, block| {
            count_block(question, days, block, &mut counts);
            counts
        })
        .reduce(zeros, |left, right| left.iter().zip(right).map(|(a, b)| a + b).collect())
}

fn read_day(input: &mut impl Read, length: usize) -> Result<Vec<Block>> {
    let mut bytes = vec![0; length.next_multiple_of(size_of::<Block>())];
    input.read_exact(&mut bytes[..length])?;
    let blocks = bytes.as_chunks().0.as_chunks::<WORDS>().0;
    Ok(blocks.iter().map(|block| block.map(u64::from_ne_bytes)).collect())
}

fn main() -> Result<()> {
    let argument = |place| -> Result<usize> {
        Ok(std::env::args().nth(place).context("usage: fused_pass DAYS BYTES_A_DAY")?.parse()?)
    };
    let (day_count, length) = (argument(1)?, argument(2)?);
    let mut input = std::io::stdin().lock();
    let days = (0..day_count).map(|_| read_day(&mut input, length)).collect::<Result<Vec<_>>>()?;
    for line in input.lines() {
        let question = Question::parse(&line?, day_count)?;
        let started = Instant::now();
        let counts = answer(question, &days);
        let seconds = started.elapsed().as_secs_f64();
        println!("{}", serde_json::json!({ "counts": counts, "seconds": seconds }));
    }
    Ok(())
}
