//! The embedded database: one writing connection, and a pool of reading ones.

use std::{
    fs::{File, TryLockError},
    path::{Path, PathBuf},
    sync::atomic::{AtomicU32, Ordering::Relaxed},
    time::Duration,
};

use parking_lot::{FairMutex, FairMutexGuard, Mutex};
use rusqlite::{Connection, ErrorCode, OpenFlags, ToSql, types::ToSqlOutput};

use super::{
    MIGRATIONS_TABLE, Result, StoreError,
    sql::{Database, Lane, Param, Row, Transaction, damaged_row},
};

refinery::embed_migrations!("migrations/sqlite");

/// Free pages given back by one transaction.
const VACUUM_STEP_PAGES: u32 = 32;
/// Free pages that are kept for the journal to grow into again, unless they are most of the file.
const SPARE_PAGES: u32 = 16_384;
/// A scrub rebuilds a file of up to this many pages, 32 MiB. Writes wait for that, so a larger one is left as it is.
const MAX_REBUILD_PAGES: u32 = 8_192;

/// The commit that takes the write-ahead log past this many pages also copies the log into the database file.
/// Appends rewrite the same few pages, so their copy costs little more than its syncs, and is best done rarely.
const APPEND_LOG_PAGES: u32 = 2_000;
/// Bulk work writes new pages, so its log is copied often, to keep each copy short.
const BULK_LOG_PAGES: u32 = 128;

pub struct Sqlite {
    path: PathBuf,
    readers: Mutex<Vec<Connection>>,
    /// The lock is fair, and bulk work must hold `bulk_queue` to wait for it, so an append waits for one bulk step at most.
    writer: FairMutex<Connection>,
    bulk_queue: Mutex<()>,
    /// The writing connection's `wal_autocheckpoint`.
    log_pages: AtomicU32,
    _lock_file: File,
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> StoreError {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                StoreError::Damaged(format!("the database file ({error})"))
            }
            _ => StoreError::Unavailable(error.to_string()),
        }
    }
}

/// Opens a connection. `SQLITE_OPEN_URI` is left out, so that a path is never read as a URI.
fn connect(path: &Path) -> Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(Duration::from_secs(2))?;
    // A negative size is in KiB. The cache is small because the data is in memory anyway, so few pages are read twice.
    connection.pragma_update(None, "cache_size", -512)?;
    connection.set_prepared_statement_cache_capacity(64);
    Ok(connection)
}

/// Locks a file beside the database, to keep a second process out, and returns the database's real path with it.
/// Symbolic links are followed first, so that two names of one database share one lock.
fn take_lock_file(path: &Path) -> Result<(PathBuf, File)> {
    let unavailable = |error: std::io::Error| StoreError::Unavailable(error.to_string());
    let open = |path: &Path| File::options().create(true).append(true).open(path).map_err(unavailable);
    // Closing any handle of a file drops the process's POSIX locks on it, so leave an existing one unopened.
    if !path.is_file() {
        open(path)?;
    }
    let path = path.canonicalize().map_err(unavailable)?;
    let lock = open(&path.with_added_extension("lock"))?;
    match lock.try_lock() {
        Ok(()) => Ok((path, lock)),
        Err(TryLockError::WouldBlock) => Err(StoreError::Unavailable("another daybit process is using it".into())),
        Err(TryLockError::Error(error)) => Err(unavailable(error)),
    }
}

impl Sqlite {
    pub fn open(path: &Path) -> Result<Sqlite> {
        let (path, lock) = take_lock_file(path)?;
        let mut writer = connect(&path)?;
        let has_only_foreign_tables = "SELECT count(*) > 0 AND sum(name = ?1) = 0 FROM sqlite_schema";
        if writer.query_row(has_only_foreign_tables, [MIGRATIONS_TABLE], |row| row.get(0))? {
            return Err(StoreError::Unavailable("it holds another program's tables".into()));
        }
        if writer.is_readonly(rusqlite::MAIN_DB)? {
            return Err(StoreError::Unavailable("the file is read-only".into()));
        }
        writer.execute_batch(
            "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
             PRAGMA fullfsync = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;
             PRAGMA journal_size_limit = 8388608;",
        )?;
        let mut runner = migrations::runner().set_abort_missing(false).set_grouped(true);
        let migrated = runner.set_migration_table_name(MIGRATIONS_TABLE).run(&mut writer);
        migrated.map_err(|error| StoreError::Unavailable(error.to_string()))?;
        Ok(Sqlite {
            path,
            readers: Mutex::default(),
            writer: writer.into(),
            bulk_queue: Mutex::default(),
            log_pages: AtomicU32::new(0),
            _lock_file: lock,
        })
    }

