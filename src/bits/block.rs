//! A set of 2^16 positions while an expression is evaluated: borrowed from a tile where possible, else computed.

use std::borrow::Cow;

use super::{
    containers::{self, Container},
    kernels::{self, ONES, WORDS, Words},
};

/// Up to this length, work on a list is cheaper than one pass over a block's words.
pub(super) const SHORT_LIST: usize = 64;

#[derive(Clone, Debug)]
pub enum Block<'a> {
    /// Sorted and distinct.
    List(Cow<'a, [u16]>),
    Borrowed(&'a Words),
    Owned(Box<Words>),
}

/// A block's contents, whether it owns or borrows them.
pub(super) enum Form<'a> {
    List(&'a [u16]),
    Words(&'a Words),
}

impl<'a> From<Container<'a>> for Block<'a> {
    #[inline]
    fn from(container: Container<'a>) -> Block<'a> {
        match container {
            Container::Words(words) => Block::Borrowed(words),
            Container::List(values) => Block::List(Cow::Borrowed(values)),
            Container::Runs(runs) => Block::from_runs(runs.iter().map(|&[start, more]| (start, start + more))),
        }
    }
}

impl<'a> Block<'a> {
    pub const EMPTY: Block<'static> = Block::List(Cow::Borrowed(&[]));
    pub const FULL: Block<'static> = Block::Borrowed(&ONES);

    pub(super) fn list(values: Vec<u16>) -> Block<'static> {
        Block::List(Cow::Owned(values))
    }

    /// Builds a block from inclusive `(first, last)` pairs.
    pub fn from_runs(runs: impl IntoIterator<Item = (u16, u16)>) -> Block<'static> {
        let mut target = None;
        for (first, last) in runs {
            if (first, last) == (0, u16::MAX) {
                return Block::FULL;
            }
            let words = target.get_or_insert_with(kernels::zeros);
            let (low, high) = (usize::from(first >> 6), usize::from(last >> 6));
            let (from_first, to_last) = (u64::MAX << (first & 63), u64::MAX >> (63 - (last & 63)));
            if low == high {
                words[low] |= from_first & to_last;
            } else {
                words[low] |= from_first;
                words[low + 1..high].fill(u64::MAX);
                words[high] |= to_last;
            }
        }
        target.map_or(Block::EMPTY, Block::Owned)
    }

    pub(super) fn form(&self) -> Form<'_> {
        match self {
            Block::List(values) => Form::List(values),
            Block::Borrowed(words) => Form::Words(words),
            Block::Owned(words) => Form::Words(words),
        }
    }

    /// The same block, borrowed, for an operation that consumes its operand.
    pub fn view(&self) -> Block<'_> {
        match self.form() {
            Form::List(values) => Block::List(Cow::Borrowed(values)),
            Form::Words(words) => Block::Borrowed(words),
        }
    }

    /// True if the block is known to be empty without counting. A block of words gives false even if all are zero.
    pub fn is_known_empty(&self) -> bool {
        matches!(self, Block::List(values) if values.is_empty())
    }

    /// True if the block is known to be full without counting. Any other gives false even if all its bits are set.
    pub fn is_full(&self) -> bool {
        matches!(self, Block::Borrowed(words) if std::ptr::eq(*words, &ONES))
    }

    pub fn count(&self) -> u64 {
        match self.form() {
            Form::List(values) => values.len() as u64,
            Form::Words(_) if self.is_full() => 64 * WORDS as u64,
            Form::Words(words) => kernels::count(words).into(),
        }
    }

    pub fn values(&self) -> impl Iterator<Item = u16> + '_ {
        let (values, words): (&[u16], &[u64]) = match self.form() {
            Form::List(values) => (values, &[]),
            Form::Words(words) => (&[], words),
        };
        let set_bits = words.iter().enumerate().flat_map(|(index, &word)| {
            let mut rest = word;
            std::iter::from_fn(move || {
                let bit = (rest != 0).then(|| rest.trailing_zeros())?;
                rest &= rest - 1;
                Some(index as u16 * 64 + bit as u16)
            })
        });
        values.iter().copied().chain(set_bits)
    }

    pub(super) fn into_words(self) -> Box<Words> {
        match self {
            Block::Owned(words) => words,
            Block::Borrowed(words) => kernels::copy(words),
            Block::List(values) => {
                let mut words = kernels::zeros();
                kernels::scatter(&mut words, &values);
                words
            }
        }
    }

    /// The block in the form that is quickest to intersect with many times: a list if it is short, else words.
    pub fn optimized(self) -> Self {
        match self.form() {
            Form::List(values) if values.len() > 4 * SHORT_LIST => Block::Owned(self.into_words()),
            Form::Words(_) if self.count() <= 4 * SHORT_LIST as u64 => Block::list(self.values().collect()),
            _ => self,
        }
    }

    /// Keeps those of `values` that are in `self` if `keep_shared` is true, and otherwise those that are not.
    fn filter_values(&self, values: &[u16], keep_shared: bool) -> Block<'static> {
        Block::list(match self.form() {
            Form::Words(words) => kernels::filter(values, words, keep_shared),
            Form::List(list) if values.len() <= SHORT_LIST => {
                kernels::filter_by_list(values.to_vec(), list, keep_shared)
            }
            Form::List(list) => {
                let mut words = kernels::ZEROS;
                kernels::scatter(&mut words, list);
                kernels::filter(values, &words, keep_shared)
            }
        })
    }

    pub fn and(self, other: Self) -> Self {
        match (self.form(), other.form()) {
            _ if self.is_known_empty() || other.is_full() => self,
            _ if other.is_known_empty() || self.is_full() => other,
            (Form::Words(a), Form::Words(b)) => Block::Owned(kernels::and(a, b)),
            (Form::List(a), Form::List(b)) if a.len().min(b.len()) > SHORT_LIST => {
                Block::list(containers::intersect_lists(a, b, &[]))
            }
            (Form::List(a), Form::List(b)) if b.len() < a.len() => self.filter_values(b, true),
            (Form::List(a), _) => other.filter_values(a, true),
            (_, Form::List(b)) => self.filter_values(b, true),
        }
    }

    pub fn minus(self, other: &Block) -> Self {
        match (self.form(), other.form()) {
            _ if self.is_known_empty() || other.is_known_empty() => self,
            _ if other.is_full() => Block::EMPTY,
            (Form::List(a), _) => other.filter_values(a, false),
            (Form::Words(a), Form::Words(b)) => Block::Owned(kernels::and_not(a, b)),
            (Form::Words(_), Form::List(b)) => {
                let mut words = self.into_words();
                b.iter().for_each(|value| words[usize::from(value >> 6)] &= !(1 << (value & 63)));
                Block::Owned(words)
            }
        }
    }

    pub fn or(self, other: Self) -> Self {
        Block::union([self, other])
    }

    pub fn xor(self, other: Self) -> Self {
        match (self.form(), other.form()) {
            _ if other.is_known_empty() => self,
            _ if self.is_known_empty() => other,
            _ if self.is_full() && other.is_full() => Block::EMPTY,
            (Form::List(_), Form::List(_)) => self.view().minus(&other).or(other.view().minus(&self)).into_owned(),
            (Form::List(_), Form::Words(_)) => other.xor(self),
            (Form::Words(words), _) => {
                let mut target = other.into_words();
                kernels::xor_into(&mut target, words);
                Block::Owned(target)
            }
        }
    }

    /// The same block, borrowing from no tile.
    pub fn into_owned(self) -> Block<'static> {
        match self {
            Block::List(values) => Block::list(values.into_owned()),
            _ if self.is_full() => Block::FULL,
            _ => Block::Owned(self.into_words()),
        }
    }

    pub fn count_and(&self, other: &Block) -> u64 {
        match (self.form(), other.form()) {
            _ if self.is_known_empty() || other.is_known_empty() => 0,
            (Form::Words(a), Form::Words(b)) => kernels::count_and(a, b).into(),
            (Form::List(values), Form::Words(words)) | (Form::Words(words), Form::List(values)) => {
                kernels::count_listed(values, words).into()
            }
            (Form::List(_), Form::List(_)) => self.view().and(other.view()).count(),
        }
    }

    /// Adds to each total the size of the intersection with the block at its index.
    pub fn count_and_each(&self, others: &[Block], totals: &mut [u64]) {
        totals.iter_mut().zip(others).for_each(|(total, other)| *total += self.count_and(other));
    }

    /// Takes no more blocks from the iterator once the result is full.
    pub fn union(blocks: impl IntoIterator<Item = Self>) -> Self {
        let mut blocks = blocks.into_iter().filter(|block| !block.is_known_empty()).peekable();
        let Some(first) = blocks.next() else { return Block::EMPTY };
        if first.is_full() || blocks.peek().is_none() {
            return first;
        }
        let (mut short, mut fused) = (Vec::new(), FusedFold::new(&kernels::ZEROS, kernels::or_into));
        for block in [first].into_iter().chain(blocks) {
            match block.form() {
                Form::List(values) if short.len() + values.len() <= SHORT_LIST => short.extend_from_slice(values),
                Form::List(values) => kernels::scatter(fused.target(), values),
                Form::Words(_) if block.is_full() => return Block::FULL,
                Form::Words(_) => {
                    if fused.push(block) {
                        return Block::FULL;
                    }
                }
            }
        }
        match fused.finish() {
            Some(mut words) => {
                kernels::scatter(&mut words, &short);
                Block::Owned(words)
            }
            None => {
                short.sort_unstable();
                short.dedup();
                Block::list(short)
            }
        }
    }

    /// Takes no more blocks from the iterator once the result is empty. The intersection of no blocks is full.
    pub fn intersection(blocks: impl IntoIterator<Item = Self>) -> Self {
        let (mut listed, mut fused) = (Block::FULL, FusedFold::new(&ONES, kernels::and_into));
        for block in blocks.into_iter().filter(|block| !block.is_full()) {
            let emptied = if listed.is_full() && matches!(block.form(), Form::Words(_)) {
                fused.push(block)
            } else {
                listed = listed.and(block);
                listed.is_known_empty()
            };
            if emptied {
                return Block::EMPTY;
            }
        }
        listed.and(fused.finish().map_or(Block::FULL, Block::Owned))
    }
}

