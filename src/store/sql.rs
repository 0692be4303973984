//! The trait behind which all I/O happens. The statements are the same for every database, with `$1` for parameters.

use std::sync::Arc;

use super::{PlainBatch, Result, StoreError};

/// What a transaction is for, which decides what it waits for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lane {
    /// Appends. One at a time over all processes, and ahead of bulk work.
    Journal,
    /// Small steps of staging, publishing and cleaning up. One at a time over all processes.
    Bulk,
    /// Several statements that see one moment.
    Read,
    /// A single reading statement.
    SingleRead,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum When {
    Now,
    /// Only if writes have not been busy for a few seconds.
    Calm,
}

pub trait Database: Send + Sync {
    fn is_shared(&self) -> bool;

    /// Dropping the transaction rolls it back.
    fn begin(&self, lane: Lane) -> Result<Box<dyn Transaction + '_>>;

    /// The last batches, which are durable in a fast log, and which a read that begins now may not find in `journal`.
    /// A transaction that writes does find them there.
    fn logged_batches(&self) -> Vec<Arc<PlainBatch>> {
        Vec::new()
    }

    /// Stores those batches and deletes the log.
    fn end_fast_log(&self, _: When) -> Result<()> {
        Ok(())
    }

    /// Gives the space of deleted rows back, and with `scrub` leaves no copy of them, where the database allows that.
    fn reclaim(&self, scrub: bool) -> Result<()>;

    /// How much bulk work can still store, if the disk is known to be limited.
    fn free_bytes(&self) -> Result<Option<u64>> {
        Ok(None)
    }

    /// Lets go of the database, as the end of the process would. No call may follow.
    fn close(&self) {}
}

pub trait Transaction {
    fn query(&mut self, sql: &str, params: &[Param], visit: &mut dyn FnMut(&dyn Row) -> Result<()>) -> Result<()>;

    /// May be put off until the next query or the commit, which then reports its failure.
    fn execute(&mut self, sql: &str, params: &[Param]) -> Result<()>;

    /// Returns once the transaction is durable.
    fn commit(self: Box<Self>) -> Result<()>;

    /// Commits a batch that has no row in any other table. If it is all that the transaction does, a fast log may take it.
    fn commit_batch(mut self: Box<Self>, batch: PlainBatch) -> Result<()> {
        batch.insert(&mut *self)?;
        self.commit()
    }
}

pub trait Row {
    fn optional_int(&self, column: usize) -> Result<Option<i64>>;
    fn optional_bytes(&self, column: usize) -> Result<Option<&[u8]>>;
    fn optional_text(&self, column: usize) -> Result<Option<&str>>;
}

impl dyn Row + '_ {
    /// SQL integers are signed, so the upper half of `u64` is stored as negative numbers.
    pub(super) fn number(&self, column: usize) -> Result<u64> {
        self.optional_number(column)?.ok_or_else(damaged_row)
    }

    pub(super) fn optional_number(&self, column: usize) -> Result<Option<u64>> {
        Ok(self.optional_int(column)?.map(i64::cast_unsigned))
    }

    pub(super) fn text(&self, column: usize) -> Result<&str> {
        self.optional_text(column)?.ok_or_else(damaged_row)
    }

    pub(super) fn bytes(&self, column: usize) -> Result<&[u8]> {
        self.optional_bytes(column)?.ok_or_else(damaged_row)
    }
}

/// For a column that is null, or of another type than its table declares.
pub(super) fn damaged_row() -> StoreError {
    StoreError::Damaged("a row of the database".into())
}

impl dyn Transaction + '_ {
    pub(super) fn rows<T>(
        &mut self,
        sql: &str,
        params: &[Param],
        read: impl Fn(&dyn Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        self.query(sql, params, &mut |row| read(row).map(|value| rows.push(value)))?;
        Ok(rows)
    }

    /// The first column of each row.
    pub(super) fn numbers(&mut self, sql: &str, params: &[Param]) -> Result<Vec<u64>> {
        self.rows(sql, params, |row| row.number(0))
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Param<'a> {
    Int(Option<i64>),
    Bytes(Option<&'a [u8]>),
    Text(&'a str),
    /// Null, in a column of text.
    NoText,
}

impl From<u64> for Param<'_> {
    fn from(number: u64) -> Self {
        Some(number).into()
    }
}

impl From<Option<u64>> for Param<'_> {
    fn from(number: Option<u64>) -> Self {
        Param::Int(number.map(u64::cast_signed))
    }
}

impl<'a> From<&'a [u8]> for Param<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Param::Bytes(Some(bytes))
    }
}