    /// Takes the writing connection, and sets the length at which its write-ahead log is copied into the file.
    fn lock_writer(&self, log_pages: u32) -> Result<FairMutexGuard<'_, Connection>> {
        let writer = self.writer.lock();
        if self.log_pages.load(Relaxed) != log_pages {
            writer.pragma_update(None, "wal_autocheckpoint", log_pages)?;
            self.log_pages.store(log_pages, Relaxed);
        }
        Ok(writer)
    }

    fn lock_writer_for_bulk(&self) -> Result<FairMutexGuard<'_, Connection>> {
        let _queued = self.bulk_queue.lock();
        self.lock_writer(BULK_LOG_PAGES)
    }
}

impl Database for Sqlite {
    fn is_shared(&self) -> bool {
        false
    }

    fn begin(&self, lane: Lane) -> Result<Box<dyn Transaction + '_>> {
        let transaction = match lane {
            Lane::Journal => SqliteTransaction::Writing(self.lock_writer(APPEND_LOG_PAGES)?),
            Lane::Bulk => SqliteTransaction::Writing(self.lock_writer_for_bulk()?),
            Lane::Read | Lane::SingleRead => {
                let idle = self.readers.lock().pop();
                SqliteTransaction::Reading(Some(idle.map_or_else(|| connect(&self.path), Ok)?), &self.readers)
            }
        };
        transaction.connection().prepare_cached("BEGIN")?.raw_execute()?;
        Ok(Box::new(transaction))
    }

    fn reclaim(&self, scrub: bool) -> Result<()> {
        let pages = |pragma| -> Result<u32> {
            Ok(self.lock_writer_for_bulk()?.pragma_query_value(None, pragma, |row| row.get(0))?)
        };
        let free = pages("freelist_count")?;
        if scrub || free > SPARE_PAGES.min(pages("page_count")? / 4) {
            for _ in 0..free.div_ceil(VACUUM_STEP_PAGES) {
                self.lock_writer_for_bulk()?.pragma(None, "incremental_vacuum", VACUUM_STEP_PAGES, |_| Ok(()))?;
            }
        }
        // `secure_delete` misses the copies that rebalancing leaves in live pages. Ids are kept out of such pages, but
        // members' names and audit reasons are not.
        let rebuild = scrub && pages("page_count")? <= MAX_REBUILD_PAGES;
        let rebuilt = if rebuild { self.lock_writer_for_bulk()?.execute_batch("VACUUM") } else { Ok(()) };
        if scrub && self.lock_writer_for_bulk()?.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))? {
            return Err(StoreError::Unavailable("a reader keeps the write-ahead log from being emptied".into()));
        }
        Ok(rebuilt?)
    }
}

enum SqliteTransaction<'a> {
    Writing(FairMutexGuard<'a, Connection>),
    /// A reading connection, and the pool that it goes back to when the transaction is dropped.
    Reading(Option<Connection>, &'a Mutex<Vec<Connection>>),
}

impl SqliteTransaction<'_> {
    fn connection(&self) -> &Connection {
        match self {
            SqliteTransaction::Writing(connection) => connection,
            SqliteTransaction::Reading(connection, _) => connection.as_ref().expect("it is taken only on drop"),
        }
    }
}

impl Drop for SqliteTransaction<'_> {
    fn drop(&mut self) {
        // SQLite has already rolled back after some failures. If this rollback fails, the next `BEGIN` fails too, and
        // dropping that transaction tries again.
        if !self.connection().is_autocommit() {
            let _ = self.connection().execute_batch("ROLLBACK");
        }
        if let SqliteTransaction::Reading(connection, pool) = self {
            pool.lock().extend(connection.take());
        }
    }
}

impl Transaction for SqliteTransaction<'_> {
    fn query(&mut self, sql: &str, params: &[Param], visit: &mut dyn FnMut(&dyn Row) -> Result<()>) -> Result<()> {
        // SQLite numbers `$n` by first appearance, and `?n` by `n`.
        let mut statement = self.connection().prepare_cached(&sql.replace('$', "?"))?;
        let mut rows = statement.query(rusqlite::params_from_iter(params))?;
        while let Some(row) = rows.next()? {
            visit(row)?;
        }
        Ok(())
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

    fn text(&self, column: usize) -> Result<&str> {
        self.get_ref(column)?.as_str().map_err(|_| damaged_row())
    }
}
