//! Takes a large command through its steps. Only the last, which is short, is on the writer.
//!
//! 1. It is prepared on a snapshot, which gives its events. The users whom they name by number get that first.
//! 2. They are staged in the database.
//! 3. Their new ids get numbers, a few in each batch.
//! 4. Every replica precomputes what they make of its ledger.
//! 5. The writer confirms the command, appends a batch that points to the stage, and puts the result in place.

use std::{
    sync::{Arc, mpsc},
    time::Duration,
};

use tokio::{
    sync::{Mutex, OwnedMutexGuard},
    time::Instant,
};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    Actor, Engine, EngineCore, EngineError, ReadContext, Result, clock::real_seconds, id_sweep::WriteUnderWay,
    job::PreparedEvents, reporting::MEMORY_CHECK_PERIOD, threads,
};
use crate::{
    bits::StopFlag,
    ledger::{
        Background, Cost, Event, LargeCommand, LargeEvents, LedgerSnapshot, Prepared, Priority, Refusal, Timestamp,
        UserId,
        core::large_command::{Confirm, NumberIds, OnWriter},
        format,
    },
    store::Staged,
};

/// A command that other writes keep outdating is refused as busy, once it has been tried this often and for this long.
const ATTEMPTS: usize = 5;
const PATIENCE: Duration = Duration::from_secs(2);

/// Lets the large writes to one activity or bitmap take turns. Names that share a lock by chance only wait longer.
pub struct TargetLocks {
    locks: [Arc<Mutex<()>>; 64],
}

impl Default for TargetLocks {
    fn default() -> TargetLocks {
        TargetLocks { locks: std::array::from_fn(|_| Arc::default()) }
    }
}

impl TargetLocks {
    fn of(&self, target: Option<&[u8]>) -> Arc<Mutex<()>> {
        self.locks[xxh3_64(target.unwrap_or_default()) as usize % self.locks.len()].clone()
    }
}

/// Held through all the steps of a large write, also those that go on after its caller has left.
struct Turn {
    _lock: OwnedMutexGuard<()>,
    write: WriteUnderWay,
}

impl Engine {
    /// As `execute`, for a command of any size. It is all or nothing.
    pub async fn execute_large<L: LargeCommand>(&self, command: L) -> Result<L::Reply> {
        self.measure_data_if_due(true).await;
        self.cool_if_memory_has_grown().await;
        let (cost, command) = (self.read_local(|ledger, _| Ok(command.cost(ledger)))?, Arc::new(command));
        if cost <= Cost::ONE_COMMAND {
            return self.execute(OnWriter(command)).await;
        }
        let _reservation = self.empty_reservation();
        let reply = self.prepare_and_write(command.clone(), cost).await;
        self.run_blocking(move |_| {
            drop(command);
            reply
        })
        .await
    }

    async fn prepare_and_write<L: LargeCommand>(&self, command: Arc<L>, cost: Cost) -> Result<L::Reply> {
        let lock = self.target_locks.of(command.target()).lock_owned().await;
        let turn = Arc::new(Turn { _lock: lock, write: self.id_sweep.begin_write() });
        let (started, mut attempts) = (Instant::now(), 0);
        let last_freeing = || self.read_local(|ledger, _| Ok(ledger.last_freeing));
        while attempts < ATTEMPTS || started.elapsed() < PATIENCE {
            let before = last_freeing()?;
            match self.attempt(command.clone(), cost, turn.clone()).await {
                // Freeing ids outdates every large write, and soon ends.
                Err(EngineError::Refused(Refusal::Outdated)) => attempts += usize::from(last_freeing()? == before),
                outcome => return outcome,
            }
        }
        Err(Refusal::Outdated.into())
    }

    async fn attempt<L: LargeCommand>(&self, command: Arc<L>, cost: Cost, turn: Arc<Turn>) -> Result<L::Reply> {
        let prepared_after = self.loaded()?.position.seq;
        let (engine, numbered, numbering_turn) = (self.clone(), command.clone(), turn.clone());
        let numbering = self.run_blocking(move |_| {
            let _turn = numbering_turn;
            let snapshot = engine.loaded()?.ledger.snapshot();
            let ids = numbered.ids_to_number(&snapshot);
            drop(snapshot);
            engine.number_ids(ids, numbered.priority())
        });
        numbering.await?;
        let Prepared { events, basis } = loop {
            match self.prepare(command.clone()).await {
                Err(EngineError::Refused(Refusal::DayNotClosed(activity))) => {
                    self.close_ended_days(&activity.parse()?).await?
                }
                prepared => break prepared?,
            }
        };
        let (engine, basis, actor) = (self.clone(), Arc::new(basis), Actor::current());
        // From here on a caller who leaves stops nothing, since that could leave staged rows behind.
        self.run_blocking(move |_| {
            let confirm = Confirm { command, basis: basis.clone(), prepared_after };
            actor.does_blocking(|| engine.write_prepared(confirm, events, cost)).inspect(|_| turn.write.succeed())
        })
        .await
    }

