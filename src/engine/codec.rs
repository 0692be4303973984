//! Reads stored values, and names the one that is damaged. `ledger::format` says what their bytes are.

use crate::{
    ledger::{
        AuditDetails, AuditNote, Event, LargeEvents, Record, RecordKey,
        core::cooling::LEAST_COLD_BYTES,
        format::{self, Stored, Unreadable},
    },
    store::{AuditRow, Batch, RecordRow, StagedContents, StagedReader, StoreError, unseal},
};

fn store_error(why: Unreadable, name: String) -> StoreError {
    match why {
        Unreadable::Damaged => StoreError::Damaged(name),
        Unreadable::UnknownTag => StoreError::UnknownTag(name),
    }
}

/// `name` says what the bytes are, for the error.
pub fn decode<T: Stored>(bytes: &[u8], name: impl FnOnce() -> String) -> Result<T, StoreError> {
    format::decode(bytes).map_err(|why| store_error(why, name()))
}

pub fn decode_audit(row: &AuditRow) -> Result<(AuditNote, AuditDetails), StoreError> {
    decode(&row.note, || format!("the audit entry of batch {}", row.key.seq))
}

/// The staged events that a batch starts with.
#[derive(Default)]
pub struct StagedEvents {
    pub events: LargeEvents,
    pub contents: StagedContents,
}

/// A batch's staged events, and the rest. `prepared` spares reading the staged ones, if they turn out to be the batch's.
pub fn decode_batch(
    batch: &Batch,
    parts: StagedReader,
    prepared: Option<StagedEvents>,
) -> Result<(StagedEvents, Vec<Event>), StoreError> {
    let rest = format::read_events(batch.body()?).map_err(|why| store_error(why, batch.name()))?;
    if let Some(staged) = prepared.filter(|staged| batch.verify(staged.contents).is_ok()) {
        return Ok((staged, rest));
    }
    let (events, contents) = match batch.stage {
        // Only the hash of all the bytes can tell an unknown tag from a flipped bit, so they are read to their end.
        Some(stage) => parts.read(stage, |bytes| {
            format::read_events(&mut *bytes).inspect_err(|_| _ = std::io::copy(bytes, &mut std::io::sink()))
        })?,
        None => (Ok(Vec::new()), StagedContents::default()),
    };
    batch.verify(contents)?;
    let events = LargeEvents::new(events.map_err(|why| store_error(why, batch.name()))?);
    Ok((StagedEvents { events, contents }, rest))
}

pub fn decode_record(key: &[u8], sealed: &[u8]) -> Result<(RecordKey, Record), StoreError> {
    // A key that cannot be read may be of a later version, which only the record's envelope can tell.
    let decoded_key = decode::<RecordKey>(key, || "the key of a record".into());
    let name = || decoded_key.as_ref().map_or_else(|_| "a record".into(), RecordKey::to_string);
    let record = decode(unseal(key, sealed, name)?, name)?;
    Ok((decoded_key?, record))
}

/// The row of a record, or with `None` of its deletion.
pub fn encode_record(key: &RecordKey, record: Option<&Record>) -> RecordRow {
    let row = RecordRow::new(format::encode(key), record.map(format::encode));
    let is_large = row.bytes.as_ref().is_some_and(|bytes| bytes.len() as u64 >= LEAST_COLD_BYTES / 2);
    let fingerprint = record.filter(|_| is_large && key.day_to_cool().is_some()).and_then(Record::fingerprint);
    RecordRow { fingerprint, ..row }
}
