//! Filling a new database from a backup, in steps, of which only the last makes the others count.
//!
//! The records are staged like a checkpoint's. The audit entries go straight into their table, where they count for
//! nothing while the journal is unwritten: whoever writes first, a restore or the first batch, clears the table before.

use super::{
    AuditRow, Manifest, Result, Store, StoreError, audit,
    checkpoints::{self, RecordRow},
    clock,
    sql::{Database, Lane, Transaction},
    stages::Stage,
};

/// Audit entries that one transaction writes or clears. Nothing is being served yet, so steps can be large.
const STEP_ENTRIES: usize = 16_384;

fn expect_unwritten(sql: &mut dyn Transaction) -> Result<()> {
    let written = sql.numbers("SELECT seq FROM journal WHERE seq > 0 LIMIT 1", &[])?;
    written.first().map_or(Ok(()), |seq| Err(StoreError::Diverged(*seq)))
}

impl Store {
    /// Fills a database that has never been written. False if it has. After the last of the records, `finish` gives
    /// the rest, or fails if they were not whole.
    pub fn restore<Records: Iterator<Item = RecordRow>>(
        &self,
        mut records: Records,
        finish: impl FnOnce(Records) -> Result<(Manifest, Vec<AuditRow>)>,
        now_seconds: &dyn Fn() -> u64,
    ) -> Result<bool> {
        // Any other stage belongs to a restore that was interrupted, or that this one overtakes.
        let take_over = |sql: &mut dyn Transaction| {
            expect_unwritten(sql)?;
            sql.execute("UPDATE stages SET abandoned = 1", &[])?;
            // The other restore may have written more since the trail was cleared.
            sql.execute("DELETE FROM audit WHERE NOT EXISTS (SELECT 1 FROM journal WHERE seq > 0)", &[])
        };
        self.clear_unrestored_audit()?;
        let restored = self.open_stage(now_seconds(), take_over).and_then(|stage| {
            let restored = || {
                self.sweep_abandoned()?;
                self.write_records(stage, &mut records, now_seconds)?;
                let (whole, audit) = finish(records)?;
                for rows in audit.chunks(STEP_ENTRIES) {
                    let mut sql = self.lock_unwritten()?;
                    stage.touch(&mut *sql, now_seconds())?;
                    audit::insert(&mut *sql, rows)?;
                    sql.commit()?;
                }
                self.publish_restored(stage, whole)
            };
            restored().inspect_err(|_| self.abandon(stage))
        });
        match restored {
            Err(StoreError::Diverged(_)) => Ok(false),
            other => other.map(|()| true),
        }
    }

    fn lock_unwritten(&self) -> Result<Box<dyn Transaction + '_>> {
        let mut sql = self.database.begin(Lane::Journal)?;
        expect_unwritten(&mut *sql).map(|()| sql)
    }

    fn publish_restored(&self, stage: Stage, whole: Manifest) -> Result<()> {
        let mut sql = self.lock_unwritten()?;
        checkpoints::publish(&mut *sql, stage, whole)?;
        let anchor = [whole.position.seq.into(), whole.position.hash.into()];
        sql.execute("UPDATE journal SET seq = $1, hash = $2", &anchor)?;
        // A backup does not say when it was taken, and this machine's clock may be the wrong one.
        clock::set_trusted_time(&mut *sql, 0)?;
        sql.commit()
    }

    /// Deletes the audit entries of a restore that did not finish. It does nothing once the journal has been written.
    pub(super) fn clear_unrestored_audit(&self) -> Result<()> {
        let left = "SELECT seq FROM audit WHERE NOT EXISTS (SELECT 1 FROM journal WHERE seq > 0) LIMIT 1";
        while !self.database.begin(Lane::SingleRead)?.numbers(left, &[])?.is_empty() {
            let mut sql = match self.lock_unwritten() {
                Err(StoreError::Diverged(_)) => break,
                other => other?,
            };
            // A restore that is still running must not go on without these entries.
            sql.execute("UPDATE stages SET abandoned = 1", &[])?;
            let delete = "DELETE FROM audit WHERE (seq, place) IN (SELECT seq, place FROM audit ORDER BY seq LIMIT $1)";
            sql.execute(delete, &[(STEP_ENTRIES as u64).into()])?;
            sql.commit()?;
        }
        Ok(())
    }
}
