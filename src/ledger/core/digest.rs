//! A digest of the whole state, by which replicas compare theirs. It is the sum of a hash of each record.

use std::hash::BuildHasher;

use hashbrown::DefaultHashBuilder;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::changes::ChangedRecords;
use crate::ledger::{LedgerSnapshot, Record, RecordKey, format};

/// A hash for each record could take as much memory as the records, so only the sums of this many buckets are kept.
const BUCKETS: usize = 1 << 16;
/// Every bucket is hashed again once in this many updates, which finds memory that has changed with no event.
pub const UPDATES_PER_SWEEP: usize = 64;

fn hash(key: &RecordKey, bytes: &[u8]) -> u64 {
    xxh3_64_with_seed(bytes, xxh3_64(&format::encode(key)))
}

impl Record {
    /// Equal records have equal hashes. The stored bytes of a tile would not do, since they depend on its history.
    pub fn digest(&self, key: &RecordKey) -> u64 {
        self.fingerprint().map_or_else(|| hash(key, &format::encode(self)), |fingerprint| hash(key, &fingerprint))
    }
}

impl LedgerSnapshot {
    /// The record's digest, which reads no cold page.
    fn digest_of(&self, key: &RecordKey) -> Option<u64> {
        let fingerprint = match key {
            RecordKey::Facts(name, day, page) => self.activities.0.get(name)?.facts(*day)?.0.get(page)?.fingerprint(),
            RecordKey::SeenLines(page) => self.access.seen.0.get(page)?.fingerprint(),
            _ => return Some(self.record(key)?.digest(key)),
        };
        Some(hash(key, &fingerprint))
    }
}

#[derive(Default)]
pub struct Digest {
    sums: Vec<u64>,
    bucket_hasher: DefaultHashBuilder,
    /// The batch that `sums` are of.
    batch: u64,
    updates: usize,
}

impl Digest {
    /// The digest of `state`, which is as of `batch`. Without `changed`, every record is hashed.
    pub fn update(&mut self, state: &LedgerSnapshot, batch: u64, changed: Option<&ChangedRecords>) -> u64 {
        // An older state may come after a newer one, whose changes it does not know.
        let changed = changed.filter(|changed| !self.sums.is_empty() && (changed.after..=batch).contains(&self.batch));
        let is_swept = |bucket| bucket % UPDATES_PER_SWEEP == self.updates % UPDATES_PER_SWEEP;
        let mut stale = Vec::from_iter((0..BUCKETS).map(|bucket| changed.is_none() || is_swept(bucket)));
        let bucket_of = |key: &RecordKey| self.bucket_hasher.hash_one(key) as usize % BUCKETS;
        changed.into_iter().flat_map(ChangedRecords::keys).for_each(|key| stale[bucket_of(&key)] = true);
        if let Some(masked) = changed.map(ChangedRecords::masked_users).filter(|users| !users.is_empty()) {
            state.record_keys().filter(|key| key.is_masked_by(&masked)).for_each(|key| stale[bucket_of(&key)] = true);
        }

        self.sums = (0..BUCKETS).map(|bucket| if stale[bucket] { 0 } else { self.sums[bucket] }).collect();
        for key in state.record_keys().filter(|key| stale[bucket_of(key)]) {
            let sum = &mut self.sums[bucket_of(&key)];
            *sum = sum.wrapping_add(state.digest_of(&key).unwrap_or(0));
        }
        (self.batch, self.updates) = (batch, self.updates + 1);
        self.sums.iter().copied().fold(0, u64::wrapping_add)
    }
}
