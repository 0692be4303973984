//! Bulk writes that go in by small transactions, and count only once one last transaction publishes them.

use super::{
    Result, Store, StoreError,
    sql::{Database, Lane, Row, Transaction},
};

/// What one transaction writes, which is how long it can hold up a sign-in.
pub const STEP_BYTES: usize = 128 << 10;
/// What a row costs to write or delete besides its bytes, for sizing a step.
pub const ROW_BYTES: usize = 512;
/// The most rows that fit a step.
pub const STEP_ROWS: u64 = (STEP_BYTES / ROW_BYTES) as u64;
/// In a shared database, a stage that nobody has written to for this long belongs to a process that is gone.
const STALE_SECONDS: u64 = 600;

#[derive(Clone, Copy, Debug)]
pub(super) struct Stage {
    pub id: u64,
    /// Random, since a failover can hand the same id to another process.
    owner: u64,
}

/// The first of `rows`, each given with its size, that make up one step. That is at least one, if there is any.
pub fn first_step<T>(rows: Vec<(u64, T)>) -> impl Iterator<Item = T> {
    let mut bytes = 0;
    let fits = move |(size, _): &(u64, T)| {
        let is_full = bytes >= STEP_BYTES;
        bytes += *size as usize + ROW_BYTES;
        !is_full
    };
    rows.into_iter().take_while(fits).map(|(_, row)| row)
}

impl Stage {
    fn expect_open(changed: Vec<u64>) -> Result<()> {
        changed.first().map(drop).ok_or_else(|| StoreError::Unavailable("a staged write was lost".into()))
    }

    /// Notes that the stage is still being written. It fails if the stage has been abandoned.
    pub fn touch(self, sql: &mut dyn Transaction, now_seconds: u64) -> Result<()> {
        let touch = "UPDATE stages SET touched_at = $3 WHERE id = $1 AND owner = $2 AND abandoned = 0 RETURNING id";
        sql.numbers(touch, &[self.id.into(), self.owner.into(), now_seconds.into()]).and_then(Stage::expect_open)
    }

    pub fn publish(self, sql: &mut dyn Transaction) -> Result<()> {
        let delete = "DELETE FROM stages WHERE id = $1 AND owner = $2 AND abandoned = 0 RETURNING id";
        sql.numbers(delete, &[self.id.into(), self.owner.into()]).and_then(Stage::expect_open)
    }
}

impl Store {
    /// `check` runs in the same transaction, and can refuse.
    pub(super) fn open_stage(
        &self,
        now_seconds: u64,
        check: impl FnOnce(&mut dyn Transaction) -> Result<()>,
    ) -> Result<Stage> {
        let mut sql = self.database.begin(Lane::Bulk)?;
        check(&mut *sql)?;
        let ids = sql.numbers("UPDATE manifest SET last_stage = last_stage + 1 RETURNING last_stage", &[])?;
        let id = ids.first().copied().ok_or_else(|| StoreError::Damaged("the manifest".into()))?;
        let stage = Stage { id, owner: fastrand::u64(..) };
        let insert = "INSERT INTO stages (id, owner, touched_at, abandoned) VALUES ($1, $2, $3, 0)";
        sql.execute(insert, &[id.into(), stage.owner.into(), now_seconds.into()])?;
        sql.commit().map(|()| stage)
    }

    /// Writes one more piece of a stage, in a transaction of its own. It fails if the stage has been abandoned.
    pub(super) fn write_step(
        &self,
        stage: Stage,
        now_seconds: u64,
        write: impl FnOnce(&mut dyn Transaction) -> Result<()>,
    ) -> Result<()> {
        let mut sql = self.database.begin(Lane::Bulk)?;
        stage.touch(&mut *sql, now_seconds)?;
        write(&mut *sql)?;
        sql.commit()
    }

    /// Does nothing to a stage that was published. If this fails, as it does on a full disk, `sweep` tries again.
    pub(super) fn abandon(&self, stage: Stage) {
        self.given_up.lock().push(stage);
        let swept = self.mark_given_up().and_then(|()| self.sweep_abandoned());
        if let Err(error) = swept.and_then(|()| self.database.reclaim(false)) {
            tracing::debug!(%error, "a staged write is left for later clean-up");
        }
    }

    fn mark_given_up(&self) -> Result<()> {
        loop {
            let Some(stage) = self.given_up.lock().pop() else { return Ok(()) };
            let marked = self.database.begin(Lane::Bulk).and_then(|mut sql| {
                let update = "UPDATE stages SET abandoned = 1 WHERE id = $1 AND owner = $2";
                sql.execute(update, &[stage.id.into(), stage.owner.into()])?;
                sql.commit()
            });
            marked.inspect_err(|_| self.given_up.lock().push(stage))?;
        }
    }

    /// Deletes what interrupted bulk writes left behind. `starting` says that this process has staged nothing yet.
    pub fn sweep(&self, now_seconds: u64, starting: bool) -> Result<()> {
        if starting && !self.is_shared() {
            // They are noted in memory first, so that a later sweep still knows them if this one meets a full disk.
            let stage = |row: &dyn Row| Ok(Stage { id: row.number(0)?, owner: row.number(1)? });
            let left = self.database.begin(Lane::SingleRead)?.rows("SELECT id, owner FROM stages", &[], stage)?;
            self.given_up.lock().extend(left);
        }
        if starting {
            self.clear_unrestored_audit()?;
        }
        self.mark_given_up()?;
        let before = now_seconds.saturating_sub(STALE_SECONDS);
        let select = "SELECT id FROM stages WHERE touched_at < $1 OR abandoned = 1";
        if self.database.begin(Lane::SingleRead)?.numbers(select, &[before.into()])?.is_empty() {
            return Ok(());
        }
        let mut sql = self.database.begin(Lane::Bulk)?;
        sql.execute("UPDATE stages SET abandoned = 1 WHERE touched_at < $1", &[before.into()])?;
        sql.commit()?;
        self.sweep_abandoned()?;
        self.database.reclaim(false)
    }

    pub(super) fn sweep_abandoned(&self) -> Result<()> {
        loop {
            let mut sql = self.database.begin(Lane::Bulk)?;
            let abandoned = sql.numbers("SELECT id FROM stages WHERE abandoned = 1 LIMIT 1", &[])?;
            let Some(&id) = abandoned.first() else { return Ok(()) };
            let part = "DELETE FROM parts WHERE stage = $1 \
                        AND number = (SELECT min(number) FROM parts WHERE stage = $1) RETURNING stage";
            if sql.numbers(part, &[id.into()])?.is_empty() && !delete_some_records(&mut *sql, id)? {
                sql.execute("DELETE FROM stages WHERE id = $1", &[id.into()])?;
            }
            sql.commit()?;
        }
    }
}

/// False if the stage has no records left.
fn delete_some_records(sql: &mut dyn Transaction, stage: u64) -> Result<bool> {
    let select = "SELECT CAST(coalesce(length(bytes), 0) AS BIGINT), key FROM records \
                  WHERE stage = $1 ORDER BY key LIMIT $2";
    let rows =
        sql.rows(select, &[stage.into(), STEP_ROWS.into()], |row| Ok((row.number(0)?, row.bytes(1)?.to_vec())))?;
    let Some(last) = first_step(rows).last() else { return Ok(false) };
    sql.execute("DELETE FROM records WHERE stage = $1 AND key <= $2", &[stage.into(), last[..].into()]).map(|()| true)
}
