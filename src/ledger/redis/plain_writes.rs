//! Writing to plain keys, as Redis writes to strings.

use std::collections::BTreeSet;

use super::{
    command::{Answer, Expiry, ExpiryCondition, KeyError, SetCondition, SetOptions, Write},
    draft::{Draft, Outcome},
    reads::{field_answers, fields_cost},
};
use crate::{
    bits::{Bits, RedisDecoder},
    ledger::{
        BitmapKey, Cost, Event, Timestamp,
        bitmaps::{
            combination::{BitOperation, Operands},
            fields::{FieldAction, FieldOperation, run_fields},
            named_bitmaps::NamedBitmap,
        },
    },
    limits,
};

/// The end of the year 9999, which is the last that HTTP's replies can spell.
const LAST_EXPIRY_MILLIS: i64 = 253_402_300_799_999;

impl Expiry {
    fn at_millis(self, now: Timestamp) -> i64 {
        let millis = match self {
            Expiry::AfterMillis(millis) => now.timestamp_millis().saturating_add(millis),
            Expiry::AtMillis(millis) => millis,
        };
        millis.min(LAST_EXPIRY_MILLIS)
    }

    pub(super) fn is_over(self, now: Timestamp) -> bool {
        self.at_millis(now) <= now.timestamp_millis()
    }
}

impl ExpiryCondition {
    /// Having no expiry counts as having the latest.
    pub(super) fn holds(self, current_millis: Option<i64>, wanted_millis: i64) -> bool {
        match current_millis {
            None => !self.has_one && !self.is_later,
            Some(current) => {
                !self.has_none
                    && (!self.is_later || wanted_millis > current)
                    && (!self.is_sooner || wanted_millis < current)
            }
        }
    }
}

fn decode(bytes: &[u8], start_byte: u64) -> Bits {
    let mut decoder = RedisDecoder::starting_at(start_byte);
    decoder.push(bytes);
    decoder.finish()
}

