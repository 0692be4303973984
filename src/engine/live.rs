//! The state in memory: loading it, and moving it along the journal.

use parking_lot::RwLockReadGuard;

use super::{EngineError, Shared, codec};
use crate::{
    ledger::Ledger,
    store::{Batch, Manifest, Position, Store, StoreError},
};

#[derive(Default)]
pub struct Live {
    pub ledger: Ledger,
    /// The last batch applied.
    pub position: Position,
    /// The ledger knows which records changed after this batch.
    pub changes_from: u64,
    /// About what replaying the journal would have to read.
    pub journal_bytes: u64,
    /// When the checkpoint of `changes_from` was taken, in seconds since 1970.
    pub checkpointed_at: u64,
    pub is_loaded: bool,
}

impl Live {
    /// The last checkpoint and the batches after it.
    fn load(store: &Store) -> Result<Live, StoreError> {
        let mut loader = store.loader()?;
        let Manifest { position, taken_at: checkpointed_at, .. } = loader.manifest;
        let mut live =
            Live { position, changes_from: position.seq, checkpointed_at, is_loaded: true, ..Live::default() };
        loader.records(|key, sealed| {
            let (key, record) = codec::record(key, sealed)?;
            live.ledger.load(&key, record).ok_or_else(|| StoreError::Damaged(key.to_string()))
        })?;
        loader.batches(|batch| {
            live.ledger.apply(batch.position.seq, &codec::events(&batch)?);
            live.advance(batch.position, batch.bytes.len());
            Ok(())
        })?;
        Ok(live)
    }

    pub fn advance(&mut self, position: Position, batch_bytes: usize) {
        /// A row's number, hash, envelope and framing.
        const ROW_BYTES: u64 = 32;
        self.position = position;
        self.journal_bytes += batch_bytes as u64 + ROW_BYTES;
    }
}

impl Shared {
    pub(super) fn loaded(&self) -> Result<RwLockReadGuard<'_, Live>, EngineError> {
        Some(self.live.read()).filter(|live| live.is_loaded).ok_or(EngineError::Loading)
    }

    /// Drops the state, so that the follower loads it anew.
    pub(super) fn unload(&self, why: &StoreError) {
        tracing::warn!(%why, "reloading");
        let _order = self.order.lock();
        let old = std::mem::take(&mut *self.live.write());
        drop(old);
        self.follower.wake();
    }

    pub(super) fn reload(&self) -> Result<(), StoreError> {
        let _order = self.order.lock();
        let started = std::time::Instant::now();
        let live = Live::load(&self.store)?;
        tracing::info!(batch = live.position.seq, millis = started.elapsed().as_millis() as u64, "loaded");
        *self.live.write() = live;
        Ok(())
    }

    /// Applies a batch that was read from the journal, unless that is done already. The caller holds `order`.
    pub(super) fn apply(&self, batch: &Batch) -> Result<(), StoreError> {
        let position = self.live.read().position;
        if batch.position.seq < position.seq || batch.position == position {
            return Ok(());
        }
        if batch.previous != position {
            return Err(StoreError::Diverged(position.seq));
        }
        let events = codec::events(batch)?;
        let mut live = self.live.write();
        live.ledger.apply(batch.position.seq, &events);
        live.advance(batch.position, batch.bytes.len());
        Ok(())
    }
}
