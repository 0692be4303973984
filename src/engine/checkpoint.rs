//! When to take a checkpoint and trim the journal, and what goes into one.

use std::{collections::BTreeSet, time::Duration};

use tokio::time::Instant;

use super::{
    EngineCore, Result,
    clock::real_seconds,
    codec,
    feed_upkeep::ErasurePass,
    loaded::CheckpointState,
    masks::{self, Masks, Unmasking},
    threads::SlowLock,
    worker::{Loop, Worker},
};
use crate::{
    ledger::{Record, RecordKey, format},
    store::{Deleted, Manifest, Position, RecordRow, StoreError, When},
};

const TICK: Duration = Duration::from_secs(1);
/// A journal this long is worth a checkpoint, whatever its age.
const JOURNAL_BYTES: u64 = 16 << 20;
/// A journal shorter than this is not worth a checkpoint for the space that it takes, or for the time to replay it.
const SHORT_JOURNAL_BYTES: u64 = 256 << 10;
/// So are deleted bitmaps that still hold this much memory, and the memory in use divided by `DELETED_DIVISOR`.
const DELETED_BYTES: u64 = 1 << 20;
const DELETED_DIVISOR: u64 = 128;
/// Any journal is worth one after this long.
const PERIOD_SECONDS: u64 = 300;
/// How long a checkpoint waits after an erasure, so that one serves many, and how long after one that failed.
const PAUSE_SECONDS: u64 = 5;
/// How long replicas get to read the batches that a checkpoint has made needless.
const SHARED_TRIM_SECONDS: u64 = 60;

#[derive(Default)]
pub struct Progress {
    last: Manifest,
    /// When this process learnt of `last`.
    last_seen_at: u64,
    /// Another replica has started a checkpoint, so this one starts none before then.
    left_to_another_until: Option<Instant>,
    trimmed_through: u64,
    scrubbed_through: u64,
    /// An erased user's entries in the audit trail or a feed have been removed since the last scrub.
    pub(super) scrub_is_owed: bool,
}

/// What the steps of the loop keep between them.
#[derive(Default)]
pub struct Upkeep {
    worker: Worker,
    state: SlowLock<UpkeepState>,
}

#[derive(Default)]
struct UpkeepState {
    has_started: bool,
    /// The last step found nothing left to delete.
    is_done: bool,
    feed_erasures: ErasurePass,
}

pub const CHECKPOINTS: Loop = Loop {
    name: "checkpoints",
    worker: |engine| &engine.upkeep.worker,
    turns: |engine| &engine.turns.other,
    step: EngineCore::keep_up,
};

impl EngineCore {
    fn keep_up(&self) -> Duration {
        let mut state = self.upkeep.state.lock();
        let outcome = self.checkpoint_if_due(!state.has_started);
        state.has_started |= outcome.is_ok();
        if let Err(error) = &outcome {
            tracing::warn!(%error, "the checkpoint is put off");
        }
        // This goes on even if the checkpoint has failed, since it may free the space that the checkpoint needs.
        let deleting = self
            .delete_forgotten_entries()
            .and_then(|has_more| Ok(self.clean_feeds(&mut state.feed_erasures, Instant::now() + TICK)? || has_more));
        if let (Err(error), Ok(())) = (&deleting, &outcome) {
            tracing::warn!(%error, "deleting entries of the audit trail or a feed is put off");
        }
        let outcome = outcome.and(deleting);
        state.is_done = outcome == Ok(false);
        match outcome {
            Ok(true) => Duration::ZERO,
            Ok(false) => TICK,
            Err(_) => Duration::from_secs(PAUSE_SECONDS),
        }
    }

    /// False while a checkpoint is being taken, and until what was erased or deleted has left the database.
    pub fn is_tidy(&self) -> bool {
        let (Some(state), Some(progress)) = (self.upkeep.state.try_lock(), self.checkpoints.try_lock()) else {
            return false;
        };
        let erasure = self.memory.read().ledger.last_erasure();
        state.is_done && !progress.scrub_is_owed && erasure <= progress.trimmed_through
    }

    /// Deletes the audit entries of deleted activities and erased users, for one tick at most. True if more may be left.
    fn delete_forgotten_entries(&self) -> Result<bool> {
        self.follower.check_reachable()?;
        let started = Instant::now();
        while started.elapsed() < TICK {
            match self.store.delete_some_forgotten()? {
                Deleted::Nothing => return Ok(false),
                Deleted::Some => {}
                Deleted::LastOfUser => self.checkpoints.lock().scrub_is_owed = true,
            }
        }
        Ok(true)
    }