    /// Writes nothing, so it also serves for a dry run.
    pub async fn prepare<L: LargeCommand>(&self, command: Arc<L>) -> Result<Prepared<L::Basis>> {
        let (adds_data, priority) = (command.adds_data(), command.priority());
        let prepare = move |context: &ReadContext| context.in_background(|background| command.prepare(background));
        if adds_data { self.report_to_store(priority, prepare).await } else { self.report(prepare).await }
    }

    /// Blocks. `declared` is the command's own cost, which may know more than its events can tell.
    pub(super) fn write_prepared<L: LargeCommand>(
        &self,
        confirm: Confirm<L>,
        events: Vec<Event>,
        declared: Cost,
    ) -> Result<L::Reply> {
        if events.is_empty() {
            return threads::block_on(self.execute(confirm));
        }
        let mut events = LargeEvents::new(events);
        let cost = if declared == Cost::UNKNOWN { events.cost() } else { events.cost().max(declared) };
        // Other replicas can only be told in advance of events that are staged.
        let needs_announcing = cost > Cost::ONE_BATCH;
        let staged =
            (needs_announcing || events.cost() > Cost::ONE_COMMAND).then(|| self.stage(events.events())).transpose()?;
        let (adds_data, must_be_precomputed) = (confirm.command.adds_data(), confirm.command.must_be_precomputed());
        let priority = if adds_data || must_be_precomputed { confirm.command.priority() } else { Priority::SignIn };
        let write = || {
            if cost > Cost::ONE_COMMAND {
                self.number_ids(events.events().iter().flat_map(Event::ids_to_number), priority)?;
                let announcement =
                    staged.filter(|_| needs_announcing).map(|staged| self.announce(&staged)).transpose()?.flatten();
                let ran_out_of_memory = self.precompute(&mut events, priority)?;
                if ran_out_of_memory && must_be_precomputed {
                    return Err(EngineError::MemoryFull);
                }
                // Applied in place, the events may add as much again as they take themselves, and a BITOP any amount.
                let more_bytes = match events.events() {
                    _ if !ran_out_of_memory => 0,
                    [.., Event::BitsCombined { .. }] => u64::MAX,
                    _ => staged.map_or(0, |staged| staged.contents.bytes as u64),
                };
                if adds_data {
                    self.check_memory_for(priority, more_bytes)?;
                    let journalled = staged.map_or(0, |staged| staged.contents.bytes as u64);
                    self.memory_budget.check_share(priority, journalled + events.combined_bytes())?;
                }
                announcement.into_iter().try_for_each(|announcement| self.wait_for_replicas(announcement))?;
            }
            threads::block_on(self.submit(confirm, Some(Box::new(PreparedEvents { events, staged }))))
        };
        let reply = write().inspect_err(|_| staged.iter().for_each(|staged| self.store.unstage(staged)));
        if needs_announcing {
            self.clear_ended_announcements();
        }
        reply
    }

    fn number_ids(&self, ids: impl Iterator<Item = UserId>, priority: Priority) -> Result<()> {
        let numeric_ids = self.numeric_ids();
        let mut ids = ids.filter(|id| numeric_ids.needs_number(id)).peekable();
        while ids.peek().is_some() {
            let mut some: Vec<UserId> = ids.by_ref().take(NumberIds::MOST).collect();
            self.read_local(|ledger, _| {
                some.retain(|id| ledger.dictionary.number(id).is_none());
                Ok(())
            })?;
            if !some.is_empty() {
                self.check_memory_for(priority, 0)?;
                self.id_sweep.note_numbering();
                threads::block_on(self.execute(NumberIds(some)))?;
            }
        }
        Ok(())
    }
}

impl EngineCore {
    fn stage(&self, events: &[Event]) -> Result<Staged> {
        Ok(self.store.stage(|out| events.iter().try_for_each(|event| format::write(event, out)), &real_seconds)?)
    }

    pub(super) fn in_background<T>(
        &self,
        ledger: &LedgerSnapshot,
        now: Timestamp,
        stop: &StopFlag,
        work: impl FnOnce(&Background) -> T,
    ) -> T {
        work(&Background {
            ledger,
            now,
            stop,
            may_scan: true,
            dictionary: &|read| read(&self.memory.read().ledger.dictionary),
        })
    }

    /// The result holds a copy of every tile that the events change. True if it was given up for lack of memory, which
    /// leaves the events to be applied in place.
    pub(super) fn precompute(&self, events: &mut LargeEvents, priority: Priority) -> Result<bool> {
        let (snapshot, stop) = (self.loaded()?.ledger.snapshot(), StopFlag::default());
        std::thread::scope(|scope| {
            let ((_working, done), stop) = (mpsc::channel::<()>(), &stop);
            scope.spawn(move || {
                while done.recv_timeout(MEMORY_CHECK_PERIOD) == Err(mpsc::RecvTimeoutError::Timeout) {
                    if !self.memory_budget.fits(priority, 0) {
                        stop.set();
                    }
                }
            });
            self.in_background(&snapshot, self.clock.now(), stop, |background| events.precompute(background));
        });
        Ok(stop.is_set() && !events.is_precomputed())
    }
}
