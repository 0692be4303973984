//! Reads what other replicas have appended. One poll of the journal serves all the reads that were waiting for it.

use std::time::Duration;

use parking_lot::{Mutex, RwLock};
use tokio::sync::oneshot;

use super::{
    Engine, EngineCore, EngineError, Result,
    worker::{Loop, Worker},
};
use crate::{
    limits,
    store::{Batch, StagedReader, StoreError},
};

/// How often an idle replica polls, so that it never falls behind a trim.
const IDLE_PERIOD: Duration = Duration::from_secs(1);
/// How often it polls while readers wait on a feed, for what other replicas add to it.
const FEED_PERIOD: Duration = Duration::from_millis(50);
const RETRY_PERIOD: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Follower {
    waiting: Mutex<Vec<oneshot::Sender<Result<()>>>>,
    pub worker: Worker,
    /// Why the last poll of a shared database failed. While it is set, requests are refused without trying.
    fault: RwLock<Option<EngineError>>,
}

impl Follower {
    /// Call it once the engine is stopping.
    pub fn drop_waiting(&self) {
        self.waiting.lock().clear();
    }

    pub fn check_reachable(&self) -> Result<()> {
        self.fault.read().clone().map_or(Ok(()), Err)
    }
}

impl Engine {
    /// Waits until memory has every batch that was committed before this call.
    pub async fn wait_until_current(&self) -> Result<()> {
        if self.store.is_shared() { self.ready().await } else { Ok(()) }
    }

    /// Succeeds if the data is loaded and the database answers. By then memory has caught up with the journal.
    pub async fn ready(&self) -> Result<()> {
        self.read_local(|ledger, _| Ok(ledger.activities.get(&crate::ledger::Name::SIGN).is_ok()))?
            .then_some(())
            .ok_or(EngineError::Loading)?;
        self.follower.check_reachable()?;
        let (caller, answer) = oneshot::channel();
        let is_first = {
            let mut waiting = self.follower.waiting.lock();
            if self.is_stopping() {
                return Err(EngineError::Loading);
            }
            if waiting.len() >= limits::QUEUED_REQUESTS {
                return Err(EngineError::Overloaded("reads"));
            }
            waiting.push(caller);
            waiting.len() == 1
        };
        if is_first {
            self.follower.worker.wake();
        }
        answer.await.map_err(EngineError::of_lost_job)?
    }
}

pub const FOLLOWER: Loop = Loop {
    name: "follower",
    worker: |engine| &engine.follower.worker,
    turns: |engine| &engine.turns.journal,
    step: EngineCore::follow,
};

impl EngineCore {
    /// Fails if the last poll of a shared database did.
    pub fn check_reachable(&self) -> Result<()> {
        self.follower.check_reachable()
    }

    fn follow(&self) -> Duration {
        let mut waiting = std::mem::take(&mut *self.follower.waiting.lock());
        let outcome = self.poll_journal();
        if self.store.is_shared() {
            self.note_fault(outcome.clone().err());
        }
        if outcome.is_err() {
            waiting.append(&mut self.follower.waiting.lock());
            self.feed_waiters.wake_all();
        }
        let period = match outcome {
            Ok(()) if self.feed_waiters.any() && self.store.is_shared() => FEED_PERIOD,
            Ok(()) => IDLE_PERIOD,
            Err(_) => RETRY_PERIOD,
        };
        self.answer_all(waiting, outcome, |caller, outcome| _ = caller.send(outcome));
        period
    }

    fn note_fault(&self, fault: Option<EngineError>) {
        match (self.follower.check_reachable(), &fault) {
            (Ok(()), None) => return,
            (Ok(()), Some(error)) if error.is_of_a_move() => {}
            (Ok(()), Some(error)) => tracing::error!(%error, "the database does not answer"),
            (Err(_), None) => tracing::info!("the database answers again"),
            (Err(_), Some(_)) => {}
        }
        *self.follower.fault.write() = fault;
    }

    /// Applies the new batches, or loads everything anew if the journal does not continue from memory.
    fn poll_journal(&self) -> Result<()> {
        match self.catch_up() {
            Err(EngineError::Storage(why @ StoreError::Diverged(_))) => self.unload(&why),
            Err(EngineError::Loading) => {}
            outcome => return outcome,
        }
        Ok(self.reload()?)
    }

    pub(super) fn catch_up(&self) -> Result<()> {
        loop {
            let position = self.loaded()?.position;
            let followed =
                self.store.follow(position, |batch: &Batch, parts: StagedReader| self.apply_batch(batch, parts));
            match followed {
                // The writer moved on meanwhile, and a trim may have taken the batch that this poll started from.
                Err(StoreError::Diverged(seq)) if seq < self.loaded()?.position.seq => {}
                outcome => return Ok(outcome?),
            }
        }
    }
}
