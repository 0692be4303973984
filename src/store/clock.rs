//! The times that a process can check its own clock against. All are in seconds since 1970.

use super::{
    Result, Store, StoreError,
    sql::{Database, Lane, Transaction},
};

pub struct DatabaseTimes {
    /// The last time that was recorded as trusted, or 0 if none is known.
    pub trusted_at: u64,
    /// The time on the server's clock. An embedded database has no clock of its own.
    pub server_now: Option<u64>,
}

pub(super) fn set_trusted_time(sql: &mut dyn Transaction, seconds: u64) -> Result<()> {
    sql.execute("UPDATE clock SET trusted_at = $1", &[seconds.into()])
}

impl Store {
    pub fn times(&self) -> Result<DatabaseTimes> {
        let select = if self.is_shared() {
            "SELECT trusted_at, CAST(floor(extract(epoch FROM clock_timestamp())) AS BIGINT) FROM clock"
        } else {
            "SELECT trusted_at, NULL FROM clock"
        };
        let mut rows = self.database.begin(Lane::SingleRead)?.rows(select, &[], |row| {
            Ok(DatabaseTimes { trusted_at: row.number(0)?, server_now: row.optional_number(1)? })
        })?;
        rows.pop().ok_or_else(|| StoreError::Damaged("the table `clock`".into()))
    }

    pub fn record_trusted_time(&self, seconds: u64) -> Result<()> {
        let mut sql = self.database.begin(Lane::Bulk)?;
        set_trusted_time(&mut *sql, seconds)?;
        sql.commit()
    }
}