    fn checkpoint_if_due(&self, starting: bool) -> Result<()> {
        self.follower.check_reachable()?;
        if self.compare_states()?.is_some() {
            self.checkpoints.lock().left_to_another_until = Some(Instant::now() + Duration::from_secs(PAUSE_SECONDS));
        }
        self.store.end_fast_log(When::Calm)?;
        self.store.sweep(real_seconds(), false)?;
        let (last, age) = {
            let mut progress = self.checkpoints.lock();
            self.note_last_checkpoint(&mut progress)?;
            (progress.last.position.seq, real_seconds().abs_diff(progress.last_seen_at))
        };
        let (seq, journal_bytes, erasure, is_older) = self.loaded().map(|loaded| {
            (loaded.position.seq, loaded.journal_bytes, loaded.ledger.last_erasure(), loaded.ends_in_older_version)
        })?;
        // A workspace is opened often, and mostly has little to store.
        let is_worth_it = erasure > last || journal_bytes > SHORT_JOURNAL_BYTES || !self.has_share();
        let deleted_bytes = self.loaded()?.ledger.bytes_awaiting_checkpoint();
        // Replicas are due at different times, so that one does the work and the others learn of it.
        let jitter = if self.store.is_shared() { 1.0 + fastrand::f64() / 2.0 } else { 1.0 };
        let due = |value: u64, limit: u64| value as f64 >= limit as f64 * jitter;
        if seq > last && journal_bytes > SHORT_JOURNAL_BYTES && !self.store.is_shared() {
            // On a filling disk, the journal has to be trimmed while there is still space for the checkpoint.
            let crowds_disk = self.store.free_bytes()?.is_some_and(|free_bytes| journal_bytes > free_bytes / 2);
            if crowds_disk || starting {
                return self.checkpoint_and_trim(starting);
            }
        }
        // An older replica would build its next checkpoint on this one. The first batch that it cannot read stops it.
        let has_old_mask = self.has_old_mask()?;
        if (seq > last || has_old_mask)
            && !(is_older && self.store.is_shared())
            && self.checkpoints.lock().left_to_another_until.is_none_or(|until| Instant::now() > until)
            && (has_old_mask
                || due(journal_bytes, JOURNAL_BYTES)
                || due(deleted_bytes, DELETED_BYTES.max(self.memory_budget.used_bytes() / DELETED_DIVISOR))
                || is_worth_it && due(age, if erasure > last { PAUSE_SECONDS } else { PERIOD_SECONDS }))
        {
            return self.checkpoint_and_trim(starting && !self.store.is_shared());
        }
        // A process that was killed may have left an erased user's bytes in the file, so the first trim scrubs it.
        self.trim(&mut self.checkpoints.lock(), starting)
    }

    pub(super) fn checkpoint_and_trim(&self, scrub: bool) -> Result<()> {
        let mut progress = self.checkpoints.lock();
        self.note_last_checkpoint(&mut progress)?;
        let (has_old_mask, last) = (self.has_old_mask()?, progress.last);
        let state = match self.loaded()?.position.seq > last.position.seq || has_old_mask {
            false => None,
            true if self.store.is_shared() => self.start_comparison()?,
            true => self.change_memory(|loaded| {
                (loaded.is_loaded && !self.cold.cache.has_damage()).then(|| loaded.checkpoint_state())
            }),
        };
        if let Some(state) = state.filter(|state| state.position.seq + u64::from(has_old_mask) > last.position.seq) {
            self.store_checkpoint(last, state)?;
            // The rows that were rewritten have the bits of erased users.
            progress.scrub_is_owed |= has_old_mask;
            self.note_last_checkpoint(&mut progress)?;
        }
        let trimmed = self.trim(&mut progress, scrub);
        crate::memory::release();
        trimmed
    }

    fn has_old_mask(&self) -> Result<bool> {
        Ok(self.loaded()?.oldest_mask.is_some_and(|made_at| masks::is_due(made_at, self.clock.now())))
    }

