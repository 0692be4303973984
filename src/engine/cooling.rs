//! Moves old days from memory to the cache's files, and clears those of what is no longer used.

use std::{
    io,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use tokio::{sync::Semaphore, time::Instant};

use super::{Engine, EngineCore, MemoryBudget, Result, threads::SlowLock};
use crate::{
    cold::Cache,
    ledger::{
        Day, Ledger, Record, Timestamp,
        core::cooling::{Cooling, LEAST_COLD_BYTES},
    },
    limits,
};

const TICK: Duration = Duration::from_millis(250);
/// How often the files are cleared and the days are looked at, while memory does not grow.
const SWEEP_PERIOD: Duration = Duration::from_secs(5);
/// Old days may take the memory's limit divided by this, and as much again is for pages that were last read.
const OLD_DAYS_DIVISOR: u64 = 16;
/// They are looked at when the memory in use has grown by the limit divided by this.
const GROWTH_DIVISOR: u64 = 64;
/// Less than this is never worth a file.
const LEAST_FILE_BYTES: u64 = 256 << 10;
const MOST_FILE_BYTES: u64 = 64 << 20;
/// How many records are replaced under one hold of the lock.
const RECORDS_PER_STEP: usize = 128;

/// Lends the ledger for one short step, unless it is not loaded.
pub(super) type Lend<'a> = &'a mut dyn FnMut(&mut dyn FnMut(&mut Ledger));

#[derive(Default)]
struct Progress {
    swept_after_erasure: u64,
    /// When that changes, masks have been deleted, and the files have to lose those users' bits too.
    oldest_mask: Option<i64>,
    is_failing: bool,
}

pub struct ColdDays {
    pub cache: Cache,
    memory: Arc<MemoryBudget>,
    /// For tests: every day before today goes at once, however small.
    pub(super) is_eager: bool,
    /// Turns at reading one user's cold days. Sign-ins have their own, so that no reader can hold them up.
    pub(super) readers: Arc<Semaphore>,
    pub(super) signers: Arc<Semaphore>,
    /// Large writes wait here for cooling, and not on threads.
    writers: tokio::sync::Mutex<()>,
    /// The least memory that was in use since the days were last looked at.
    least_used_bytes: AtomicU64,
    /// Held while days are cooled, and while the ledger is loaded anew, so that no sweep takes what that is about to use.
    progress: SlowLock<Progress>,
}

impl ColdDays {
    pub fn new(folder: PathBuf, memory: Arc<MemoryBudget>, is_eager: bool) -> ColdDays {
        let cache = Cache::new(folder, (memory.limit() / OLD_DAYS_DIVISOR).min(MOST_FILE_BYTES));
        let [readers, signers] = [(); 2].map(|()| Arc::new(Semaphore::new(limits::COLD_READERS)));
        let (writers, least_used_bytes, progress) = Default::default();
        ColdDays { cache, memory, is_eager, readers, signers, writers, least_used_bytes, progress }
    }

    pub(super) fn rule(&self, now: Timestamp) -> Cooling {
        let today = Day::clamped(now.date_naive());
        match self.is_eager {
            true => Cooling { before: today, least_bytes: 1, rewrites: false },
            // An activity's today can be a day behind that in UTC.
            false => Cooling { before: today - limits::WARM_DAYS - 1, least_bytes: LEAST_COLD_BYTES, rewrites: false },
        }
    }

    /// What old days may take before they are cooled.
    pub(super) fn allowance(&self) -> u64 {
        if self.is_eager { 0 } else { self.memory.limit() / OLD_DAYS_DIVISOR }
    }

    pub(super) fn while_loading<T>(&self, load: impl FnOnce() -> T) -> T {
        let _progress = self.progress.lock();
        if let Err(error) = self.cache.open() {
            tracing::warn!(%error, "the cache's folder cannot be read");
        }
        self.cache.forget_damaged();
        load()
    }

    /// Cools all that the rule names, if that takes more than `allowance`. False if some was written meanwhile.
    pub(super) fn cool(&self, rule: Cooling, allowance: u64, lend: Lend) -> io::Result<bool> {
        let snapshot = |lend: Lend| {
            let mut snapshot = None;
            lend(&mut |ledger| snapshot = Some(ledger.snapshot()));
            snapshot
        };
        let Some(state) = snapshot(lend) else { return Ok(false) };
        if state.records_to_cool(rule).map(|(_, bytes)| bytes).sum::<u64>() <= allowance {
            return Ok(true);
        }
        let mut due = Vec::from_iter(state.records_to_cool(rule)).into_iter().peekable();
        let mut left = due.len();
        drop(state);
        // Each file has a snapshot of its own, which lets go of the memory before the next.
        while due.peek().is_some()
            && let Some(state) = snapshot(lend)
        {
            let (mut keys, mut bytes) = (Vec::new(), 0);
            while bytes < MOST_FILE_BYTES
                && let Some((key, size)) = due.next()
            {
                // A cold tile is written whole, however little of it is in memory.
                bytes += if let Some(Record::Tile(tile)) = state.record(&key) { tile.estimated_bytes() } else { size };
                keys.push(key);
            }
            let mut found = Vec::new();
            let contents = keys.iter().filter_map(|key| state.record(key)?.contents().inspect(|_| found.push(key)));
            let items = self.cache.keep(contents, bytes)?;
            for (keys, items) in found.chunks(RECORDS_PER_STEP).zip(items.chunks(RECORDS_PER_STEP)) {
                let all = || keys.iter().zip(items);
                lend(&mut |ledger| {
                    left -= all().filter_map(|(key, item)| ledger.cool(key, &state, item.clone())).count()
                });
            }
        }
        Ok(left == 0)
    }
}

impl Engine {
    pub(super) async fn cool_until_stopped(self) {
        let mut swept_at = Instant::now();
        while !self.is_stopping() {
            self.rest(TICK).await;
            self.measure_data_if_due(false).await;
            self.cool_if_memory_has_grown().await;
            if swept_at.elapsed() >= SWEEP_PERIOD && !self.is_stopping() {
                swept_at = Instant::now();
                // Cooling a day outdates its rollups, so it comes first.
                let _ =
                    self.run_blocking(|engine| engine.cool_and_sweep().and_then(|()| engine.roll_up_periods())).await;
            }
        }
    }

    /// A large write waits for this, so that a stream of them cannot outrun the disk.
    pub(super) async fn cool_if_memory_has_grown(&self) {
        let has_grown = || {
            let used = self.memory_budget.used_bytes();
            used.saturating_sub(self.cold.least_used_bytes.fetch_min(used, Relaxed))
                > self.memory_budget.limit() / GROWTH_DIVISOR
        };
        if has_grown()
            && let _turn = self.cold.writers.lock().await
            && has_grown()
        {
            let cool = |engine: &EngineCore| {
                engine.cool_old_days(false);
                Ok(())
            };
            let _ = self.run_blocking(cool).await;
        }
    }
}

impl EngineCore {
    /// With `leaves_none`, as before a shutdown, a cache that is in use takes all old days.
    pub(super) fn cool_old_days(&self, leaves_none: bool) {
        self.cool_by(self.cold.rule(self.clock.now()), leaves_none && self.cold.cache.bytes() > 0);
    }

    /// False if any day is left.
    fn cool_by(&self, rule: Cooling, leaves_none: bool) -> bool {
        let (mut progress, cached_bytes) = (self.cold.progress.lock(), self.cold.cache.bytes());
        let is_short_of_memory = self.memory_budget.used_bytes() > self.memory_budget.limit() / 4 * 3;
        let allowance = match self.cold.allowance() {
            _ if leaves_none => 0,
            usual if is_short_of_memory => usual.min(LEAST_FILE_BYTES),
            usual => usual,
        };
        let cooled = self.cold.cool(rule, allowance, &mut |step| {
            self.change_memory(|loaded| loaded.is_loaded.then(|| step(&mut loaded.ledger)));
        });
        if self.has_share() && self.cold.cache.bytes() != cached_bytes {
            self.measure_data();
        }
        self.cold.least_used_bytes.store(self.memory_budget.used_bytes(), Relaxed);
        if let (Err(error), false) = (&cooled, progress.is_failing) {
            tracing::warn!(%error, "old days stay in memory, since the cache cannot be written: see --cache-dir");
        }
        progress.is_failing = cooled.is_err();
        cooled.unwrap_or(false)
    }

    pub(super) fn cool_and_sweep(&self) -> Result<()> {
        self.cool_old_days(false);
        let oldest_mask = self.loaded()?.oldest_mask;
        let has_lost_masks = self.cold.progress.lock().oldest_mask.is_some_and(|seen| Some(seen) != oldest_mask);
        let rewrites = Cooling { least_bytes: u64::MAX, rewrites: true, before: Day::LAST };
        let is_rewritten = !has_lost_masks || self.cool_by(rewrites, true);

        let mut progress = self.cold.progress.lock();
        // The snapshot holds all that is in use, even if the ledger is dropped meanwhile.
        let state = self.loaded()?.ledger.snapshot();
        let has_erased = has_lost_masks || progress.swept_after_erasure != state.last_erasure;
        let delete_unclaimed = |()| if has_erased { self.cold.cache.delete_unclaimed() } else { Ok(()) };
        match self.cold.cache.sweep().and_then(delete_unclaimed) {
            Ok(()) if is_rewritten => {
                (progress.oldest_mask, progress.swept_after_erasure) = (oldest_mask, state.last_erasure)
            }
            Ok(()) => {}
            Err(error) => tracing::warn!(%error, "the cache is not cleared of all that is unused"),
        }
        Ok(())
    }
}
