//! Transactions on the writing connection and on the reading ones.

use std::sync::Arc;

use parking_lot::{FairMutexGuard, Mutex};
use rusqlite::{Connection, ToSql, types::ToSqlOutput};

use super::writer::Writer;
use crate::store::{
    PlainBatch, Result,
    sql::{Param, Row, Transaction, damaged_row},
};

fn query(
    connection: &Connection,
    sql: &str,
    params: &[Param],
    visit: &mut dyn FnMut(&dyn Row) -> Result<()>,
) -> Result<()> {
    // SQLite numbers `$n` by first appearance, and `?n` by `n`.
    let mut statement = connection.prepare_cached(&sql.replace('$', "?"))?;
    let mut rows = statement.query(rusqlite::params_from_iter(params))?;
    while let Some(row) = rows.next()? {
        visit(row)?;
    }
    Ok(())
}

fn roll_back(connection: &Connection) {
    // SQLite has already rolled back after some failures. If this rollback fails, the next `BEGIN` fails too, and
    // dropping that transaction tries again.
    if !connection.is_autocommit() {
        let _ = connection.execute_batch("ROLLBACK");
    }
}

/// SQLite's own transaction begins with the first statement, since a batch for the fast log needs none.
pub struct Writing<'a> {
    writer: FairMutexGuard<'a, Writer>,
    has_begun: bool,
}

impl<'a> Writing<'a> {
    pub fn new(writer: FairMutexGuard<'a, Writer>) -> Writing<'a> {
        Writing { writer, has_begun: false }
    }

    fn begin(&mut self) -> Result<&mut Writer> {
        let writer = &mut *self.writer;
        if !self.has_begun {
            writer.note_wal_if_copied();
            writer.connection.prepare_cached("BEGIN")?.raw_execute()?;
            writer.fast_log.insert_batches(&writer.connection)?;
            self.has_begun = true;
        }
        Ok(writer)
    }

    /// Commits, even if no statement has run, so that the fast log's batches are stored and its file is deleted.
    pub fn end_fast_log(mut self) -> Result<()> {
        self.writer.fast_log.end();
        self.begin()?.commit()?;
        if self.writer.fast_log.has_file() {
            return Err(std::io::Error::other("the fast log cannot be deleted").into());
        }
        Ok(())
    }

    fn log_or_insert(&mut self, batch: PlainBatch) -> Result<()> {
        let batch = Arc::new(batch);
        if !self.has_begun && self.writer.has_ample_space() && self.writer.fast_log.try_append(&batch)? {
            return Ok(());
        }
        batch.insert(self)?;
        self.writer.commit()
    }
}

impl Drop for Writing<'_> {
    fn drop(&mut self) {
        roll_back(&self.writer.connection);
    }
}

impl Transaction for Writing<'_> {
    fn query(&mut self, sql: &str, params: &[Param], visit: &mut dyn FnMut(&dyn Row) -> Result<()>) -> Result<()> {
        query(&self.begin()?.connection, sql, params, visit)
    }

    fn execute(&mut self, sql: &str, params: &[Param]) -> Result<()> {
        self.query(sql, params, &mut |_| Ok(()))
    }

    fn commit(mut self: Box<Self>) -> Result<()> {
        if self.has_begun { self.writer.commit() } else { Ok(()) }
    }

    fn commit_batch(mut self: Box<Self>, batch: PlainBatch) -> Result<()> {
        self.log_or_insert(batch).map(|()| self.writer.fast_log.note_end_of_batch())
    }
}

pub struct Reading<'a> {
    connection: Option<Connection>,
    /// The connection goes back to it when the transaction is dropped.
    pool: &'a Mutex<Option<Vec<Connection>>>,
}

impl<'a> Reading<'a> {
    pub fn begin(connection: Connection, pool: &'a Mutex<Option<Vec<Connection>>>) -> Result<Reading<'a>> {
        let reading = Reading { connection: Some(connection), pool };
        reading.connection().prepare_cached("BEGIN")?.raw_execute()?;
        Ok(reading)
    }

    fn connection(&self) -> &Connection {
        self.connection.as_ref().expect("it is taken only on drop")
    }
}

impl Drop for Reading<'_> {
    fn drop(&mut self) {
        roll_back(self.connection());
        self.pool.lock().iter_mut().for_each(|idle| idle.extend(self.connection.take()));
    }
}

impl Transaction for Reading<'_> {
    fn query(&mut self, sql: &str, params: &[Param], visit: &mut dyn FnMut(&dyn Row) -> Result<()>) -> Result<()> {
        query(self.connection(), sql, params, visit)
    }

    fn execute(&mut self, sql: &str, params: &[Param]) -> Result<()> {
        self.query(sql, params, &mut |_| Ok(()))
    }

    fn commit(self: Box<Self>) -> Result<()> {
        self.connection().prepare_cached("COMMIT")?.raw_execute()?;
        Ok(())
    }
}

impl ToSql for Param<'_> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        match self {
            Param::Int(number) => number.to_sql(),
            Param::Bytes(bytes) => bytes.to_sql(),
            Param::Text(text) => text.to_sql(),
            Param::NoText => Ok(rusqlite::types::Null.into()),
        }
    }
}

impl Row for rusqlite::Row<'_> {
    fn optional_int(&self, column: usize) -> Result<Option<i64>> {
        self.get_ref(column)?.as_i64_or_null().map_err(|_| damaged_row())
    }

    fn optional_bytes(&self, column: usize) -> Result<Option<&[u8]>> {
        self.get_ref(column)?.as_blob_or_null().map_err(|_| damaged_row())
    }

    fn optional_text(&self, column: usize) -> Result<Option<&str>> {
        self.get_ref(column)?.as_str_or_null().map_err(|_| damaged_row())
    }
}
