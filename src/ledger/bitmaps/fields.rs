//! Integers packed into a named bitmap, as Redis's BITFIELD has them: the highest bit comes first.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    str::FromStr,
};

use serde::Deserialize;
use utoipa::ToSchema;

use super::bit_commands::StartsAnew;
use crate::{
    bits::{Bits, tile_of},
    ledger::{Background, Cost, Decision, Event, LargeCommand, Ledger, Name, Prepared, Refusal, Timestamp},
};

/// `i1` to `i64`, or `u1` to `u63`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FieldType {
    signed: bool,
    width: u32,
}

impl FromStr for FieldType {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<FieldType, Refusal> {
        let parts = text.split_at_checked(1).filter(|(_, width)| !width.starts_with(['+', '0']));
        match parts.map(|(sign, width)| (sign, width.parse())) {
            Some(("i", Ok(width @ 1..=64))) => Ok(FieldType { signed: true, width }),
            Some(("u", Ok(width @ 1..=63))) => Ok(FieldType { signed: false, width }),
            _ => Err(refusal!(bad_field_type => "`{value:.20}` is not a field type: use i1 to i64, or u1 to u63",
                value = text)),
        }
    }
}

impl fmt::Display for FieldType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", if self.signed { 'i' } else { 'u' }, self.width)
    }
}

serde_as_text!(FieldType);

impl FieldType {
    pub fn width(self) -> u32 {
        self.width
    }

    fn fit(self, value: i128, overflow: Overflow) -> Option<i64> {
        let span = 1i128 << self.width;
        let lowest = if self.signed { -span / 2 } else { 0 };
        let fitted = match overflow {
            Overflow::Wrap => (value - lowest).rem_euclid(span) + lowest,
            Overflow::Sat => value.clamp(lowest, lowest + span - 1),
            Overflow::Fail => (lowest..lowest + span).contains(&value).then_some(value)?,
        };
        Some(fitted as i64)
    }
}

/// What a value that does not fit becomes: wrapped, the nearest that fits, or a null result and no write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Overflow {
    #[default]
    Wrap,
    Sat,
    Fail,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FieldAction {
    Get,
    Set(i64),
    Add(i64),
}

#[derive(Clone, Copy, Debug)]
pub struct FieldOperation {
    pub action: FieldAction,
    pub kind: FieldType,
    pub offset: u32,
    pub overflow: Overflow,
}

/// The 64-bit words of a bitmap that a request has read or written.
struct Words<'a> {
    bits: &'a Bits,
    used: BTreeMap<u64, Word>,
}

/// The lowest position is the highest bit here, as it is in a field.
#[derive(Clone, Copy)]
struct Word {
    before: u64,
    after: u64,
}

impl Words<'_> {
    fn word(&mut self, index: u64) -> &mut u64 {
        // Past 2^32 lie the ids that are no offsets, which a field must not show.
        let before = || if index >> 26 == 0 { self.bits.word(index).reverse_bits() } else { 0 };
        &mut self.used.entry(index).or_insert_with(|| before().into()).after
    }

    /// Lets `change` work on the field at `offset`, which it gets in the lowest `width` bits of a number.
    fn update(&mut self, offset: u32, width: u32, change: impl FnOnce(u64) -> u64) {
        let (index, start) = (u64::from(offset / 64), offset % 64);
        let has_second_word = start + width > 64;
        let second = if has_second_word { *self.word(index + 1) } else { 0 };
        let pair = u128::from(*self.word(index)) << 64 | u128::from(second);
        let (shift, ones) = (128 - start - width, u128::MAX >> (128 - width));
        let field = u128::from(change((pair >> shift & ones) as u64)) & ones;
        let pair = pair & !(ones << shift) | field << shift;
        *self.word(index) = (pair >> 64) as u64;
        if has_second_word {
            *self.word(index + 1) = pair as u64;
        }
    }

    /// The positions whose bits `select` keeps.
    fn positions(&self, select: impl Fn(Word) -> u64) -> Bits {
        let words = self.used.iter().map(|(index, word)| (*index, select(*word).reverse_bits()));
        Bits::from_words(&Vec::from_iter(words.filter(|(_, word)| *word != 0)))
    }
}

impl From<u64> for Word {
    fn from(before: u64) -> Word {
        Word { before, after: before }
    }
}

impl FieldOperation {
    /// The offset after its field.
    pub fn end(&self) -> u64 {
        u64::from(self.offset) + u64::from(self.kind.width)
    }

