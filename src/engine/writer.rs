//! The one writer: it takes the commands that are waiting, decides them, commits them as one batch, and applies it.

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

use hashbrown::HashSet;
use parking_lot::MutexGuard;

use super::{
    EngineCore, Result,
    feed_waiting::FeedNews,
    job::{Deciding, Job, Sharing, Writes},
    queue::Jobs,
    threads,
    worker::Loop,
};
use crate::{
    ledger::{AuditChange, Cost, Event, Garbage, format, redis::Draft, rewards::feed::FeedChanges},
    store::{AppendLock, AuditWrite, Batch, FeedWrites, StagedReader, StoreError},
};

/// A writer that is far behind lets go of the append lock to catch up, so that other replicas can write meanwhile.
/// After this many tries it catches up under the lock, since otherwise it might never get to write.
const UNLOCKED_CATCH_UPS: usize = 3;

/// After this many batches of one job each, the jobs that can share a batch go ahead of the other single ones.
const LONE_BATCHES_IN_A_ROW: usize = 4;

/// A batch that takes longer is worth a thread of its own, beside which the next one is read. So is one of pipelines,
/// whose jobs have more events.
const QUICK_BATCH: Duration = Duration::from_millis(1);
const QUICK_EVENTS_PER_JOB: usize = 8;

/// The jobs that were decided together, and what each adds to the batch.
type Decided = Vec<(Box<dyn Job>, Writes)>;

/// In the order in which they are applied.
fn events_of(decided: &Decided) -> impl Iterator<Item = &Event> + Clone {
    let prepared =
        decided.iter().flat_map(|(_, writes)| &writes.prepared).flat_map(|prepared| prepared.events.events());
    prepared.chain(decided.iter().flat_map(|(_, writes)| &writes.events))
}

fn audit_write(change: &AuditChange) -> AuditWrite {
    match change {
        AuditChange::Add { activity, user, note, details } => {
            let note = format::encode(&(note.clone(), details.clone()));
            AuditWrite::Add { activity: activity.to_string(), user: *user, note }
        }
        AuditChange::ForgetActivity(activity) => AuditWrite::ForgetActivity(activity.to_string()),
        AuditChange::ForgetUsers(users) => AuditWrite::ForgetUsers(users.clone()),
    }
}

fn feed_writes(FeedChanges { rows, ended, erased_users }: FeedChanges) -> FeedWrites {
    FeedWrites {
        rows: rows.iter().map(|(activity, row)| (activity.to_string(), format::encode(row))).collect(),
        ended: ended.iter().map(ToString::to_string).collect(),
        erased_users,
    }
}

pub const WRITER: Loop = Loop {
    name: "writer",
    worker: |engine| &engine.writes.writer,
    turns: |engine| &engine.turns.journal,
    step: |engine| if engine.write_one_batch() { Duration::ZERO } else { Duration::MAX },
};

impl EngineCore {
    /// True if more jobs wait.
    pub(super) fn write_one_batch(&self) -> bool {
        let mut waiting = Jobs::new();
        self.writes.take(&mut waiting);
        if waiting.is_empty() {
            return false;
        }
        let (mut decided, started) = (Decided::new(), std::time::Instant::now());
        let mut committed = self.write_batch(&mut waiting, &mut decided);
        let was_failing = self.are_writes_failing.swap(committed.is_err(), Relaxed);
        if let Err(error) = &committed {
            // The jobs that wait are refused too, since they would meet the same fault, one slow attempt after another.
            // The queue is emptied before anybody is answered, so that a prompt retry gets a try of its own.
            self.writes.take_all(&mut waiting);
            self.answer_all(waiting.drain(..).collect(), Err(error.clone()), |job, committed| job.answer(committed));
            self.follower.worker.wake();
            if !was_failing && !error.is_of_a_move() {
                tracing::error!(%error, "writes are failing");
            }
        }
        if self.cold.is_eager {
            self.cool_old_days(false);
        }
        let is_light = events_of(&decided).count() <= QUICK_EVENTS_PER_JOB * decided.len();
        self.writes.writer.note_step(is_light && !self.store.is_shared() && started.elapsed() < QUICK_BATCH);
        if let Ok(Some(garbage)) = &mut committed {
            // The last reply waits until the garbage is freed, since it is mostly of a job that runs alone. No other does.
            let (garbage, last) = (std::mem::take(garbage), decided.pop());
            threads::spawn(move || {
                drop(garbage);
                last.into_iter().for_each(|(job, _)| job.answer(Ok(())));
            });
        }
        self.answer_all(decided, committed.map(drop), |(job, _), committed| job.answer(committed));
        self.writes.put_back(waiting)
    }

