//! Reads stored values, and names the one that is damaged. `ledger::format` says what their bytes are.

use crate::{
    ledger::{
        Event, LedgerSnapshot, Record, RecordKey,
        format::{self, Stored},
    },
    store::{Batch, StoreError, unseal},
};

/// `name` says what the bytes are, for the error.
pub fn decode<T: Stored>(bytes: &[u8], name: impl FnOnce() -> String) -> Result<T, StoreError> {
    format::decode(bytes).ok_or_else(|| StoreError::Damaged(name()))
}

pub fn decode_batch(batch: &Batch) -> Result<Vec<Event>, StoreError> {
    let damaged = || StoreError::Damaged(format!("batch {} of the journal", batch.position.seq));
    format::decode_events(&batch.bytes).ok_or_else(damaged)
}

pub fn decode_record(key: &[u8], sealed: &[u8]) -> Result<(RecordKey, Record), StoreError> {
    // A key that cannot be read may be of a later version, which only the record's envelope can tell.
    let decoded_key = decode::<RecordKey>(key, || "the key of a record".into());
    let name = || decoded_key.as_ref().map_or_else(|_| "a record".into(), RecordKey::to_string);
    let record = decode(unseal(key, sealed, name)?, name)?;
    Ok((decoded_key?, record))
}

/// The key as it is stored, and the record's bytes unless the snapshot has no such record.
pub fn encode_record(snapshot: &LedgerSnapshot, key: &RecordKey) -> (Vec<u8>, Option<Vec<u8>>) {
    (format::encode(key), snapshot.record(key).as_ref().map(format::encode))
}