    fn run(&self, words: &mut Words) -> Result<Option<i64>, Refusal> {
        refuse_if!(self.action != FieldAction::Get && self.end() > 1 << 32, field_past_end at "offset" =>
            "the field at this `offset` ends past bit 2^32-1"; value = self.offset);
        let mut result = None;
        words.update(self.offset, self.kind.width, |raw| {
            let (reply, new) = self.on_field(raw).unzip();
            result = reply;
            new.map_or(raw, i64::cast_unsigned)
        });
        Ok(result)
    }

    /// What the operation replies, and the field's new value. `None` if that does not fit, and `fail` was asked for.
    fn on_field(&self, raw: u64) -> Option<(i64, i64)> {
        let old = self.kind.fit(raw.into(), Overflow::Wrap)?;
        let wanted = match self.action {
            FieldAction::Get => return Some((old, old)),
            // Redis reads a negative value for an unsigned field as its two's complement, a very large number.
            FieldAction::Set(value) if !self.kind.signed => i128::from(value as u64),
            FieldAction::Set(value) => i128::from(value),
            FieldAction::Add(step) => i128::from(old) + i128::from(step),
        };
        let new = self.kind.fit(wanted, self.overflow)?;
        Some((if matches!(self.action, FieldAction::Set(_)) { old } else { new }, new))
    }
}

/// What operations answer, and what they change.
pub struct FieldsOutcome {
    pub results: Vec<Option<i64>>,
    pub added: Bits,
    pub removed: Bits,
    used: BTreeMap<u64, Word>,
}

pub fn run_fields(bits: &Bits, operations: &[FieldOperation]) -> Result<FieldsOutcome, Refusal> {
    let mut words = Words { bits, used: BTreeMap::new() };
    let run = |(index, operation): (usize, &FieldOperation)| {
        operation.run(&mut words).map_err(|why| why.at(&format!("operations[{index}]")))
    };
    let results = operations.iter().enumerate().map(run).collect::<Result<_, _>>()?;
    let added = words.positions(|word| word.after & !word.before);
    let removed = words.positions(|word| word.before & !word.after);
    Ok(FieldsOutcome { results, added, removed, used: words.used })
}

pub struct RunBitFields {
    pub bitmap: Name,
    pub operations: Vec<FieldOperation>,
}

pub struct FieldsBasis {
    /// `None` if the operations only read.
    starts_anew: Option<StartsAnew>,
    bits: Bits,
    used: BTreeMap<u64, Word>,
    results: Vec<Option<i64>>,
}

impl LargeCommand for RunBitFields {
    type Reply = Vec<Option<i64>>;
    type Basis = FieldsBasis;

    fn cost(&self, _: &Ledger) -> Cost {
        Cost::of_ids(self.operations.iter().map(|operation| operation.kind.width as usize).sum())
    }

    fn target(&self) -> Option<&[u8]> {
        Some(self.bitmap.as_ref())
    }

    fn adds_data(&self) -> bool {
        self.operations.iter().any(|operation| operation.action != FieldAction::Get)
    }

    fn prepare(&self, background: &Background) -> Result<Prepared<FieldsBasis>, Refusal> {
        background.ledger.numeric_ids.check_are_offsets("a bit field")?;
        let bitmap = background.ledger.bitmaps.get(&self.bitmap, background.now);
        let bits = bitmap.as_ref().map(|bitmap| bitmap.bits.clone()).unwrap_or_default();
        let FieldsOutcome { results, added, removed, used } = run_fields(&bits, &self.operations)?;
        let (mut events, mut starts_anew) = (Vec::new(), None);
        if self.adds_data() {
            let changes_anything = bitmap.is_none() || !added.is_empty() || !removed.is_empty();
            let event = changes_anything.then(|| Event::offsets_changed((&self.bitmap).into(), added, removed));
            let prepared = StartsAnew::prepare(&self.bitmap, event, background)?;
            (events, starts_anew) = (prepared.events, Some(prepared.basis));
        }
        Ok(Prepared::new(events, FieldsBasis { starts_anew, bits, used, results }))
    }

    fn confirm(&self, basis: &FieldsBasis, ledger: &Ledger, now: Timestamp) -> Result<Decision<Self::Reply>, Refusal> {
        if let Some(starts_anew) = &basis.starts_anew {
            starts_anew.confirm(&self.bitmap, ledger, now)?;
            let bits = &ledger.bitmaps.bits(&self.bitmap, now);
            let mut current = Words { bits, used: BTreeMap::new() };
            let written_tiles: BTreeSet<_> = basis.bits.changed_tiles(current.bits).collect();
            let mut at_risk = basis.used.iter().filter(|(index, _)| written_tiles.contains(&tile_of(**index * 64)));
            if !written_tiles.is_empty() && at_risk.any(|(index, word)| *current.word(*index) != word.before) {
                return Err(Refusal::Outdated);
            }
        }
        Ok(Decision::new([], basis.results.clone()))
    }
}
