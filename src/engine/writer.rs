//! The one writer: it takes the commands that are waiting, decides them, commits them as one batch, and applies it.

use std::{
    collections::VecDeque,
    sync::{OnceLock, atomic::Ordering::Relaxed},
    thread::Thread,
};

use hashbrown::HashSet;
use parking_lot::{Mutex, MutexGuard};

use super::{
    EngineError, Result, Shared, codec,
    job::{Job, Writes},
};
use crate::{
    ledger::commands::AuditChange,
    limits,
    store::{AppendLock, AuditWrite, StoreError},
};

/// How often the writer gives up its turn to catch up, before it catches up while holding it.
const POLITE_ATTEMPTS: usize = 3;

type Jobs = VecDeque<Box<dyn Job>>;

#[derive(Default)]
pub struct Queue {
    jobs: Mutex<Jobs>,
    writer: OnceLock<Thread>,
}

impl Queue {
    pub fn push(&self, job: Box<dyn Job>) -> Result<()> {
        let mut jobs = self.jobs.lock();
        if jobs.len() >= limits::QUEUED_REQUESTS {
            return Err(EngineError::Overloaded("writes"));
        }
        jobs.push_back(job);
        let is_first = jobs.len() == 1;
        drop(jobs);
        self.writer.get().filter(|_| is_first).map(Thread::unpark);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.jobs.lock().len()
    }

    /// Tops `taken` up to a full batch.
    fn take(&self, taken: &mut Jobs) {
        let mut jobs = self.jobs.lock();
        let count = jobs.len().min(limits::BATCH_COMMANDS.saturating_sub(taken.len()));
        taken.extend(jobs.drain(..count));
    }
}

/// The jobs that were decided together, and what each adds to the batch.
type Decided = Vec<(Box<dyn Job>, Writes)>;

fn audit_write(change: &AuditChange) -> AuditWrite {
    match change {
        AuditChange::Add { activity, user, note } => {
            AuditWrite::Add { activity: activity.to_string(), user: *user, note: codec::encode(note) }
        }
        AuditChange::ForgetActivity(activity) => AuditWrite::ForgetActivity(activity.to_string()),
        AuditChange::ForgetUser(user) => AuditWrite::ForgetUser(*user),
    }
}

impl Shared {
    pub(super) fn write_until_stopped(&self) {
        self.writes.writer.get_or_init(std::thread::current);
        let (mut waiting, mut failing) = (Jobs::new(), false);
        loop {
            self.writes.take(&mut waiting);
            if waiting.is_empty() {
                if self.is_stopping() {
                    return;
                }
                std::thread::park();
                continue;
            }
            let mut decided = Decided::new();
            let committed = self.write_batch(&mut waiting, &mut decided);
            if let Err(error) = &committed {
                // They would meet the same fault, one slow attempt after another.
                // The queue is emptied before anybody is answered, so that a prompt retry gets a try of its own.
                waiting.append(&mut self.writes.jobs.lock());
                waiting.drain(..).for_each(|job| job.answer(committed.clone()));
                self.follower.wake();
                if !failing {
                    tracing::error!(%error, "writes are failing");
                }
            }
            failing = committed.is_err();
            self.answer_all(decided, committed, |(job, _), committed| job.answer(committed));
        }
    }

    fn write_batch(&self, waiting: &mut Jobs, decided: &mut Decided) -> Result<()> {
        let (turn, _order) = self.take_turn()?;
        // More may have come during the wait for the turn.
        self.writes.take(waiting);
        self.decide(waiting, decided)?;
        if decided.iter().all(|(_, writes)| writes.is_empty()) {
            return Ok(turn.pass()?);
        }

        let prepared = decided.iter().find_map(|(_, writes)| writes.prepared.as_deref());
        let mut bytes = prepared.map_or_else(Vec::new, |prepared| prepared.inline.clone());
        decided.iter().flat_map(|(_, writes)| &writes.events).for_each(|event| codec::append(&mut bytes, event));
        let audit = decided.iter().find_map(|(_, writes)| writes.audit.as_ref()).map(audit_write);
        let staged = prepared.and_then(|prepared| Some((prepared.staged.as_ref()?, prepared.encoded_bytes)));
        let (last, started) = (self.live.read().position, std::time::Instant::now());
        let appended = turn.append(last, staged.map(|(staged, _)| staged), &bytes, audit.as_ref());
        let position = appended.inspect_err(|_| self.in_doubt.store(true, Relaxed))?;
        metrics::histogram!("daybit_commit_seconds").record(started.elapsed());
        metrics::histogram!("daybit_batch_commands").record(decided.len() as f64);

        let batch_bytes = bytes.len() + staged.map_or(0, |(_, bytes)| bytes);
        let mut live = self.live.write();
        for (job, writes) in decided.iter_mut().filter(|(_, writes)| !writes.is_empty()) {
            let events = writes.prepared.iter().map(|prepared| &prepared.event).chain(&writes.events);
            let effect = live.ledger.apply(position.seq, events);
            job.finish(effect, &live.ledger);
        }
        live.advance(position, batch_bytes);
        Ok(())
    }

    /// The right to append, with everything that was appended before it applied.
    fn take_turn(&self) -> Result<(AppendLock<'_>, MutexGuard<'_, ()>)> {
        for attempt in 0.. {
            let position = self.loaded()?.position;
            let mut turn = self.store.turn()?;
            if !self.store.is_shared() && !self.in_doubt.load(Relaxed) {
                return Ok((turn, self.order.lock()));
            }
            if let Some(batches) = turn.unseen(position, attempt < POLITE_ATTEMPTS)? {
                let order = self.order.lock();
                batches.iter().try_for_each(|batch| self.apply(batch))?;
                // A reload may have come in between, and the journal's end is where the turn says it is.
                if self.loaded()?.position != batches.last().map_or(position, |batch| batch.position) {
                    return Err(StoreError::Diverged(position.seq).into());
                }
                self.in_doubt.store(false, Relaxed);
                return Ok((turn, order));
            }
            drop(turn);
            self.catch_up()?;
        }
        unreachable!("the last attempt reads everything")
    }

    /// Moves jobs from `waiting` to `decided`, as far as they can be decided against one state.
    fn decide(&self, waiting: &mut Jobs, decided: &mut Decided) -> Result<()> {
        let (live, now, memory) = (self.loaded()?, self.clock.now(), self.check_memory());
        let (mut written_users, mut put_off) = (HashSet::with_capacity(waiting.len()), Vec::new());
        decided.reserve(waiting.len());
        while let Some(mut job) = waiting.pop_front() {
            let user = job.sole_user(&live.ledger, now).cloned();
            if user.as_ref().map_or(!written_users.is_empty(), |user| written_users.contains(user)) {
                put_off.push(job);
                continue;
            }
            let writes = job.decide(&live.ledger, now, &memory);
            let ends_batch = !writes.is_empty() && user.is_none();
            written_users.extend(user.filter(|_| !writes.is_empty()));
            decided.push((job, writes));
            if ends_batch {
                break;
            }
        }
        // They come first next time, so none is put off for ever.
        put_off.into_iter().rev().for_each(|job| waiting.push_front(job));
        Ok(())
    }
}