    /// Gives what the batch leaves to be freed.
    fn write_batch(&self, waiting: &mut Jobs, decided: &mut Decided) -> Result<Option<Garbage>> {
        let (append_lock, _order) = self.lock_journal()?;
        // More may have come during the wait for the lock.
        self.writes.take(waiting);
        self.decide(waiting, decided)?;
        if decided.iter().all(|(_, writes)| writes.is_empty()) {
            append_lock.commit_nothing()?;
            return Ok(None);
        }

        let consequences = self.memory.read().ledger.consequences(events_of(decided), self.clock.now());
        if let Some((_, last)) = decided.iter_mut().rfind(|(_, writes)| !writes.is_empty()) {
            last.events.extend(consequences);
        }
        let prepared = decided.iter().find_map(|(_, writes)| writes.prepared.as_deref());
        let staged = prepared.and_then(|prepared| prepared.staged);
        let mut encoded = Vec::new();
        let inline = prepared.iter().filter(|_| staged.is_none()).flat_map(|prepared| prepared.events.events());
        inline
            .chain(decided.iter().flat_map(|(_, writes)| &writes.events))
            .for_each(|event| format::append(event, &mut encoded));
        let audit: Vec<_> = decided.iter().flat_map(|(_, writes)| &writes.audit).map(audit_write).collect();
        let feed = FeedChanges::of(events_of(decided), &self.memory.read().ledger, self.clock.now());
        let (news, feed) = (FeedNews::of(&feed), feed_writes(feed));
        let (last, started) = (self.memory.read().position, std::time::Instant::now());
        let appended = append_lock.append(last, staged.as_ref(), &encoded, &audit, &feed);
        let position = appended.inspect_err(|_| self.in_doubt.store(true, Relaxed))?;
        metrics::histogram!("daybit_commit_seconds").record(started.elapsed());
        metrics::histogram!("daybit_batch_commands").record(decided.len() as f64);

        let batch_bytes = encoded.len() + staged.map_or(0, |staged| staged.contents.bytes);
        let with_freezes = events_of(decided).filter_map(Event::activity_of_freezes).cloned().collect();
        let mut loaded = self.memory.write();
        loaded.begin_batch();
        for (job, writes) in decided.iter_mut().filter(|(_, writes)| !writes.is_empty()) {
            let prepared =
                writes.prepared.take().map(|prepared| loaded.ledger.apply_large(position.seq, prepared.events));
            let effect = loaded.ledger.apply(position.seq, &writes.events);
            job.finish(prepared.unwrap_or(effect), &loaded.ledger);
        }
        self.data_size.note_written(loaded.advance(position, batch_bytes));
        let garbage = loaded.ledger.garbage.take();
        drop(loaded);
        self.wake_feed_readers(news);
        self.tell_freezes_next(with_freezes, waiting);
        Ok(garbage)
    }

    /// Takes the right to append, and applies everything that was appended before.
    pub(super) fn lock_journal(&self) -> Result<(AppendLock<'_>, MutexGuard<'_, ()>)> {
        for attempt in 0.. {
            let position = self.loaded()?.position;
            let mut append_lock = self.store.lock_for_append(&super::real_seconds)?;
            if !self.store.is_shared() && !self.in_doubt.load(Relaxed) {
                return Ok((append_lock, self.batch_order.lock()));
            }
            let mut end = position;
            let apply = |batch: &Batch, parts: StagedReader| {
                end = batch.position;
                self.apply_batch(batch, parts)
            };
            if append_lock.follow(position, attempt < UNLOCKED_CATCH_UPS, apply)? {
                let order = self.batch_order.lock();
                // A reload may have come in between, and left memory elsewhere than at the journal's end.
                if self.loaded()?.position != end {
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

    /// Moves jobs from `waiting` to `decided`, as far as they can be decided against one state, and within one batch's budget.
    fn decide(&self, waiting: &mut Jobs, decided: &mut Decided) -> Result<()> {
        let loaded = self.loaded()?;
        let (ledger, now, memory) = (&loaded.ledger, self.clock.now(), self.memory_budget.for_data());
        let mut deciding = Deciding { ledger, now, memory, draft: None, spent: Cost::default() };
        let (mut written_users, mut has_drafted, mut put_off) =
            (HashSet::with_capacity(waiting.len()), false, Vec::new());
        let mut is_lone = false;
        decided.reserve(waiting.len());
        while !is_lone
            && deciding.spent < Cost::ONE_BATCH
            && let Some(mut job) = waiting.pop_front()
        {
            let sharing = job.sharing(ledger, now);
            let would_miss_a_write = match &sharing {
                Sharing::User(user) => has_drafted || written_users.contains(user),
                Sharing::Draft => !written_users.is_empty(),
                Sharing::None => has_drafted || !written_users.is_empty(),
            };
            if would_miss_a_write {
                put_off.push(job);
                continue;
            }
            let writes = job.decide(&mut deciding);
            let has_written = !writes.is_empty() || deciding.draft.as_ref().is_some_and(Draft::has_events);
            decided.push((job, writes));
            match sharing {
                _ if !has_written => {}
                Sharing::User(user) => _ = written_users.insert(user),
                Sharing::Draft => has_drafted = true,
                Sharing::None => is_lone = true,
            }
        }
        // Once a draft has events only scripts are decided, so the last job is one, and can carry the events of all.
        if let Some((draft, (_, last))) = deciding.draft.filter(Draft::has_events).zip(decided.last_mut()) {
            last.events = draft.into_events();
        }
        // The jobs that were put off come first in the next batch, so none of them waits for ever.
        put_off.into_iter().rev().for_each(|job| waiting.push_front(job));
        if !is_lone {
            self.writes.lone_batches.store(0, Relaxed);
        } else if self.writes.lone_batches.fetch_add(1, Relaxed) + 1 >= LONE_BATCHES_IN_A_ROW {
            waiting.make_contiguous().sort_by_cached_key(|job| matches!(job.sharing(ledger, now), Sharing::None));
        }
        Ok(())
    }
}
