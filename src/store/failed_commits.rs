//! Makes sure that a failed commit cannot come back after a later request was acknowledged.
//!
//! SQLite writes a transaction to the end of its write-ahead log, and then syncs. If the sync fails, the running process
//! sees a rollback, but the frames stay in the file, and recovery after a crash takes them for a commit. The next
//! transaction that writes goes to the same place in the log. Each frame's checksum covers all frames before it, so once
//! that transaction is synced, what is left of the failed one is invalid. A transaction that changes nothing writes and
//! syncs nothing, so it has to be given a change.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering::SeqCst},
};

use super::{
    PlainBatch, Result,
    sql::{Database, Lane, Param, Row, Transaction, When},
};

/// It must change a value, since SQLite skips a write of the same bytes. A gap in the numbers of stages does no harm.
const HARMLESS_CHANGE: &str = "UPDATE manifest SET last_stage = last_stage + 1";

/// A database on which each commit in the journal's lane overwrites the commits that failed before it.
pub struct FailedCommitGuard {
    database: Box<dyn Database>,
    /// How many commits have failed.
    failed: AtomicU64,
    /// How many of those can no longer come back.
    overwritten: AtomicU64,
}

impl FailedCommitGuard {
    pub fn new(database: impl Database + 'static) -> FailedCommitGuard {
        // The last process may have died before a sync, so what this one finds in the log is in doubt too.
        FailedCommitGuard { database: Box::new(database), failed: 1.into(), overwritten: 0.into() }
    }

    /// True if a crash now would recover just what this process sees. PostgreSQL needs no help with that, because a sync
    /// of its log that fails stops the server.
    pub fn matches_disk(&self) -> bool {
        self.is_shared() || self.overwritten.load(SeqCst) >= self.failed.load(SeqCst)
    }
}

impl Database for FailedCommitGuard {
    fn is_shared(&self) -> bool {
        self.database.is_shared()
    }

    fn begin(&self, lane: Lane) -> Result<Box<dyn Transaction + '_>> {
        Ok(Box::new(GuardedTransaction { sql: self.database.begin(lane)?, lane, database: self }))
    }

    fn logged_batches(&self) -> Vec<Arc<PlainBatch>> {
        self.database.logged_batches()
    }

    fn end_fast_log(&self, when: When) -> Result<()> {
        self.database.end_fast_log(when)
    }

    fn reclaim(&self, scrub: bool) -> Result<()> {
        self.database.reclaim(scrub)
    }

    fn free_bytes(&self) -> Result<Option<u64>> {
        self.database.free_bytes()
    }

    fn close(&self) {
        self.database.close();
    }
}

struct GuardedTransaction<'a> {
    sql: Box<dyn Transaction + 'a>,
    lane: Lane,
    database: &'a FailedCommitGuard,
}

impl Transaction for GuardedTransaction<'_> {
    fn query(&mut self, sql: &str, params: &[Param], visit: &mut dyn FnMut(&dyn Row) -> Result<()>) -> Result<()> {
        self.sql.query(sql, params, visit)
    }

    fn execute(&mut self, sql: &str, params: &[Param]) -> Result<()> {
        self.sql.execute(sql, params)
    }

    fn commit(self: Box<Self>) -> Result<()> {
        self.commit_with(|sql| sql.commit())
    }

    fn commit_batch(self: Box<Self>, batch: PlainBatch) -> Result<()> {
        self.commit_with(|sql| sql.commit_batch(batch))
    }
}

impl GuardedTransaction<'_> {
    fn commit_with(self, commit: impl FnOnce(Box<dyn Transaction + '_>) -> Result<()>) -> Result<()> {
        let GuardedTransaction { mut sql, lane, database } = self;
        // The count is read before the commit, so that a failure which comes after it stays in doubt.
        let failed_before = database.failed.load(SeqCst);
        let overwrites = lane == Lane::Journal && !database.matches_disk();
        if overwrites {
            sql.execute(HARMLESS_CHANGE, &[])?;
        }
        let committed = commit(sql);
        if committed.is_err() {
            database.failed.fetch_add(1, SeqCst);
        } else if overwrites {
            database.overwritten.fetch_max(failed_before, SeqCst);
        }
        committed
    }
}