type FusedKernel = fn(&mut Words, [&Words; 4], usize) -> usize;

/// Gathers operands in word form and folds them into a target four at a time.
struct FusedFold<'a> {
    /// The operand that changes nothing: all zeros for a union, and all ones for an intersection.
    neutral: &'static Words,
    kernel: FusedKernel,
    target: Option<Box<Words>>,
    /// At most this many of the target's words can still change.
    undecided_words: usize,
    waiting: Vec<Block<'a>>,
}

impl<'a> FusedFold<'a> {
    fn new(neutral: &'static Words, kernel: FusedKernel) -> Self {
        FusedFold { neutral, kernel, target: None, undecided_words: WORDS, waiting: Vec::new() }
    }

    fn target(&mut self) -> &mut Words {
        self.target.get_or_insert_with(|| kernels::copy(self.neutral))
    }

    /// Adds an operand. Returns true if no further operand can change the result.
    fn push(&mut self, block: Block<'a>) -> bool {
        self.waiting.push(block);
        self.waiting.len() == 4 && self.fold()
    }

    fn fold(&mut self) -> bool {
        let target = self.target.get_or_insert_with(|| kernels::copy(self.neutral));
        self.undecided_words = (self.kernel)(target, padded(&self.waiting, self.neutral), self.undecided_words);
        self.waiting.clear();
        self.undecided_words == 0
    }

    fn finish(mut self) -> Option<Box<Words>> {
        if !self.waiting.is_empty() {
            self.fold();
        }
        self.target
    }
}

/// The words of `blocks`, which are all in word form, filled up to `N` with `neutral`.
pub(super) fn padded<'a, const N: usize>(blocks: &'a [Block], neutral: &'a Words) -> [&'a Words; N] {
    std::array::from_fn(|index| match blocks.get(index).map(Block::form) {
        Some(Form::Words(words)) => words,
        _ => neutral,
    })
}
