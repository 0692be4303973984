//! Makes a ledger of the last checkpoint and the batches after it, within the memory that serving it takes.

use super::{
    codec,
    cooling::ColdDays,
    loaded::{CheckpointState, LoadedLedger},
    masks::Masks,
};
use crate::{
    bits::Tile,
    ledger::{Ledger, Record, RecordKey, Timestamp, core::cooling::Cooling},
    store::{Batch, Manifest, RecordTaker, StagedReader, Store, StoreError, StoredRecord},
};

struct Loading<'a> {
    loaded: LoadedLedger,
    masks: Masks,
    cold: &'a ColdDays,
    rule: Cooling,
    /// How much has been read that may be of old days, since those were last cooled.
    uncooled_bytes: u64,
    up_to: Option<&'a CheckpointState>,
}

impl Loading<'_> {
    fn is_old(&self, key: &RecordKey) -> bool {
        key.day_to_cool().is_some_and(|day| day < self.rule.before)
    }

    fn load(&mut self, key: &RecordKey, stage: u64, record: Record) -> Result<(), StoreError> {
        let damaged = || StoreError::Damaged(key.to_string());
        let record = match (record, self.masks.users_in(key, stage)) {
            // One that was not read beforehand would have been applied to nothing.
            (Record::Mask(_), _) => return self.masks.has_one_of(stage).then_some(()).ok_or_else(damaged),
            // A tile that an erasure leaves empty is deleted at once.
            (Record::Tile(tile), Some(erased)) => Record::Tile(tile.without(erased).ok_or_else(damaged)?),
            (record, _) => record,
        };
        let held = self.up_to.and_then(|state| state.ledger.record(key));
        let record = held.filter(|held| held.digest(key) == record.digest(key)).unwrap_or(record);
        let bytes = if self.is_old(key) { record.bytes_in_memory() } else { 0 };
        self.loaded.ledger.load(key, record).ok_or_else(damaged)?;
        self.cool_after(bytes);
        Ok(())
    }

    /// If the cache cannot be written, the days stay in memory, and the engine says so once it runs.
    fn cool_after(&mut self, bytes: u64) {
        self.uncooled_bytes += bytes;
        if self.uncooled_bytes > self.cold.allowance().max(1 << 20) {
            let (ledger, allowance): (&mut Ledger, _) = (&mut self.loaded.ledger, self.cold.allowance() / 2);
            let _ = self.cold.cool(self.rule, allowance, &mut |step| step(ledger));
            self.uncooled_bytes = 0;
        }
    }
}

impl RecordTaker for Loading<'_> {
    fn has_cache(&self) -> bool {
        self.cold.cache.bytes() > 0
    }

    fn take_fingerprint(&mut self, row: StoredRecord) -> Result<bool, StoreError> {
        let key = codec::decode(row.key, || "the key of a record".into())?;
        let Some(item) = self.cold.cache.find(row.bytes).filter(|_| self.is_old(&key)) else { return Ok(false) };
        if !matches!(key, RecordKey::ActivityTile(..)) {
            return Ok(self.loaded.ledger.put_cold(&key, item).is_some());
        }
        // A tile may be under a mask.
        self.load(&key, row.stage, Record::Tile(Tile::cold(item, None))).map(|()| true)
    }

    fn take(&mut self, row: StoredRecord) -> Result<(), StoreError> {
        let (key, record) = codec::decode_record(row.key, row.bytes)?;
        self.load(&key, row.stage, record)
    }
}

impl LoadedLedger {
    /// Given a state, it stops at that batch, and shares the memory of the records that are the same in both.
    pub fn load(
        store: &Store,
        cold: &ColdDays,
        now: Timestamp,
        up_to: Option<&CheckpointState>,
    ) -> Result<LoadedLedger, StoreError> {
        let mut loader = store.loader()?;
        let (Manifest { position, taken_at, .. }, masks) = (loader.manifest, Masks::read(&mut loader)?);
        let loaded = LoadedLedger::at_checkpoint(position, taken_at, masks.oldest_made_at_seconds());
        let mut loading = Loading { loaded, masks, cold, rule: cold.rule(now), uncooled_bytes: 0, up_to };
        loader.records(&mut loading)?;
        loading.loaded.ledger.finish_loading(position.seq);
        loader.batches(|batch: &Batch, parts: StagedReader| {
            if up_to.is_none_or(|state| batch.position.seq <= state.position.seq) {
                let events = codec::decode_batch(batch, parts, None)?;
                let bytes = events.0.contents.bytes + batch.body_bytes();
                loading.loaded.apply(batch, events);
                drop(loading.loaded.ledger.garbage.take());
                loading.cool_after(bytes as u64);
            }
            Ok(())
        })?;
        Ok(loading.loaded)
    }
}
