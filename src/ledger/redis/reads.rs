//! Reading one key, whether it is plain or a view.

use std::ops::Range;

use super::{
    command::{Answer, BitRange, Read},
    draft::{Draft, Outcome},
    redis_view::KeyContents,
    views::ViewKey,
};
use crate::{
    bits::Bits,
    ledger::{
        BitmapKey, Cost, Mark,
        bitmaps::{
            fields::{FieldOperation, run_fields},
            named_bitmaps::NamedBitmap,
        },
    },
};

impl BitRange {
    /// The bit offsets that it covers in a string of this length. As in Redis, an index before the start counts as 0.
    fn offsets(self, length_bytes: u64) -> Range<u64> {
        let unit_bits = if self.in_bits { 1 } else { 8 };
        let len = (length_bytes * 8 / unit_bits) as i64;
        let from_start = |index: i64| if index < 0 { (index + len).max(0) } else { index };
        let (start, end) = (from_start(self.start), from_start(self.end.unwrap_or(-1)).min(len - 1));
        if start > end { 0..0 } else { start as u64 * unit_bits..(end as u64 + 1) * unit_bits }
    }

    /// As `offsets`, for the commands that also see when two indices before the start are in the wrong order.
    fn ordered_offsets(self, length_bytes: u64) -> Range<u64> {
        let is_reversed = self.start < 0 && self.end.is_some_and(|end| end < self.start);
        if is_reversed { 0..0 } else { self.offsets(length_bytes) }
    }
}

fn bit_position(contents: Option<&NamedBitmap>, value: bool, range: BitRange) -> i64 {
    let Some(contents) = contents else { return if value { -1 } else { 0 } };
    let offsets = range.offsets(contents.length_bytes());
    if offsets.is_empty() {
        return -1;
    }
    // With no end given, the string counts as going on with zeros.
    let past_end = (!value && range.end.is_none()).then_some(offsets.end);
    contents.bits.position(value, offsets.start..=offsets.end - 1).or(past_end).map_or(-1, |offset| offset as i64)
}

pub(super) fn field_answers(results: Vec<Option<i64>>) -> Answer {
    Answer::List(results.into_iter().map(|result| result.map_or(Answer::Nil, Answer::Integer)).collect())
}

pub(super) fn fields_cost(operations: &[FieldOperation]) -> Cost {
    Cost::of_ids(operations.len())
}

impl Draft<'_> {
    /// What a key holds. `None` if it does not exist, which a view does only while it has a 1.
    pub(super) fn contents(&mut self, key: &BitmapKey) -> Outcome<Option<NamedBitmap>> {
        self.spend(Cost::of_ids(1))?;
        let views = self.base.views.clone();
        let Some(view) = views.find(key) else {
            self.catch_up();
            return Ok(self.bitmaps().get(key, self.now));
        };
        let bits = self.view_bits(&view)?;
        Ok((!bits.is_empty()).then(|| NamedBitmap { bits, ..NamedBitmap::default() }))
    }

    pub(super) fn view_bits(&mut self, key: &ViewKey) -> Outcome<Bits> {
        let (user, days) = match &key.contents {
            KeyContents::User(user, days) => (user, days),
            KeyContents::Day(day) => {
                self.catch_up();
                return Ok(self.activity_of(key).signed(*day).clone());
            }
        };
        let number = self.catch_up_with(user);
        let lookups = days.len().min(self.activity_of(key).estimated_sets());
        self.spend(Cost::of_lookups(lookups))?;
        let Some(number) = number else { return Ok(Bits::default()) };
        // All days are looked up before any answer is acted on, which lets the lookups overlap.
        let sets = self.activity_of(key).marked_in(*days, Mark::Signed);
        let mut answers = Vec::with_capacity(lookups);
        answers.extend(sets.map(|(day, users)| (day, users.contains(number))));
        answers.retain(|(_, is_signed)| *is_signed);
        Ok(answers.into_iter().map(|(day, _)| key.view.offset_of(day, *days)).collect())
    }

    pub(super) fn whole_string(&mut self, key: &BitmapKey) -> Outcome<Answer> {
        let string = |contents: NamedBitmap| Answer::String(contents.bits.clone(), 0..contents.length_bytes());
        Ok(self.contents(key)?.map_or(Answer::Nil, string))
    }

    /// It looks up just one user and day, however much the key holds.
    pub(super) fn read_bit(&mut self, key: &BitmapKey, offset: u32) -> bool {
        let views = self.base.views.clone();
        let Some(view) = views.find(key) else { return self.bit(key, offset) };
        let Ok((user, day)) = view.user_and_day(offset) else { return false };
        self.catch_up_with(&user).is_some_and(|number| self.activity_of(&view).signed(day).contains(number))
    }

    pub(super) fn read(&mut self, key: &BitmapKey, read: &Read) -> Outcome<Answer> {
        let contents = self.contents(key)?;
        let bits = contents.as_ref().map_or(Bits::EMPTY, |contents| &contents.bits);
        let length = || contents.as_ref().map_or(0, NamedBitmap::length_bytes);
        let walk_through_tiles = Cost::of_lookups(bits.tile_numbers().len());
        let time_from =
            |start_millis: i64, unit_millis: i64| match contents.as_ref().map(NamedBitmap::expires_at_millis) {
                None => Answer::Integer(-2),
                Some(None) => Answer::Integer(-1),
                Some(Some(end)) => Answer::Integer((end - start_millis + unit_millis / 2) / unit_millis),
            };
        Ok(match read {
            Read::BitCount(None) => bits.len().into(),
            Read::BitCount(Some(range)) => {
                self.spend(walk_through_tiles)?;
                let offsets = range.ordered_offsets(length());
                (if offsets.is_empty() { 0 } else { bits.count_in(offsets.start..=offsets.end - 1) }).into()
            }
            Read::BitPosition(value, range) => {
                self.spend(walk_through_tiles)?;
                Answer::Integer(bit_position(contents.as_ref(), *value, *range))
            }
            Read::Fields(operations) => {
                self.spend(fields_cost(operations))?;
                field_answers(run_fields(bits, operations)?.results)
            }
            Read::Length => length().into(),
            Read::Bytes(range) => {
                let offsets = range.ordered_offsets(length());
                Answer::String(bits.clone(), offsets.start / 8..offsets.end / 8)
            }
            Read::Type => Answer::Status(if contents.is_some() { "string" } else { "none" }),
            Read::TimeToLive(unit_millis) => time_from(self.now.timestamp_millis(), *unit_millis),
            Read::ExpiryTime(unit_millis) => time_from(0, *unit_millis),
        })
    }
}
