//! Appending batches, reading them back, and trimming them.

use super::{
    AuditWrite, FeedWrites, Result, Store, StoreError, audit, moving,
    parts::{Staged, StagedContents, StagedReader},
    position::Position,
    seal,
    sql::{Database, Lane, Transaction},
    stages::{STEP_BYTES, STEP_ROWS, first_step},
    unseal,
};
use crate::ledger::format;

/// Batches read by one statement.
const PAGE: u64 = 256;
/// A result of at most this many batches, each of at most this size, fits the socket's buffers. So the server never
/// waits for the replica to read it, which matters while the replica holds the lock.
const FEW_BATCHES: u64 = 16;
const SMALL_BATCH_BYTES: u64 = 4_096;

/// A row of the journal.
pub struct Batch {
    pub previous: Position,
    pub position: Position,
    /// The stage that holds the batch's first events, if they are large.
    pub stage: Option<u64>,
    sealed_body: Vec<u8>,
}

impl Batch {
    pub fn name(&self) -> String {
        format!("batch {} of the journal", self.previous.seq + 1)
    }

    /// True if a release wrote it that cannot read this format version.
    pub fn is_of_older_version(&self) -> bool {
        self.sealed_body.first() < Some(&format::VERSION)
    }

    /// The events after the staged ones. It fails if the batch is of a later format version.
    pub fn body(&self) -> Result<&[u8]> {
        unseal(b"batch", &self.sealed_body, || self.name())
    }

    pub fn body_bytes(&self) -> usize {
        self.sealed_body.len()
    }

    /// Checks the batch, with what was staged for it, against the chain of hashes.
    pub fn verify(&self, staged: StagedContents) -> Result<()> {
        let is_intact = self.previous.next(staged.digest, &self.sealed_body) == self.position;
        is_intact.then_some(()).ok_or_else(|| StoreError::Damaged(self.name()))
    }
}

/// A batch that has no row in any other table, so that a fast log can hold it.
#[derive(Debug, PartialEq)]
pub struct PlainBatch {
    pub position: Position,
    pub sealed_body: Vec<u8>,
}

impl PlainBatch {
    pub(super) fn insert(&self, sql: &mut (impl Transaction + ?Sized)) -> Result<()> {
        insert(sql, self.position, None, &self.sealed_body)
    }

    pub(super) fn following(&self, previous: Position) -> Batch {
        Batch { previous, position: self.position, stage: None, sealed_body: self.sealed_body.clone() }
    }
}

fn insert(sql: &mut (impl Transaction + ?Sized), position: Position, stage: Option<u64>, body: &[u8]) -> Result<()> {
    let row = [position.seq.into(), position.hash.into(), stage.into(), body.into()];
    sql.execute("INSERT INTO journal (seq, hash, stage, body) VALUES ($1, $2, $3, $4)", &row)
}

/// Is given each batch in turn.
pub trait VisitBatch: FnMut(&Batch, StagedReader) -> Result<()> {}

impl<F: FnMut(&Batch, StagedReader) -> Result<()>> VisitBatch for F {}

/// The right to append, which one process has at a time.
pub struct AppendLock<'a>(Box<dyn Transaction + 'a>);

impl AppendLock<'_> {
    /// Visits the batches after `after`. With `only_a_few`, it visits none and is false if there is too much to read while
    /// others wait.
    pub fn follow(&mut self, after: Position, only_a_few: bool, mut visit: impl VisitBatch) -> Result<bool> {
        if only_a_few {
            few_after(&mut *self.0, after, &mut visit)
        } else {
            each_after(&mut *self.0, after, visit).map(|_| true)
        }
    }

    /// Commits the batch that follows `after`: the staged bytes, and then `events`.
    pub fn append(
        mut self,
        after: Position,
        staged: Option<&Staged>,
        events: &[u8],
        audit: &[AuditWrite],
        feed: &FeedWrites,
    ) -> Result<Position> {
        let body = seal(b"batch", events);
        let position = after.next(staged.map_or(0, |staged| staged.contents.digest), &body);
        if staged.is_none() && audit.is_empty() && feed.is_empty() && after.seq > 0 {
            return self.0.commit_batch(PlainBatch { position, sealed_body: body }).map(|()| position);
        }
        if let Some(staged) = staged {
            staged.stage.publish(&mut *self.0)?;
        }
        insert(&mut *self.0, position, staged.map(|staged| staged.stage.id), &body)?;
        if after.seq == 0 {
            // These can only be of a restore that did not finish.
            self.0.execute("DELETE FROM audit", &[])?;
        }
        audit::write(&mut *self.0, position.seq, audit)?;
        for write in audit {
            if let AuditWrite::ForgetActivity(deleted) = write {
                super::webhooks::delete_all_of(&mut *self.0, deleted)?;
            }
        }
        feed.write(&mut *self.0, position)?;
        self.0.commit().map(|()| position)
    }

    /// Appends nothing. On return, every batch before this lock was taken is as durable as a new one would be.
    pub fn commit_nothing(self) -> Result<()> {
        self.0.commit()
    }
}

struct JournalRow {
    position: Position,
    stage: Option<u64>,
    /// `None` if it is too long.
    body: Option<Vec<u8>>,
}

