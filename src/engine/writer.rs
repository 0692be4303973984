//! The one writer: it takes the commands that are waiting, decides them, commits them as one batch, and applies it.

use std::{
    collections::VecDeque,
    sync::{OnceLock, atomic::Ordering::Relaxed},
    thread::Thread,
};

use hashbrown::HashSet;
use parking_lot::{Mutex, MutexGuard};

use super::{
    EngineCore, EngineError, Result,
    job::{Job, Writes},
};
use crate::{
    ledger::{commands::AuditChange, format},
    limits,
    store::{AppendLock, AuditWrite, StoreError},
};

/// A writer that is far behind lets go of the append lock to catch up, so that other replicas can write meanwhile.
/// After this many tries it catches up under the lock, since otherwise it might never get to write.
const UNLOCKED_CATCH_UPS: usize = 3;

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
            AuditWrite::Add { activity: activity.to_string(), user: *user, note: format::encode(note) }
        }
        AuditChange::ForgetActivity(activity) => AuditWrite::ForgetActivity(activity.to_string()),
        AuditChange::ForgetUser(user) => AuditWrite::ForgetUser(*user),
    }
}

impl EngineCore {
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
                // The jobs that wait are refused too, since they would meet the same fault, one slow attempt after another.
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
        let (append_lock, _order) = self.lock_journal()?;
        // More may have come during the wait for the lock.
        self.writes.take(waiting);
        self.decide(waiting, decided)?;
        if decided.iter().all(|(_, writes)| writes.is_empty()) {
            return Ok(append_lock.commit_nothing()?);
        }

        let prepared = decided.iter().find_map(|(_, writes)| writes.prepared.as_deref());
        let mut encoded = prepared.map(|prepared| prepared.inline.clone()).unwrap_or_default();
        decided.iter().flat_map(|(_, writes)| &writes.events).for_each(|event| encoded.push(event));
        let audit = decided.iter().find_map(|(_, writes)| writes.audit.as_ref()).map(audit_write);
        let staged = prepared.and_then(|prepared| Some((prepared.staged.as_ref()?, prepared.encoded_bytes)));
        let (last, started) = (self.memory.read().position, std::time::Instant::now());
        let appended = append_lock.append(last, staged.map(|(staged, _)| staged), &encoded, audit.as_ref());
        let position = appended.inspect_err(|_| self.in_doubt.store(true, Relaxed))?;
        metrics::histogram!("daybit_commit_seconds").record(started.elapsed());
        metrics::histogram!("daybit_batch_commands").record(decided.len() as f64);

        let batch_bytes = encoded.bytes.len() + staged.map_or(0, |(_, bytes)| bytes);
        let mut loaded = self.memory.write();
        for (job, writes) in decided.iter_mut().filter(|(_, writes)| !writes.is_empty()) {
            let events = writes.prepared.iter().map(|prepared| &prepared.event).chain(&writes.events);
            let effect = loaded.ledger.apply(position.seq, events);
            job.finish(effect, &loaded.ledger);
        }
        loaded.advance(position, batch_bytes);
        Ok(())
    }

    /// Takes the right to append, and applies everything that was appended before.
    fn lock_journal(&self) -> Result<(AppendLock<'_>, MutexGuard<'_, ()>)> {
        for attempt in 0.. {
            let position = self.loaded()?.position;
            let mut append_lock = self.store.lock_for_append()?;
            if !self.store.is_shared() && !self.in_doubt.load(Relaxed) {
                return Ok((append_lock, self.batch_order.lock()));
            }
            if let Some(batches) = append_lock.batches_after(position, attempt < UNLOCKED_CATCH_UPS)? {
                let order = self.batch_order.lock();
                batches.iter().try_for_each(|batch| self.apply_batch(batch))?;
                // A reload may have come in between, and left memory elsewhere than at the journal's end.
                if self.loaded()?.position != batches.last().map_or(position, |batch| batch.position) {
                    return Err(StoreError::Diverged(position.seq).into());
                }
                self.in_doubt.store(false, Relaxed);
                return Ok((append_lock, order));
            }
            drop(append_lock);
            self.catch_up()?;
        }
        unreachable!("the last attempt reads everything")
    }

    /// Moves jobs from `waiting` to `decided`, as far as they can be decided against one state.
    fn decide(&self, waiting: &mut Jobs, decided: &mut Decided) -> Result<()> {
        let (loaded, now, memory) = (self.loaded()?, self.clock.now(), self.check_memory());
        let (mut written_users, mut put_off) = (HashSet::with_capacity(waiting.len()), Vec::new());
        decided.reserve(waiting.len());
        while let Some(mut job) = waiting.pop_front() {
            let user = job.only_user(&loaded.ledger, now).cloned();
            if user.as_ref().map_or(!written_users.is_empty(), |user| written_users.contains(user)) {
                put_off.push(job);
                continue;
            }
            let writes = job.decide(&loaded.ledger, now, &memory);
            let ends_batch = !writes.is_empty() && user.is_none();
            written_users.extend(user.filter(|_| !writes.is_empty()));
            decided.push((job, writes));
            if ends_batch {
                break;
            }
        }
        // The jobs that were put off come first in the next batch, so none of them waits for ever.
        put_off.into_iter().rev().for_each(|job| waiting.push_front(job));
        Ok(())
    }
}
