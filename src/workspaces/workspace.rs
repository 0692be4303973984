//! One open workspace. It stays open for as long as anybody holds it.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use parking_lot::Mutex;
use tokio::{sync::Semaphore, time::Instant};

use super::MAIN_DATABASE;
use crate::{
    engine::{Engine, EngineError},
    limits,
    outgoing::Outgoing,
    store::Placement,
    webhooks::Webhooks,
};

/// A workspace is idle after this long, and a second more for each of these bytes, since a large one is slow to open.
const LEAST_IDLE_TIME: Duration = Duration::from_secs(5);
const BYTES_PER_IDLE_SECOND: u64 = 100_000;
const LONGEST_IDLE_TIME: Duration = Duration::from_secs(86_400);
/// Lost streaks and messages that are tried again are at most this late.
const REST_WITH_WEBHOOKS: Duration = Duration::from_secs(120);

pub struct Workspace {
    pub engine: Engine,
    pub webhooks: Webhooks,
    /// That of the copy which the engine has open.
    pub(super) id: u64,
    /// It is in another database than the main one.
    pub(super) is_elsewhere: bool,
    /// One permit for each byte of large JSON bodies that may be held at once.
    pub body_bytes: Arc<Semaphore>,
    pub transfers: Arc<Semaphore>,
    /// Since it was opened.
    pub(super) requests: AtomicU64,
    pub(super) failures: AtomicU64,
    used_at: Mutex<Instant>,
}

impl Workspace {
    /// `default` has no placement.
    pub(super) fn new(engine: Engine, placement: Option<&Placement>, outgoing: Arc<Outgoing>) -> Arc<Workspace> {
        let [body_bytes, transfers] =
            [limits::BODY_BYTES_IN_FLIGHT as usize, limits::TRANSFERS].map(|permits| Arc::new(Semaphore::new(permits)));
        let (requests, failures, used_at) = (0.into(), 0.into(), Instant::now().into());
        Arc::new(Workspace {
            webhooks: Webhooks::new(engine.clone(), outgoing),
            engine,
            id: placement.map_or(0, |placement| placement.id),
            is_elsewhere: placement.is_some_and(|placement| placement.host != MAIN_DATABASE),
            body_bytes,
            transfers,
            requests,
            failures,
            used_at,
        })
    }

    /// How long it may stay closed. `None` if it has work left.
    pub(super) fn longest_rest(&self) -> Option<Duration> {
        self.is_tidy().then(|| if self.webhooks.has_any() { REST_WITH_WEBHOOKS } else { self.engine.longest_rest() })
    }

    fn is_tidy(&self) -> bool {
        self.engine.is_tidy() && self.webhooks.are_resting()
    }

    pub(super) fn used_at(&self) -> Instant {
        *self.used_at.lock()
    }

    /// What its size adds to the time for which it is kept open.
    fn extra_idle_time(&self) -> Duration {
        let bytes = self.engine.memory_budget.used_bytes() + self.engine.cache_bytes();
        Duration::from_millis(bytes * 1_000 / BYTES_PER_IDLE_SECOND)
    }

    /// True if that costs little beside the time for which it has been idle.
    pub(super) fn is_quick_to_open_again(&self) -> bool {
        self.used_at().elapsed() > self.extra_idle_time()
    }

    /// True if it has served nobody, or nobody just now.
    pub(super) fn is_spare(&self) -> bool {
        self.requests.load(Relaxed) == 0 || self.used_at().elapsed() > LEAST_IDLE_TIME
    }

    /// Finishes the writes that are queued, and stores what a next opening would otherwise have to do again.
    pub(super) async fn close(&self) -> Result<(), EngineError> {
        let closed = self.engine.close().await;
        self.webhooks.ended().await;
        closed
    }

    pub(super) fn note_use(&self) {
        *self.used_at.lock() = Instant::now();
    }

    /// `has_failed` is true for a fault of the service, or a lack of room.
    pub fn count_request(&self, has_failed: bool) {
        self.requests.fetch_add(1, Relaxed);
        self.failures.fetch_add(has_failed.into(), Relaxed);
    }

    /// Ask it of the handle in the list of open ones.
    pub(super) fn is_idle(self: &Arc<Self>, is_memory_short: bool) -> bool {
        if Arc::strong_count(self) > 1 {
            self.note_use();
            return false;
        }
        let more = if is_memory_short { Duration::ZERO } else { self.extra_idle_time() };
        let idle_for = self.used_at.lock().elapsed();
        // One that never gets tidy, as on a database that is down, must not stay for good.
        idle_for > LONGEST_IDLE_TIME.min(LEAST_IDLE_TIME + more) && (self.is_tidy() || idle_for > LONGEST_IDLE_TIME)
    }
}
