//! The state in memory: replacing it, and moving it along the journal.

use std::{fmt::Display, sync::Arc};

use parking_lot::{Mutex, RwLockReadGuard};

use super::{
    EngineCore, EngineError,
    codec::{self, StagedEvents},
    feed_waiting::FeedNews,
};
use crate::{
    cold,
    ledger::{
        Event, Ledger, LedgerSnapshot,
        core::{changes::ChangedRecords, digest::Digest},
        rewards::feed::FeedChanges,
    },
    store::{Batch, Position, StagedReader, StoreError},
};

/// How many states may wait to be compared. Each keeps what has been overwritten since from being freed.
const STATES_TO_COMPARE: usize = 4;

/// The state at one batch, for a checkpoint to store.
pub struct CheckpointState {
    pub ledger: LedgerSnapshot,
    pub position: Position,
    /// At least those since the last checkpoint.
    pub changed: ChangedRecords,
    pub digest: Arc<Mutex<Digest>>,
}

#[derive(Default)]
pub struct LoadedLedger {
    pub ledger: Ledger,
    /// The last batch applied.
    pub position: Position,
    /// The ledger knows which records changed after this batch.
    pub changes_from: u64,
    /// About what replaying the journal would have to read.
    pub journal_bytes: u64,
    /// When the checkpoint of `changes_from` was taken, in seconds since 1970.
    pub checkpointed_at: u64,
    /// When the oldest mask of that checkpoint was made, in seconds since 1970.
    pub oldest_mask: Option<i64>,
    /// The last batch is of an older format version, so replicas of an older release may still be writing.
    pub ends_in_older_version: bool,
    pub is_loaded: bool,
    /// The states as of the batches with no events, by which a replica starts a comparison.
    pub to_compare: Vec<CheckpointState>,
    digest: Arc<Mutex<Digest>>,
    load_millis: u64,
    /// It is empty because an earlier state was dropped, and not because the process is starting.
    is_reloading: bool,
}

impl LoadedLedger {
    /// Ready for the records of a checkpoint.
    pub(super) fn at_checkpoint(position: Position, checkpointed_at: u64, oldest_mask: Option<i64>) -> LoadedLedger {
        let empty = LoadedLedger::default();
        LoadedLedger { position, changes_from: position.seq, checkpointed_at, oldest_mask, is_loaded: true, ..empty }
    }

    pub fn checkpoint_state(&mut self) -> CheckpointState {
        let (changed, digest) = (self.ledger.changed_after(self.changes_from), self.digest.clone());
        CheckpointState { ledger: self.ledger.snapshot(), position: self.position, changed, digest }
    }

    pub(super) fn apply(&mut self, batch: &Batch, (staged, rest): (StagedEvents, Vec<Event>)) -> u64 {
        self.begin_batch();
        self.ledger.apply_large(batch.position.seq, staged.events);
        self.ledger.apply(batch.position.seq, &rest);
        let bytes = self.advance(batch.position, staged.contents.bytes + batch.body_bytes());
        self.ends_in_older_version = batch.is_of_older_version();
        bytes
    }

    /// Until `advance` it counts as not loaded, so that nobody reads or stores a batch that a panic has cut short.
    pub fn begin_batch(&mut self) {
        self.is_loaded = false;
    }

    /// Gives what the batch adds to `journal_bytes`.
    pub fn advance(&mut self, position: Position, batch_bytes: usize) -> u64 {
        /// A row's number, hash, envelope and framing.
        const ROW_BYTES: u64 = 32;
        (self.position, self.ends_in_older_version, self.is_loaded) = (position, false, true);
        let bytes = batch_bytes as u64 + ROW_BYTES + self.ledger.take_hidden_journal_bytes();
        self.journal_bytes += bytes;
        bytes
    }
}

