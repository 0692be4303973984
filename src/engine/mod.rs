//! Keeps the ledger in memory in step with the journal. Here are the writer, the follower, the daily job and checkpoints.

mod actor;
mod announced;
mod audit;
pub mod backup;
mod checkpoint;
mod clock;
mod clock_guard;
mod closing;
pub mod codec;
mod comparing;
mod cooling;
mod daily;
mod feed;
mod feed_telling;
mod feed_upkeep;
mod feed_waiting;
mod follower;
mod gauges;
mod id_sweep;
mod job;
mod key_claims;
mod large_write;
mod loaded;
mod loading;
mod masks;
mod memory_refusals;
mod one_user;
mod queue;
mod releasing;
mod reporting;
mod reservations;
mod scripts;
#[cfg(test)]
mod tests;
mod writer;

use std::{
    any::Any,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread::JoinHandle,
};

pub use crate::store::{AuditKey, FeedPlace, Position};
pub use actor::Actor;
pub use audit::{AuditEntry, AuditFilter};
pub use backup::Backup;
pub use clock::Clock;
pub use feed::{FeedEntry, FeedQuery, FeedStart};
pub use feed_waiting::FeedType;
use parking_lot::{Mutex, RwLock};
pub use reporting::{ReadContext, start_report_threads};
pub use reservations::Reservation;
use tokio::sync::Semaphore;