impl Draft<'_> {
    pub(super) fn write_plain(&mut self, key: &BitmapKey, write: &Write) -> Outcome<Answer> {
        match write {
            Write::Bit(offset, true) => self.set_bit(key, *offset).map(Answer::from),
            Write::Bit(offset, false) => self.clear_bit(key, u64::from(*offset)).map(Answer::from),
            Write::Fields(operations) => self.write_fields(key, operations),
            Write::String(bytes, options) => self.set_string(key, bytes, options),
            Write::Bytes(start, bytes) => self.write_bytes(key, *start, bytes).map(Answer::from),
            Write::Expire(expiry, condition) => self.expire(key, *expiry, *condition).map(Answer::from),
            Write::Persist => {
                let had_expiry = self.contents(key)?.is_some_and(|contents| contents.expires_at.is_some());
                self.set_expiry(key, None)?;
                Ok(had_expiry.into())
            }
        }
    }

    /// Comes before the first event of a write that creates the key if it is missing.
    fn prepare_to_write(&mut self, key: &BitmapKey) {
        self.bitmaps().before_write(key, self.now).into_iter().for_each(|event| self.record(event));
    }

    fn set_bit(&mut self, key: &BitmapKey, offset: u32) -> Outcome<bool> {
        let was_set = self.bit(key, offset);
        if !was_set {
            self.prepare_to_write(key);
            self.record_set_bit(key, offset);
        }
        Ok(was_set)
    }

    fn clear_bit(&mut self, key: &BitmapKey, offset: u64) -> Outcome<bool> {
        let old = self.contents(key)?;
        let was_set = old.as_ref().is_some_and(|old| old.bits.contains(offset));
        self.edit(key, old, Bits::default(), Bits::from_iter(was_set.then_some(offset)), offset / 8 + 1)?;
        Ok(was_set)
    }

    /// Sets and clears bits of `old`, and gives its new length, which is at least `length_bytes`.
    fn edit(
        &mut self,
        key: &BitmapKey,
        old: Option<NamedBitmap>,
        added: Bits,
        removed: Bits,
        length_bytes: u64,
    ) -> Outcome<u64> {
        let cost = Cost::of_set(&added) + Cost::of_set(&removed);
        self.spend(cost)?;
        self.prepare_to_write(key);
        let (is_new, old) = (old.is_none(), old.unwrap_or_default());
        let length_bytes = length_bytes.max(old.length_bytes());
        let mut bits = old.bits.clone();
        bits.add_all(&added);
        bits.remove_all(&removed);
        if bits.redis_length() < length_bytes && old.least_length_bytes < length_bytes {
            self.record(Event::LengthSet { bitmap: key.clone(), bytes: length_bytes });
        }
        if cost > Cost::ONE_COMMAND {
            // Whole tiles are only swapped when they are applied, however many bits differ.
            let changed = BTreeSet::from_iter(added.tile_numbers().chain(removed.tile_numbers()));
            let tiles = changed.into_iter().map(|number| (number, bits.tile(number).cloned())).collect();
            self.record(Event::BitsReplaced { bitmap: key.clone(), bits: None, tiles });
        } else if is_new || !added.is_empty() || !removed.is_empty() {
            self.record(Event::offsets_changed(key.clone(), added, removed));
        }
        Ok(length_bytes)
    }

    fn write_fields(&mut self, key: &BitmapKey, operations: &[FieldOperation]) -> Outcome<Answer> {
        self.spend(fields_cost(operations))?;
        let old = self.contents(key)?;
        let outcome = run_fields(old.as_ref().map_or(Bits::EMPTY, |old| &old.bits), operations)?;
        // The string grows to hold every field that is to be written, even one whose value then does not fit.
        let written = operations.iter().filter(|operation| operation.action != FieldAction::Get);
        let length_bytes = written.map(|operation| operation.end().div_ceil(8)).max().unwrap_or(0);
        self.edit(key, old, outcome.added, outcome.removed, length_bytes)?;
        Ok(field_answers(outcome.results))
    }

    /// Gives the new length.
    fn write_bytes(&mut self, key: &BitmapKey, start: Option<u64>, bytes: &[u8]) -> Outcome<u64> {
        let old = self.contents(key)?;
        let old_length = old.as_ref().map_or(0, NamedBitmap::length_bytes);
        if start.is_some() && bytes.is_empty() {
            return Ok(old_length);
        }
        let start = start.unwrap_or(old_length);
        let end = start.saturating_add(bytes.len() as u64);
        if end > limits::STRING_BYTES {
            return Err(KeyError::Invalid("string exceeds maximum allowed size (proto-max-bulk-len)".into()).into());
        }
        self.spend(Cost::of_string(bytes.len()) + Cost::of_tiles(1))?;
        let (old_bits, wanted) = (old.as_ref().map_or(Bits::EMPTY, |old| &old.bits), decode(bytes, start));
        let (added, removed) =
            (wanted.minus(old_bits), old_bits.and(&Bits::from_range(start * 8..end * 8)).minus(&wanted));
        self.edit(key, old, added, removed, end)
    }

    /// Puts new contents in place of whatever the key holds.
    pub(super) fn replace(
        &mut self,
        key: &BitmapKey,
        bits: Bits,
        length_bytes: u64,
        expires_at_millis: Option<i64>,
    ) -> Outcome<()> {
        self.prepare_to_write(key);
        let expiry = self.bitmaps().expiry_change(key, expires_at_millis, self.now)?;
        let ends_in_zeros = bits.redis_length() < length_bytes;
        self.record(Event::BitsReplaced { bitmap: key.clone(), bits: Some(bits), tiles: Vec::new() });
        if ends_in_zeros {
            self.record(Event::LengthSet { bitmap: key.clone(), bytes: length_bytes });
        }
        expiry.into_iter().for_each(|event| self.record(event));
        Ok(())
    }

    pub(super) fn set_string(&mut self, key: &BitmapKey, bytes: &[u8], options: &SetOptions) -> Outcome<Answer> {
        let old = self.contents(key)?;
        let old_string = options.answers_old.then(|| self.whole_string(key)).transpose()?;
        let answer = |is_set: bool, usual| {
            Ok(old_string.unwrap_or(if options.answers_whether { Answer::from(is_set) } else { usual }))
        };
        let state = if old.is_some() { SetCondition::Existing } else { SetCondition::Missing };
        if options.only_if.is_some_and(|wanted| wanted != state) {
            return answer(false, Answer::Nil);
        }
        let kept_expiry = old.as_ref().and_then(NamedBitmap::expires_at_millis).filter(|_| options.keeps_expiry);
        match options.expiry.map(|expiry| expiry.at_millis(self.now)).or(kept_expiry) {
            Some(millis) if millis <= self.now.timestamp_millis() => _ = self.delete_plain(key)?,
            expiry => {
                self.spend(Cost::of_string(bytes.len()))?;
                self.replace(key, decode(bytes, 0), bytes.len() as u64, expiry)?;
            }
        }
        answer(true, Answer::OK)
    }

    fn expire(&mut self, key: &BitmapKey, expiry: Expiry, condition: ExpiryCondition) -> Outcome<bool> {
        let (Some(contents), millis) = (self.contents(key)?, expiry.at_millis(self.now)) else { return Ok(false) };
        let holds = condition.holds(contents.expires_at_millis(), millis);
        if holds {
            self.set_expiry(key, Some(millis))?;
        }
        Ok(holds)
    }

    fn set_expiry(&mut self, key: &BitmapKey, expires_at_millis: Option<i64>) -> Outcome<()> {
        self.bitmaps()
            .expiry_change(key, expires_at_millis, self.now)?
            .into_iter()
            .for_each(|event| self.record(event));
        Ok(())
    }

    /// Gives whether the key existed.
    pub(super) fn delete_plain(&mut self, key: &BitmapKey) -> Outcome<bool> {
        self.spend(Cost::of_ids(1))?;
        self.catch_up();
        let (event, existed) = self.bitmaps().deletion(key, self.now)?;
        event.into_iter().for_each(|event| self.record(event));
        Ok(existed)
    }

    pub(super) fn flush(&mut self) -> Outcome<Answer> {
        self.catch_up();
        self.bitmaps().flush()?.into_iter().for_each(|event| self.record(event));
        Ok(Answer::OK)
    }

    /// The journal gets the result itself. `LargeBitOp` is the way for one that is too large for that.
    pub(super) fn bit_op(
        &mut self,
        operation: BitOperation,
        target: &BitmapKey,
        sources: &[BitmapKey],
    ) -> Outcome<Answer> {
        self.check_is_plain(target)?;
        let sources = sources.iter().map(|key| Ok(self.contents(key)?.unwrap_or_default()));
        let operands = Operands::new(operation, sources.collect::<Outcome<Vec<_>>>()?.into_iter());
        self.spend(operands.cost())?;
        let result =
            self.stop_flag().map_or_else(|| operands.combine_here(), |stop| operands.combine_in_parallel(stop));
        self.spend(Cost::of_set(&result))?;
        if operands.length_bytes == 0 && result.is_empty() {
            self.delete_plain(target)?;
        } else {
            self.catch_up();
            self.replace(target, result, operands.length_bytes, None)?;
        }
        Ok(operands.length_bytes.into())
    }
}