    fn store_checkpoint(&self, last: Manifest, state: CheckpointState) -> Result<()> {
        let CheckpointState { ledger, position, changed, .. } = state;
        let (started, _reservation, now) = (Instant::now(), self.empty_reservation(), self.clock.now());
        let mut loader = self.store.loader()?;
        let masks = Masks::read(&mut loader)?;
        let (old_masks, Unmasking { rewritten, deleted_masks }) = (masks.len(), masks.unmasking(&mut loader, now)?);
        drop(loader);
        let new_mask = Some(changed.masked_users()).filter(|users| !users.is_empty()).map(|users| {
            let key = RecordKey::Mask { batch: position.seq, made_at_seconds: now.timestamp() };
            codec::encode_record(&key, Some(&Record::Mask(users)))
        });
        let all_masks = old_masks - deleted_masks.len() + new_mask.iter().len();
        let next =
            Manifest { position, records: (ledger.record_keys().count() + all_masks) as u64, taken_at: real_seconds() };

        // Keys of an older format version have other bytes, so those records are all deleted and written anew.
        let (old_keys, rewritten) = (self.store.record_keys_before(&[format::MARKER])?, BTreeSet::from_iter(rewritten));
        let keys: Box<dyn Iterator<Item = RecordKey>> = match old_keys.is_empty() {
            true => Box::new(changed.keys().filter(|key| !rewritten.contains(key)).chain(rewritten.iter().cloned())),
            false => Box::new(ledger.record_keys()),
        };
        let mut records = 0;
        let rows = keys.chain(deleted_masks).inspect(|_| records += 1);
        let rows = rows.map(|key| codec::encode_record(&key, ledger.record(&key).as_ref())).chain(new_mask);
        let rows = rows.chain(old_keys.into_iter().map(|key| RecordRow::new(key, None)));
        if self.store.checkpoint(last, next, rows, &real_seconds)? {
            tracing::info!(
                batch = position.seq,
                records,
                millis = started.elapsed().as_millis() as u64,
                "checkpoint taken"
            );
        }
        Ok(())
    }

    /// Notes the last checkpoint, whoever took it.
    fn note_last_checkpoint(&self, progress: &mut Progress) -> Result<()> {
        let last = self.store.manifest()?;
        let (changes_from, seq) = self.loaded().map(|loaded| (loaded.changes_from, loaded.position.seq))?;
        if last.position.seq < changes_from {
            // A failover lost the checkpoint that the changes in memory are counted from.
            self.unload(&StoreError::Diverged(changes_from));
            *progress = Progress::default();
            return Err(super::EngineError::Loading);
        }
        if last.position.seq > changes_from && last.position.seq <= seq {
            self.change_memory(|loaded| {
                loaded.ledger.forget_changes_through(last.position.seq);
                (loaded.changes_from, loaded.journal_bytes, loaded.checkpointed_at) =
                    (last.position.seq, 0, last.taken_at);
            });
        }
        if last != progress.last || progress.last_seen_at == 0 {
            let oldest_mask = Masks::read(&mut self.store.loader()?)?.oldest_made_at_seconds();
            self.change_memory(|loaded| loaded.oldest_mask = oldest_mask);
            // Under a steady load, checkpoints may come faster than replicas are given time.
            self.trim_through(progress, progress.last.position, false)?;
            // A workspace may never stay open for long enough, if its waits began anew each time.
            let is_opening = self.has_share() && progress.last_seen_at == 0;
            let seen_at = if is_opening { last.taken_at.clamp(1, real_seconds()) } else { real_seconds() };
            (progress.last, progress.last_seen_at) = (last, seen_at);
        }
        Ok(())
    }

    fn trim(&self, progress: &mut Progress, scrub: bool) -> Result<()> {
        if self.store.is_shared() && real_seconds().abs_diff(progress.last_seen_at) < SHARED_TRIM_SECONDS {
            return Ok(());
        }
        let (through, erasure) = (progress.last.position, self.loaded()?.ledger.last_erasure());
        let scrub = scrub || progress.scrub_is_owed;
        self.trim_through(progress, through, scrub || (progress.scrubbed_through + 1..=through.seq).contains(&erasure))
    }

    fn trim_through(&self, progress: &mut Progress, through: Position, scrub: bool) -> Result<()> {
        if through.seq > progress.trimmed_through || scrub {
            self.store.drop_replaced_records()?;
            self.store.trim(through, scrub)?;
            progress.trimmed_through = through.seq;
        }
        if scrub {
            (progress.scrubbed_through, progress.scrub_is_owed) = (through.seq, false);
        }
        Ok(())
    }
}