use crate::{
    cold,
    ledger::{
        Ledger, NumericIds, Refusal, Timestamp, activities::settings::DefaultZone,
        users::fix_numeric_ids::FixNumericIds,
    },
    limits,
    store::{Store, StoreError},
};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum EngineError {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Storage(#[from] StoreError),
    #[error("the data is being loaded")]
    Loading,
    #[error("too many {0} are waiting")]
    Overloaded(&'static str),
    #[error("memory is full: send less at once, delete data, or raise --max-memory")]
    MemoryFull,
    #[error("the request met a fault in daybit, which the log describes")]
    Panicked,
}

impl EngineError {
    /// For work that has unwound. After a damaged file of the cache, the data is loaded anew.
    pub fn of_panic(payload: Box<dyn Any + Send>) -> EngineError {
        if payload.is::<cold::ReadFailed>() { EngineError::Loading } else { EngineError::Panicked }
    }
}

impl From<tokio::task::JoinError> for EngineError {
    fn from(error: tokio::task::JoinError) -> EngineError {
        error.try_into_panic().map_or(EngineError::Panicked, EngineError::of_panic)
    }
}

type Result<T> = std::result::Result<T, EngineError>;

pub struct Options {
    pub clock: Clock,
    pub default_zone: DefaultZone,
    pub max_memory_bytes: u64,
    /// `None` takes the database as it is, and makes a new one dense.
    pub numeric_ids: Option<NumericIds>,
    /// Where old days go that do not fit in memory.
    pub cache_dir: PathBuf,
    /// For tests: every day before today goes there at once.
    pub cools_eagerly: bool,
}

#[cfg(test)]
impl Options {
    /// With memory for everything.
    pub fn with_clock(clock: Clock) -> Options {
        let (default_zone, numeric_ids, cache_dir, cools_eagerly) = Default::default();
        Options { clock, default_zone, max_memory_bytes: u64::MAX, numeric_ids, cache_dir, cools_eagerly }
    }
}

/// A handle that requests and threads share.
#[derive(Clone)]
pub struct Engine(Arc<EngineCore>);

pub struct EngineCore {
    pub clock: Clock,
    pub default_zone: DefaultZone,
    pub max_memory_bytes: u64,
    wanted_numeric_ids: Option<NumericIds>,
    /// True until `open` has held those against the database.
    is_fixing_numeric_ids: AtomicBool,
    memory_budget: Arc<reservations::MemoryBudget>,
    store: Store,
    cold: cooling::ColdDays,
    runtime: tokio::runtime::Handle,
    memory: RwLock<loaded::LoadedLedger>,
    /// Held from deciding a batch until it is applied, and by whoever else moves `memory` to another batch.
    batch_order: Mutex<()>,
    /// A commit has failed, and the store has not yet said whether it took effect.
    in_doubt: AtomicBool,
    stopping: AtomicBool,
    writes: queue::Queue,
    target_locks: large_write::TargetLocks,
    key_claims: key_claims::KeyClaims,
    id_sweep: Arc<id_sweep::IdSweep>,
    announced: announced::Announced,
    follower: follower::Follower,
    feed_waiters: feed_waiting::FeedWaiters,
    page_readers: Arc<Semaphore>,
    reports: reporting::ReportSlots,
    daily_job: daily::DailyJob,
    closing: closing::ClosingTurns,
    clock_guard: clock_guard::ClockGuard,
    checkpoints: Mutex<checkpoint::Progress>,
    threads: Mutex<Vec<JoinHandle<()>>>,
}

impl std::ops::Deref for Engine {
    type Target = EngineCore;

    fn deref(&self) -> &EngineCore {
        &self.0
    }
}

impl Engine {
    /// Answers every call with `Loading` until `open` has finished.
    pub fn new(store: Store, options: Options) -> Engine {
        Engine(Arc::new(EngineCore {
            clock: options.clock,
            default_zone: options.default_zone,
            max_memory_bytes: options.max_memory_bytes,
            wanted_numeric_ids: options.numeric_ids,
            is_fixing_numeric_ids: AtomicBool::new(options.numeric_ids.is_some()),
            memory_budget: reservations::MemoryBudget::new(options.max_memory_bytes, crate::memory::used_bytes),
            store,
            cold: cooling::ColdDays::new(options.cache_dir, options.max_memory_bytes, options.cools_eagerly),
            runtime: tokio::runtime::Handle::current(),
            memory: RwLock::default(),
            batch_order: Mutex::default(),
            in_doubt: AtomicBool::new(false),
            stopping: AtomicBool::new(false),
            writes: queue::Queue::default(),
            target_locks: large_write::TargetLocks::default(),
            key_claims: key_claims::KeyClaims::default(),
            id_sweep: Arc::default(),
            announced: announced::Announced::default(),
            follower: follower::Follower::default(),
            feed_waiters: feed_waiting::FeedWaiters::default(),
            page_readers: Arc::new(Semaphore::new(limits::PAGE_READERS)),
            reports: reporting::ReportSlots::default(),
            daily_job: daily::DailyJob::default(),
            closing: closing::ClosingTurns::default(),
            clock_guard: clock_guard::ClockGuard::default(),
            checkpoints: Mutex::default(),
            threads: Mutex::default(),
        }))
    }

    /// Loads the data, and starts the writer and the follower.
    pub async fn open(&self) -> Result<()> {
        self.run_blocking(|engine| {
            engine.reload()?;
            // With a full disk this fails, and reads must go on. A later sweep finds the same rows.
            if let Err(error) = engine.store.sweep(clock::real_seconds(), true) {
                tracing::warn!(%error, "interrupted bulk writes are not cleaned up yet");
            }
            Ok(())
        })
        .await?;
        self.spawn("writer", EngineCore::write_until_stopped);
        self.spawn("follower", EngineCore::follow_until_stopped);
        if let Some(wanted) = self.wanted_numeric_ids.filter(|wanted| *wanted != self.numeric_ids()) {
            self.queue(FixNumericIds(wanted), None).await?;
        }
        self.is_fixing_numeric_ids.store(false, std::sync::atomic::Ordering::Release);
        self.create_sign().await?;
        // With a full disk this fails, and reads must go on. The daily job tries again.
        if let Err(error) = self.reopen_days_if_the_clock_went_back().await {
            tracing::warn!(%error, "days that a wrong clock has closed are not opened again yet");
        }
        Ok(())
    }

    pub fn numeric_ids(&self) -> NumericIds {
        self.memory.read().ledger.dictionary.numeric_ids()
    }

    /// Runs the daily job, takes checkpoints, cools old days and frees unused ids, each when it is due, until `close`.
    pub fn start_background_jobs(&self) {
        self.spawn("checkpoints", EngineCore::checkpoint_until_stopped);
        if self.store.is_shared() {
            self.spawn("announcements", EngineCore::prepare_announced_until_stopped);
        }
        tokio::spawn(self.clone().run_daily_job_until_stopped());
        tokio::spawn(self.clone().cool_until_stopped());
        tokio::spawn(self.clone().sweep_ids_until_stopped());
    }

    /// This watches and tunes the whole process, so it is for an engine that has one to itself.
    pub fn start_releasing_memory(&self) {
        self.spawn("memory", EngineCore::release_freed_memory_until_stopped);
    }

    /// Finishes the writes that are queued, and leaves an embedded database with a checkpoint and no journal.
    pub async fn close(&self) -> Result<()> {
        self.stop().await?;
        self.run_blocking(|engine| {
            let stored = if engine.store.is_shared() { Ok(()) } else { engine.checkpoint_and_trim(true) };
            engine.cool_old_days(true);
            engine.cool_and_sweep().and(stored)
        })
        .await
    }

    async fn stop(&self) -> Result<()> {
        self.run_blocking(EngineCore::stop_threads).await
    }

    /// Gives up the threads, the data and the database with no checkpoint, as the end of the process would.
    pub fn abandon(&self) -> Result<()> {
        self.stop_threads()?;
        *self.memory.write() = Default::default();
        self.store.close();
        self.cold.cache.close();
        Ok(())
    }

    /// After a panic on one of these threads, memory may no longer match the journal. A restart puts that right.
    fn spawn(&self, name: &'static str, run: fn(&EngineCore)) {
        let engine = self.clone();
        let guarded = move || {
            // After a damaged file of the cache it starts over, and finds that the data is being loaded.
            let run = || {
                while cold::unless_it_fails(|| run(&engine)).is_none() {
                    engine.follower.wake()
                }
            };
            if std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).is_err() {
                tracing::error!(thread = name, "stopping after a panic");
                std::process::abort();
            }
        };
        let thread = std::thread::Builder::new().name(name.into()).spawn(guarded).expect("a thread can be started");
        self.threads.lock().push(thread);
    }

    /// Runs `work` off the async threads.
    async fn run_blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&EngineCore) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let engine = self.clone();
        tokio::task::spawn_blocking(move || work(&engine)).await?
    }

    /// As `run_blocking`, for a request that reads from the database. Those take turns, which bounds their threads and connections.
    async fn read_page<T: Send + 'static>(
        &self,
        read: impl FnOnce(&EngineCore) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let turn = self.page_readers.clone().acquire_owned().await;
        self.run_blocking(move |engine| {
            let _turn = turn;
            read(engine)
        })
        .await
    }

    /// A short read under the lock. It sees every write that any replica has acknowledged so far.
    pub async fn read<T>(&self, read: impl FnOnce(&Ledger, Timestamp) -> std::result::Result<T, Refusal>) -> Result<T> {
        self.wait_until_current().await?;
        self.read_local(read)
    }

    /// A short read of this process's memory, which may lack the latest writes of other replicas.
    pub fn read_local<T>(&self, read: impl FnOnce(&Ledger, Timestamp) -> std::result::Result<T, Refusal>) -> Result<T> {
        let loaded = self.loaded()?;
        Ok(cold::unless_it_fails(|| read(&loaded.ledger, self.clock.now())).ok_or(EngineError::Loading)??)
    }
}

impl EngineCore {
    /// Wakes many callers from one task. Woken one by one from another thread, each would cost a switch of threads.
    fn answer_all<T: Send + 'static>(&self, callers: Vec<T>, outcome: Result<()>, answer: fn(T, Result<()>)) {
        if !callers.is_empty() {
            self.runtime.spawn(async move { callers.into_iter().for_each(|caller| answer(caller, outcome.clone())) });
        }
    }

    fn stop_threads(&self) -> Result<()> {
        self.stopping.store(true, Relaxed);
        for thread in std::mem::take(&mut *self.threads.lock()) {
            thread.thread().unpark();
            thread.join().map_err(|_| EngineError::Panicked)?;
        }
        Ok(())
    }

    fn is_stopping(&self) -> bool {
        self.stopping.load(Relaxed)
    }
}
