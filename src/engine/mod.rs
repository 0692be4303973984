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
mod lifetime;
mod loaded;
mod loading;
mod masks;
mod memory_refusals;
mod one_user;
mod period_rollups;
mod queue;
mod releasing;
mod reporting;
mod reservations;
mod scripts;
mod share;
#[cfg(test)]
pub mod tests;
pub mod threads;
mod worker;
mod writer;

use std::{
    any::Any,
    path::PathBuf,
    sync::{Arc, atomic::AtomicBool},
};

pub use crate::store::{AuditKey, FeedPlace};
pub use actor::Actor;
pub use audit::{AuditEntry, AuditFilter};
pub use backup::Backup;
pub use clock::{Clock, real_seconds};
pub use feed::{FeedEntry, FeedPage, FeedQuery, FeedStart};
pub use feed_waiting::FeedType;
use parking_lot::{Mutex, RwLock};
pub use reporting::{ReadContext, start_report_threads};
pub use reservations::{MemoryBudget, Reservation};
use tokio::{sync::Semaphore, task::JoinHandle};
use tokio_util::sync::CancellationToken;

use crate::{
    cold,
    ledger::{Ledger, NumericIds, Refusal, Timestamp, WorkspaceName, activities::settings::DefaultZone},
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
    #[error("memory is full: send less at once, delete data, or raise --max-memory, or a workspace's max_memory")]
    MemoryFull,
    #[error("the request met a fault in daybit, which the log describes")]
    Panicked,
}

impl EngineError {
    pub fn is_of_a_move(&self) -> bool {
        matches!(self, EngineError::Storage(StoreError::Moving | StoreError::Moved(_)))
    }

    /// For work that has unwound. After a damaged file of the cache, the data is loaded anew.
    pub fn of_panic(payload: Box<dyn Any + Send>) -> EngineError {
        if payload.is::<cold::ReadFailed>() { EngineError::Loading } else { EngineError::Panicked }
    }
}

impl From<getrandom::Error> for EngineError {
    fn from(error: getrandom::Error) -> EngineError {
        tracing::error!(%error, "the system's random source failed");
        EngineError::Panicked
    }
}

impl From<tokio::task::JoinError> for EngineError {
    fn from(error: tokio::task::JoinError) -> EngineError {
        error.try_into_panic().map_or(EngineError::Panicked, EngineError::of_panic)
    }
}

type Result<T> = std::result::Result<T, EngineError>;

#[derive(Clone)]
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

/// What the engine of a workspace other than `default` is made with.
pub struct WorkspaceOptions {
    pub name: WorkspaceName,
    pub max_memory_bytes: u64,
    pub cache_dir: PathBuf,
    pub turns: Arc<threads::SharedTurns>,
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
    pub workspace: WorkspaceName,
    /// It names the workspace in the log.
    pub span: tracing::Span,
    pub clock: Clock,
    pub default_zone: DefaultZone,
    wanted_numeric_ids: Option<NumericIds>,
    /// True until `open` has held those against the database.
    is_fixing_numeric_ids: AtomicBool,
    pub memory_budget: Arc<MemoryBudget>,
    data_size: Arc<share::DataSize>,
    pub store: Store,
    cold: cooling::ColdDays,
    runtime: tokio::runtime::Handle,
    memory: RwLock<loaded::LoadedLedger>,
    /// Held from deciding a batch until it is applied, and by whoever else moves `memory` to another batch.
    batch_order: threads::SlowLock<()>,
    /// A commit has failed, and the store has not yet said whether it took effect.
    in_doubt: AtomicBool,
    are_writes_failing: AtomicBool,
    pub stopping: CancellationToken,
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
    clock_guard: Arc<clock_guard::ClockGuard>,
    checkpoints: threads::SlowLock<checkpoint::Progress>,
    upkeep: checkpoint::Upkeep,
    turns: Arc<threads::SharedTurns>,
    loops: Mutex<Vec<JoinHandle<()>>>,
}

impl std::ops::Deref for Engine {
    type Target = EngineCore;

    fn deref(&self) -> &EngineCore {
        &self.0
    }
}

impl EngineCore {
    fn new(store: Store, options: Options, memory_budget: Arc<MemoryBudget>) -> EngineCore {
        EngineCore {
            workspace: WorkspaceName::DEFAULT,
            span: tracing::Span::none(),
            clock: options.clock,
            default_zone: options.default_zone,
            wanted_numeric_ids: options.numeric_ids,
            is_fixing_numeric_ids: AtomicBool::new(options.numeric_ids.is_some()),
            cold: cooling::ColdDays::new(options.cache_dir, memory_budget.clone(), options.cools_eagerly),
            memory_budget,
            data_size: Arc::default(),
            store,
            runtime: tokio::runtime::Handle::current(),
            memory: RwLock::default(),
            batch_order: Default::default(),
            in_doubt: AtomicBool::new(false),
            are_writes_failing: AtomicBool::new(false),
            stopping: CancellationToken::new(),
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
            clock_guard: Arc::default(),
            checkpoints: Default::default(),
            upkeep: checkpoint::Upkeep::default(),
            turns: Arc::new(threads::SharedTurns::new(usize::MAX)),
            loops: Mutex::default(),
        }
    }
}

impl Engine {
    /// That of the workspace `default`. It answers every call with `Loading` until `open` has finished.
    pub fn new(store: Store, options: Options) -> Engine {
        let memory_budget = MemoryBudget::of_process(options.max_memory_bytes);
        Engine(Arc::new(EngineCore::new(store, options, memory_budget)))
    }

    /// One with the same options and clock, within this one's memory.
    pub fn for_workspace(&self, store: Store, workspace: WorkspaceOptions) -> Engine {
        let WorkspaceOptions { name, max_memory_bytes, cache_dir, turns } = workspace;
        let (clock, default_zone, numeric_ids) = (self.clock.clone(), self.default_zone, self.wanted_numeric_ids);
        let cools_eagerly = self.cold.is_eager;
        let options = Options { clock, default_zone, max_memory_bytes, numeric_ids, cache_dir, cools_eagerly };
        let data_size = Arc::<share::DataSize>::default();
        let (outer, size) = (Some((name.clone(), self.memory_budget.clone())), data_size.clone());
        Engine(Arc::new(EngineCore {
            span: tracing::error_span!(parent: None, "in", workspace = %name),
            workspace: name,
            data_size,
            clock_guard: self.clock_guard.clone(),
            turns,
            ..EngineCore::new(store, options, MemoryBudget::new(max_memory_bytes, outer, move || size.bytes()))
        }))
    }

    pub fn numeric_ids(&self) -> NumericIds {
        self.memory.read().ledger.dictionary.numeric_ids()
    }

    /// Runs `work` off the async threads.
    pub async fn run_blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&EngineCore) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let engine = self.clone();
        self.turns.other.run(move || engine.span.in_scope(|| work(&engine))).await?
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

    fn is_stopping(&self) -> bool {
        self.stopping.is_cancelled()
    }
}
