//! How a workspace's own database takes part in a move.
//!
//! A row of `moves` stops the writes of every replica, whatever each believes of where the workspace is. Marking that
//! row as done is the one step at which the move happens. Both are done under the journal's lock.

use super::{
    Result, Store, StoreError,
    sql::{Database, Lane, Transaction},
};

/// A move that has taken no step for this long is taken for dead, and the next write ends it. If it was only slow, it fails.
const STALE_SECONDS: u64 = 10;

struct Move {
    target: u64,
    touched_at: u64,
    is_done: bool,
}

impl Move {
    fn read(sql: &mut dyn Transaction) -> Result<Option<Move>> {
        let mut rows = sql.rows("SELECT target, touched_at, is_done FROM moves", &[], |row| {
            Ok(Move { target: row.number(0)?, touched_at: row.number(1)?, is_done: row.number(2)? == 1 })
        })?;
        Ok(rows.pop())
    }
}

/// Fails while a move is under way, and after one.
pub(super) fn check_writable(sql: &mut dyn Transaction, now_seconds: u64) -> Result<()> {
    match Move::read(sql)? {
        None => Ok(()),
        Some(found) if found.is_done => Err(StoreError::Moved(found.target)),
        Some(found) if now_seconds.abs_diff(found.touched_at) < STALE_SECONDS => Err(StoreError::Moving),
        Some(_) => sql.execute("DELETE FROM moves", &[]),
    }
}

pub(super) fn check_not_moved(sql: &mut dyn Transaction) -> Result<()> {
    Move::read(sql)?.filter(|found| found.is_done).map_or(Ok(()), |found| Err(StoreError::Moved(found.target)))
}

impl Store {
    /// Stops the writes. `target` is the id of the copy that is to be made.
    pub fn begin_move(&self, target: u64, now_seconds: u64) -> Result<()> {
        let mut sql = self.database.begin(Lane::Journal)?;
        check_writable(&mut *sql, now_seconds)?;
        let insert = "INSERT INTO moves (target, touched_at, is_done) VALUES ($1, $2, 0)";
        sql.execute(insert, &[target.into(), now_seconds.into()])?;
        sql.commit()
    }

    fn lock_move(&self, target: u64, now_seconds: u64) -> Result<Box<dyn Transaction + '_>> {
        let mut sql = self.database.begin(Lane::Journal)?;
        let touch = "UPDATE moves SET touched_at = $2 WHERE target = $1 RETURNING target";
        if sql.numbers(touch, &[target.into(), now_seconds.into()])?.is_empty() {
            return Err(StoreError::Unavailable("the move stalled for too long, and was given up".into()));
        }
        Ok(sql)
    }

    pub fn touch_move(&self, target: u64, now_seconds: u64) -> Result<()> {
        self.lock_move(target, now_seconds)?.commit()
    }

    /// Call it once the copy is whole and durable. With the journal gone, every replica's next poll finds out.
    pub fn finish_move(&self, target: u64, now_seconds: u64) -> Result<()> {
        let mut sql = self.lock_move(target, now_seconds)?;
        sql.execute("UPDATE moves SET is_done = 1", &[])?;
        sql.execute("DELETE FROM journal", &[])?;
        sql.commit()
    }

    /// Succeeds if the move to `target` can no longer happen. One that is not stale is ended only `by_force`.
    pub fn end_move(&self, target: u64, by_force: bool, now_seconds: u64) -> Result<()> {
        let mut sql = self.database.begin(Lane::Journal)?;
        if by_force {
            sql.execute("DELETE FROM moves WHERE target = $1 AND is_done = 0", &[target.into()])?;
        }
        let is_that_move = Move::read(&mut *sql)?.is_some_and(|found| found.target == target);
        let outcome = if is_that_move { check_writable(&mut *sql, now_seconds) } else { Ok(()) };
        // The commit makes what was read as durable as a new write.
        sql.commit().and(outcome)
    }
}
