//! Replicas compare their state before each checkpoint, so that a wrong one is neither served on nor stored.
//!
//! The replica that is due appends a batch with no events. Every replica keeps a snapshot as of that batch, and posts
//! its digest. Digests that differ do not tell who is wrong, so each replica then replays what is stored, and reloads
//! only if its own state is not the result.

use std::time::Duration;

use tokio::time::Instant;

use super::{
    EngineCore, EngineError, Result,
    loaded::{CheckpointState, LoadedLedger},
};
use crate::{ledger::core::digest::Digest, store::FeedWrites};

const POLL_PERIOD: Duration = Duration::from_millis(100);
/// A replica may be alone, so it waits this long for another's digest, and a second more for each of these bytes.
const PATIENCE: Duration = Duration::from_secs(5);
const BYTES_PER_SECOND: u64 = 256 << 20;

/// `replica` is `this` or `other`.
pub(super) fn mismatches(replica: &'static str) -> metrics::Counter {
    metrics::describe_counter!("daybit_state_mismatches_total", "Checkpoints at which a replica's state differed.");
    metrics::counter!("daybit_state_mismatches_total", "replica" => replica)
}

impl EngineCore {
    /// Has every replica compare its state. Gives this one's, if it may be stored.
    pub(super) fn start_comparison(&self) -> Result<Option<CheckpointState>> {
        let (append_lock, order) = self.lock_journal()?;
        let Some(position) = self.loaded().map(|loaded| loaded.to_compare.is_empty().then_some(loaded.position))?
        else {
            // Another replica came first, and takes the checkpoint.
            return Ok(None);
        };
        append_lock.append(position, None, &[], &[], &FeedWrites::default())?;
        drop(order);
        self.catch_up()?;
        self.compare_states()
    }

    /// Compares the states that wait for it. Gives the last of them, if it may be stored.
    pub(super) fn compare_states(&self) -> Result<Option<CheckpointState>> {
        let waiting = self.change_memory(|loaded| std::mem::take(&mut loaded.to_compare));
        waiting.into_iter().try_fold(None, |_, state| Ok(self.compare(&state)?.then_some(state)))
    }

    fn compare(&self, state: &CheckpointState) -> Result<bool> {
        let (position, batch) = (state.position, state.position.seq);
        let _reservation = self.empty_reservation();
        let digest = state.digest.lock().update(&state.ledger, batch, Some(&state.changed));
        self.store.post_digest(position, self.announced.replica, digest)?;
        let deadline =
            Instant::now() + PATIENCE + Duration::from_secs(self.memory_budget.used_bytes() / BYTES_PER_SECOND);
        let mut digests = self.store.digests(position)?;
        while digests.len() < 2 && Instant::now() < deadline {
            if self.is_stopping() {
                return Ok(false);
            }
            super::threads::sleep(POLL_PERIOD);
            digests = self.store.digests(position)?;
        }
        if digests.iter().all(|posted| *posted == digest) {
            return Ok(true);
        }

        let replayed = LoadedLedger::load(&self.store, &self.cold, self.clock.now(), Some(state))?;
        if replayed.position != position {
            // A later checkpoint or a failover has replaced that batch. The next comparison will tell.
            return Ok(false);
        }
        if Digest::default().update(&replayed.ledger.snapshot(), batch, None) == digest {
            tracing::warn!(batch, "another replica's state differs from this one's, which is as stored");
            mismatches("other").increment(1);
            return Ok(true);
        }
        tracing::error!(batch, "this replica's state differs from what is stored");
        mismatches("this").increment(1);
        self.unload(&"its state differs");
        Err(EngineError::Loading)
    }
}
