//! When the ids that nothing refers to are freed, and the search for them in the audit trail and the feeds.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use tokio::time::Instant;

use super::{Engine, EngineCore, EngineError, Result, feed::decode_row, reporting::StopOnDrop};
use crate::{
    bits::{Bits, StopFlag},
    ledger::{
        Refusal,
        users::{
            dictionary::FIRST_TEXT_NUMBER,
            unused_ids::{FreeIds, numbers_in_no_record},
        },
    },
};

const TICK: Duration = Duration::from_millis(500);
/// Deletions leave ids too, which are searched for this often.
const PERIOD: Duration = Duration::from_secs(24 * 3_600);
/// Searching takes at most one part in this many of the time.
const TIME_PER_SEARCH: u32 = 5;

#[derive(Default)]
pub struct IdSweep {
    /// A large write has failed after ids were given numbers.
    is_due: AtomicBool,
    large_writes: AtomicUsize,
    numberings: AtomicU64,
}

/// A large write, whose new ids are unused until it has succeeded.
pub struct WriteUnderWay {
    sweep: Arc<IdSweep>,
    earlier_numberings: u64,
    has_succeeded: AtomicBool,
}

impl IdSweep {
    pub fn begin_write(self: &Arc<Self>) -> WriteUnderWay {
        self.large_writes.fetch_add(1, SeqCst);
        let earlier_numberings = self.numberings.load(SeqCst);
        WriteUnderWay { sweep: self.clone(), earlier_numberings, has_succeeded: false.into() }
    }

    pub fn note_numbering(&self) {
        self.numberings.fetch_add(1, SeqCst);
    }
}

impl WriteUnderWay {
    pub fn succeed(&self) {
        self.has_succeeded.store(true, SeqCst);
    }
}

impl Drop for WriteUnderWay {
    fn drop(&mut self) {
        if !*self.has_succeeded.get_mut() && self.sweep.numberings.load(SeqCst) > self.earlier_numberings {
            self.sweep.is_due.store(true, SeqCst);
        }
        self.sweep.large_writes.fetch_sub(1, SeqCst);
    }
}

impl Engine {
    /// The first sweep is at the start, since an import may have been killed.
    pub(super) async fn sweep_ids_until_stopped(self) {
        let (sweep, mut swept_at, mut failing) = (&self.id_sweep, None::<Instant>, false);
        while !self.is_stopping() {
            let started = Instant::now();
            // A write would make replicas of an older release unready.
            let may_write = self.loaded().is_ok_and(|loaded| !loaded.ends_in_older_version);
            if may_write
                && sweep.large_writes.load(SeqCst) == 0
                && (sweep.is_due.swap(false, SeqCst) || swept_at.is_none_or(|then| then.elapsed() > PERIOD))
            {
                let outcome = self.sweep_ids().await;
                match &outcome {
                    Ok(0) | Err(EngineError::Refused(Refusal::Outdated)) => {}
                    Ok(ids) => tracing::info!(ids, "unused ids freed"),
                    Err(error) if !failing => tracing::warn!(%error, "freeing unused ids is put off"),
                    Err(_) => {}
                }
                (swept_at, failing) = (outcome.is_ok().then_some(started), outcome.is_err());
            }
            self.rest(TICK.max(started.elapsed() * TIME_PER_SEARCH)).await;
        }
    }

    /// Gives how many were freed. Only one sweep of an engine may run at a time.
    pub(super) async fn sweep_ids(&self) -> Result<u64> {
        if self.read_local(|ledger, _| Ok(ledger.dictionary.text_ids().next_number() == FIRST_TEXT_NUMBER))? {
            return Ok(0);
        }
        self.wait_until_current().await?;
        self.memory.write().ledger.watch_users(true);
        let freed = self.find_and_free_ids().await;
        self.memory.write().ledger.watch_users(false);
        freed
    }

    async fn find_and_free_ids(&self) -> Result<u64> {
        let stop = StopFlag::default();
        let _stop = StopOnDrop(stop.clone());
        let (mut unused, mut freed) = (self.run_blocking(move |engine| engine.unused_numbers(&stop)).await?, 0);
        while !unused.is_empty() {
            let some: Bits = unused.iter().take(FreeIds::MOST).collect();
            unused.remove_all(&some);
            freed += self.execute(FreeIds(some)).await?;
        }
        Ok(freed)
    }
}

impl EngineCore {
    fn unused_numbers(&self, stop: &StopFlag) -> Result<Bits> {
        let _reservation = self.empty_reservation();
        let (snapshot, last_batch) = self.loaded().map(|loaded| (loaded.ledger.snapshot(), loaded.position.seq))?;
        let mut unused = self.in_background(&snapshot, self.clock.now(), stop, numbers_in_no_record);
        let with_feeds = snapshot.activities.iter().filter(|activity| activity.settings.feed_days > 0);
        let with_feeds = Vec::from_iter(with_feeds.map(|activity| activity.name.clone()));
        drop(snapshot);

        let mut from = FIRST_TEXT_NUMBER;
        while let Some(first) = unused.position(true, from..=u64::from(u32::MAX) + FIRST_TEXT_NUMBER) {
            let audited = self.store.audited_users(first)?;
            let Some(last) = audited.last().filter(|_| !stop.is_set()) else { break };
            from = last + 1;
            unused.remove_all(&audited.into_iter().collect());
        }
        for activity in with_feeds {
            let mut first_batch = 0;
            while !unused.is_empty() && !stop.is_set() {
                let rows = self.store.read_feed(activity.as_str())?.rows(first_batch, last_batch)?;
                let Some(last) = rows.last() else { break };
                first_batch = last.batch.seq + 1;
                for row in &rows {
                    let row = decode_row(row)?;
                    row.entries.iter().filter_map(|fact| fact.user()).for_each(|user| _ = unused.set(user, false));
                    row.sets.iter().for_each(|set| unused.remove_all(&set.users));
                }
            }
        }
        Ok(if stop.is_set() { Bits::default() } else { unused })
    }
}