impl EngineCore {
    /// A damaged file of the cache may have cut a batch short, so that counts as not loaded too.
    pub(super) fn loaded(&self) -> Result<RwLockReadGuard<'_, LoadedLedger>, EngineError> {
        Some(self.memory.read())
            .filter(|loaded| loaded.is_loaded && !self.cold.cache.has_damage())
            .ok_or(EngineError::Loading)
    }

    /// Drops the state, so that the follower loads it anew.
    pub(super) fn unload(&self, why: &dyn Display) {
        tracing::warn!(%why, "reloading");
        let _order = self.batch_order.lock();
        let old =
            std::mem::replace(&mut *self.memory.write(), LoadedLedger { is_reloading: true, ..Default::default() });
        drop(old);
        self.follower.worker.wake();
    }

    pub(super) fn reload(&self) -> Result<(), StoreError> {
        /// After two faults every file of the cache is checked, so a third try fails only if the disk does.
        const TRIES: usize = 3;
        if self.cold.cache.has_damage() {
            metrics::counter!("daybit_cache_faults_total").increment(1);
            self.unload(&"a file of the cache is damaged");
        }
        let _order = self.batch_order.lock();
        let started = std::time::Instant::now();
        let load = || cold::unless_it_fails(|| LoadedLedger::load(&self.store, &self.cold, self.clock.now(), None));
        let loaded = (0..TRIES).find_map(|_| self.cold.while_loading(load));
        let mut loaded = loaded.ok_or_else(|| StoreError::Unavailable("the cache's files cannot be read".into()))??;
        loaded.load_millis = started.elapsed().as_millis() as u64;
        let old = std::mem::replace(&mut *self.memory.write(), loaded);
        self.feed_waiters.wake_all();
        if self.has_share() {
            self.measure_data();
        }
        if old.is_reloading {
            self.log_load();
        }
        Ok(())
    }

    /// The first load is logged by start-up, once it knows that it will not be refused.
    pub fn log_load(&self) {
        let (batch, millis) = {
            let loaded = self.memory.read();
            (loaded.position.seq, loaded.load_millis)
        };
        tracing::info!(batch, millis, "loaded");
    }

    /// Applies a batch that was read from the journal, unless that is done already.
    pub(super) fn apply_batch(&self, batch: &Batch, parts: StagedReader) -> Result<(), StoreError> {
        let _order = self.batch_order.lock();
        let position = self.loaded().map_err(|_| StoreError::Diverged(batch.previous.seq))?.position;
        if batch.position.seq < position.seq || batch.position == position {
            return Ok(());
        }
        if batch.previous != position {
            return Err(StoreError::Diverged(position.seq));
        }
        let prepared = batch.stage.and_then(|stage| self.announced.take_prepared(stage));
        let events = codec::decode_batch(batch, parts, prepared)?;
        let starts_comparison = batch.stage.is_none() && events.1.is_empty();
        let all_events = events.0.events.events().iter().chain(&events.1);
        let news = FeedNews::of(&FeedChanges::of(all_events, &self.memory.read().ledger, self.clock.now()));
        let mut loaded = self.memory.write();
        self.data_size.note_written(loaded.apply(batch, events));
        if starts_comparison && loaded.to_compare.len() < STATES_TO_COMPARE {
            let state = loaded.checkpoint_state();
            loaded.to_compare.push(state);
        }
        if let Some(garbage) = loaded.ledger.garbage.take() {
            // Freeing something large takes too long for a thread that requests wait for.
            super::threads::spawn(move || drop(garbage));
        }
        drop(loaded);
        self.wake_feed_readers(news);
        Ok(())
    }

    /// Changes memory under its lock, and frees what that leaves over once the lock is released.
    pub(super) fn change_memory<T>(&self, change: impl FnOnce(&mut LoadedLedger) -> T) -> T {
        let mut loaded = self.memory.write();
        let (outcome, garbage) = (change(&mut loaded), loaded.ledger.garbage.take());
        drop(loaded);
        drop(garbage);
        outcome
    }
}
