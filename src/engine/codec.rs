//! Events and records as bytes, in postcard. A batch is its events, one after another.

use serde::{Serialize, de::DeserializeOwned};

use crate::{
    ledger::{Event, LedgerSnapshot, Record, RecordKey},
    store::{Batch, StoreError},
};

pub fn append(bytes: &mut Vec<u8>, value: &impl Serialize) {
    postcard::to_io(value, bytes).expect("stored types serialise to memory");
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    append(&mut bytes, value);
    bytes
}

/// `name` says what the bytes are, for the error.
pub fn decode<T: DeserializeOwned>(bytes: &[u8], name: impl FnOnce() -> String) -> Result<T, StoreError> {
    postcard::from_bytes(bytes).map_err(|_| StoreError::Damaged(name()))
}

pub fn events(batch: &Batch) -> Result<Vec<Event>, StoreError> {
    let (mut events, mut rest) = (Vec::new(), &batch.bytes[..]);
    while !rest.is_empty() {
        let damaged = |_| StoreError::Damaged(format!("batch {} of the journal", batch.position.seq));
        let (event, after) = postcard::take_from_bytes(rest).map_err(damaged)?;
        events.push(event);
        rest = after;
    }
    Ok(events)
}

pub fn record(key: &[u8], sealed: &[u8]) -> Result<(RecordKey, Record), StoreError> {
    let decoded = decode::<RecordKey>(key, || "the key of a record".into());
    let name = || decoded.as_ref().map_or_else(|_| "a record".into(), RecordKey::to_string);
    let record = decode(crate::store::unseal(key, sealed, name)?, name)?;
    Ok((decoded?, record))
}

/// The key as it is stored, and the record's bytes unless the state lacks it.
pub fn change(state: &LedgerSnapshot, key: &RecordKey) -> (Vec<u8>, Option<Vec<u8>>) {
    (encode(key), state.record(key).as_ref().map(encode))
}