/// Checks that the journal still holds `after`, and reads up to `count` rows that follow it.
fn rows_after(sql: &mut dyn Transaction, after: Position, count: u64, body_bytes: u64) -> Result<Vec<JournalRow>> {
    let select = "SELECT seq, hash, stage, CASE WHEN seq > $1 AND length(body) <= $2 THEN body END \
                  FROM journal WHERE seq >= $1 ORDER BY seq LIMIT $3";
    let mut rows = sql.rows(select, &[after.seq.into(), body_bytes.into(), (count + 1).into()], |row| {
        let position = Position { seq: row.number(0)?, hash: row.number(1)? };
        Ok(JournalRow { position, stage: row.optional_number(2)?, body: row.optional_bytes(3)?.map(Vec::from) })
    })?;
    if rows.first().is_none_or(|first| first.position != after) {
        return Err(StoreError::Diverged(after.seq));
    }
    Ok(rows.split_off(1))
}

/// Visits the batches after `after`, if they are few and small. Otherwise it visits none, and is false.
fn few_after(sql: &mut dyn Transaction, mut after: Position, visit: &mut impl VisitBatch) -> Result<bool> {
    let rows = rows_after(sql, after, FEW_BATCHES, SMALL_BATCH_BYTES)?;
    if rows.len() as u64 == FEW_BATCHES || rows.iter().any(|row| row.stage.is_some() || row.body.is_none()) {
        return Ok(false);
    }
    for JournalRow { position, stage, body } in rows {
        visit(&Batch { previous: after, position, stage, sealed_body: body.unwrap_or_default() }, StagedReader(sql))?;
        after = position;
    }
    Ok(true)
}

/// Gives the position of the last batch.
pub(super) fn each_after(
    sql: &mut dyn Transaction,
    mut after: Position,
    mut visit: impl VisitBatch,
) -> Result<Position> {
    loop {
        let rows = rows_after(sql, after, PAGE, STEP_BYTES as u64)?;
        let is_last_page = (rows.len() as u64) < PAGE;
        for JournalRow { position, stage, body } in rows {
            let sealed_body = match body {
                Some(body) => body,
                None => {
                    let select = "SELECT body FROM journal WHERE seq = $1";
                    sql.rows(select, &[position.seq.into()], |row| row.bytes(0).map(Vec::from))?
                        .pop()
                        .unwrap_or_default()
                }
            };
            visit(&Batch { previous: after, position, stage, sealed_body }, StagedReader(sql))?;
            after = position;
        }
        if is_last_page {
            return Ok(after);
        }
    }
}

impl Store {
    /// Waits for the right to append.
    pub fn lock_for_append(&self, now_seconds: &dyn Fn() -> u64) -> Result<AppendLock<'_>> {
        self.lock_journal(now_seconds).map(AppendLock)
    }

    /// It fails while the workspace is being moved, and afterwards.
    pub(super) fn lock_journal(&self, now_seconds: &dyn Fn() -> u64) -> Result<Box<dyn Transaction + '_>> {
        let mut sql = self.database.begin(Lane::Journal)?;
        if self.can_move {
            moving::check_writable(&mut *sql, now_seconds())?;
        }
        Ok(sql)
    }

    /// Visits the batches that follow `after`, in order.
    pub fn follow(&self, after: Position, visit: impl VisitBatch) -> Result<()> {
        let followed = self.visit_after(after, visit);
        if self.can_move && matches!(followed, Err(StoreError::Diverged(_))) {
            moving::check_not_moved(&mut *self.database.begin(Lane::SingleRead)?)?;
        }
        followed
    }

    fn visit_after(&self, after: Position, mut visit: impl VisitBatch) -> Result<()> {
        // Only this process's writer can have come after a batch of the fast log, and it applies its batches itself.
        if self.database.logged_batches().iter().any(|batch| batch.position == after) {
            return Ok(());
        }
        if few_after(&mut *self.database.begin(Lane::SingleRead)?, after, &mut visit)? {
            return Ok(());
        }
        each_after(&mut *self.database.begin(Lane::Read)?, after, visit).map(drop)
    }

    /// Deletes the batches up to a published checkpoint. `scrub` leaves no byte of them in an embedded database.
    pub fn trim(&self, through: Position, scrub: bool) -> Result<()> {
        loop {
            let mut sql = self.database.begin(Lane::Bulk)?;
            let select = "SELECT CAST(length(body) AS BIGINT), seq FROM journal \
                          WHERE seq > (SELECT min(seq) FROM journal) AND seq <= $1 \
                          AND $1 <= (SELECT max(seq) FROM manifest) ORDER BY seq LIMIT $2";
            let batches =
                sql.rows(select, &[through.seq.into(), STEP_ROWS.into()], |row| Ok((row.number(0)?, row.number(1)?)))?;
            let Some(last) = first_step(batches).last() else { break };
            let anchor = [last.into()];
            let orphan = "INSERT INTO stages (id, owner, touched_at, abandoned) \
                          SELECT stage, 0, 0, 1 FROM journal WHERE seq <= $1 AND stage IS NOT NULL";
            sql.execute(orphan, &anchor)?;
            sql.execute("DELETE FROM journal WHERE seq < $1", &anchor)?;
            sql.execute("UPDATE journal SET stage = NULL, body = $2 WHERE seq = $1", &[anchor[0], b""[..].into()])?;
            sql.commit()?;
        }
        self.sweep_abandoned()?;
        self.database.reclaim(scrub)
    }
}
